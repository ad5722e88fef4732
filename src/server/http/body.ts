import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { DECOMPRESSORS, holdsTooManyObjects, MEGABYTE } from '../../fhir/body-limits.js';
import type { BodyBudget, Share } from './body-budget.js';
import { RequestError } from './request-error.js';

const JSON_TYPE = /^application\/([\w.-]+\+)?json(\+fhir)?\s*(;|$)/i;
/** What it takes to hold a chunk, however short: a body may come a byte at a time. */
const LEAST_CHUNK_COST = 256;

const decoder = new TextDecoder();

const tooLong = (limit: number) => new RequestError(413, 'too-long', `The body is larger than ${limit / MEGABYTE} MB.`);
const noRoom = () => new RequestError(503, 'throttled', 'Too many large requests are in progress. Try again shortly.');

/**
 * Reads a JSON body, whose bytes count against the budget until `use` has finished with it. express.json() can count
 * neither chunked nor compressed ones.
 */
export async function withJson<Result>(
  request: IncomingMessage,
  budget: BodyBudget,
  limit: number,
  use: (body: unknown) => Result | Promise<Result>,
): Promise<Result> {
  if (!JSON_TYPE.test(request.headers['content-type'] ?? '')) {
    throw new RequestError(415, 'not-supported', 'Content-Type must be application/json.');
  }
  const declared = Number(request.headers['content-length'] ?? 0);
  if (declared > limit) throw tooLong(limit);
  const share = budget.open();
  try {
    if (declared > MEGABYTE && !budget.makeRoom(share, declared)) throw noRoom();
    const chunks = await collect(request, limit, budget, share);
    // The request keeps that list until it is answered. Bytes that lived so long would bring on full collections.
    return await use(parse(Buffer.concat(chunks.splice(0))));
  } finally {
    budget.close(share);
  }
}

function decompressorFor({ headers }: IncomingMessage): Transform | undefined {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const create = DECOMPRESSORS.get(encoding);
  if (create || encoding === 'identity') return create?.();
  throw new RequestError(415, 'not-supported', 'Content-Encoding must be gzip, deflate or br, or be left out.');
}

function collect(request: IncomingMessage, limit: number, budget: BodyBudget, share: Share): Promise<Buffer[]> {
  return new Promise((resolve, reject) => {
    const decompressor = decompressorFor(request);
    const source: Readable = decompressor ? request.pipe(decompressor) : request;
    const chunks: Buffer[] = [];
    let size = 0;

    function take(chunk: Buffer): void {
      if ((size += chunk.length) > limit) stop(tooLong(limit));
      else if (budget.grow(share, Math.max(chunk.length, LEAST_CHUNK_COST))) chunks.push(chunk);
      else stop(noRoom());
    }
    function stop(error: RequestError): void {
      source.off('data', take).off('end', finish);
      chunks.length = 0;
      // The rest is read and dropped: closing the socket on a client that is still sending would lose it our answer.
      request.unpipe().resume();
      decompressor?.destroy();
      reject(error);
    }
    function finish(): void {
      share.evict = undefined;
      resolve(chunks);
    }
    const fail = (): void => stop(new RequestError(400, 'structure', 'The body is cut short or wrongly compressed.'));

    share.evict = () => stop(noRoom());
    source.on('data', take).on('end', finish);
    request.on('error', fail);
    decompressor?.on('error', fail);
    // The client may have left while its token was being checked.
    if (request.destroyed) fail();
  });
}

function parse(bytes: Buffer): unknown {
  if (holdsTooManyObjects(bytes)) {
    throw new RequestError(413, 'too-costly', 'The body holds more than 1.5 million objects and arrays.');
  }
  try {
    return JSON.parse(decoder.decode(bytes));
  } catch {
    throw new RequestError(400, 'structure', 'The body is not valid JSON.');
  }
}
