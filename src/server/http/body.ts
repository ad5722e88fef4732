import type { IncomingMessage } from 'node:http';
import type { Readable, Transform } from 'node:stream';
import { DECOMPRESSORS, holdsTooManyObjects, MEGABYTE } from '../../fhir/body-limits.js';
import { RequestError } from './request-error.js';

const JSON_TYPE = /^application\/([\w.-]+\+)?json(\+fhir)?\s*(;|$)/i;
/** Bodies above a megabyte may fill only this much of the budget, so that they cannot shut out ordinary calls. */
const SHARE_FOR_LARGE_BODIES = 0.75;

const decoder = new TextDecoder();

/** Reads JSON bodies within one budget of bytes. express.json() can count neither chunked nor compressed ones. */
export class BodyReader {
  bytesInFlight = 0;

  constructor(private readonly budget: number) {}

  /** The body's bytes count against the budget until `use` has finished with it. */
  async withJson<Result>(request: IncomingMessage, limit: number, use: (body: unknown) => Result | Promise<Result>) {
    if (!JSON_TYPE.test(request.headers['content-type'] ?? '')) {
      throw new RequestError(415, 'not-supported', 'Content-Type must be application/json.');
    }
    let held = 0;
    const growTo = (size: number): RequestError | undefined => {
      if (size <= held) return undefined;
      if (size > limit) return new RequestError(413, 'too-long', `The body is larger than ${limit / MEGABYTE} MB.`);
      if (this.bytesInFlight + size - held > this.budget * (size > MEGABYTE ? SHARE_FOR_LARGE_BODIES : 1)) {
        return new RequestError(503, 'throttled', 'Too many large requests are in progress. Try again shortly.');
      }
      this.bytesInFlight += size - held;
      held = size;
      return undefined;
    };
    try {
      const refusal = growTo(Number(request.headers['content-length'] ?? 0));
      if (refusal) throw refusal;
      return await use(parse(await collect(request, growTo)));
    } finally {
      this.bytesInFlight -= held;
    }
  }
}

function decompressorFor({ headers }: IncomingMessage): Transform | undefined {
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const create = DECOMPRESSORS.get(encoding);
  if (create || encoding === 'identity') return create?.();
  throw new RequestError(415, 'not-supported', 'Content-Encoding must be gzip, deflate or br, or be left out.');
}

function collect(request: IncomingMessage, growTo: (size: number) => RequestError | undefined): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const decompressor = decompressorFor(request);
    const source: Readable = decompressor ? request.pipe(decompressor) : request;
    const chunks: Buffer[] = [];
    let size = 0;

    function take(chunk: Buffer): void {
      const refusal = growTo((size += chunk.length));
      if (refusal) stop(refusal);
      else chunks.push(chunk);
    }
    function stop(error: RequestError): void {
      source.off('data', take).off('end', finish);
      chunks.length = 0;
      // The rest is read and dropped: closing the socket on a client that is still sending would lose it our answer.
      request.unpipe().resume();
      decompressor?.destroy();
      reject(error);
    }
    const finish = (): void => resolve(Buffer.concat(chunks.splice(0), size));
    const fail = (): void => stop(new RequestError(400, 'structure', 'The body is cut short or wrongly compressed.'));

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
