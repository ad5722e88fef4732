import { once } from 'node:events';
import { type ClientRequest, type IncomingMessage, request } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { brotliCompressSync, deflateSync, gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../support/cli.js';
import { wellChart } from '../support/resources.js';
import { TestService, useService } from '../support/service.js';
import { HOOK_PATH, launch, liveRequest, PATIENTLY, postJson, SERVE } from './served.js';

const MB = 1024 * 1024;

/** A POST whose headers have been sent, and whose body is the test's to write. */
function begin(url: string, length?: number): ClientRequest {
  const headers = { 'content-type': 'application/json', ...(length && { 'content-length': length }) };
  const upload = request(url + HOOK_PATH, { method: 'POST', headers }).on('error', () => undefined);
  upload.flushHeaders();
  onTestFinished(() => void upload.destroy());
  return upload;
}

const answerTo = async (upload: ClientRequest) => ((await once(upload, 'response')) as [IncomingMessage])[0];

async function bytesInFlight(url: string): Promise<number> {
  const metrics = await (await fetch(`${url}/metrics`)).text();
  return Number(/^prognosis_body_bytes_in_flight (\d+)/m.exec(metrics)?.[1]);
}

describe('bodies', () => {
  const service = useService({ limits: { megabytesInFlight: 48 } });
  const post = (body: Uint8Array | string, headers = {}) => postJson(service.running.url + HOOK_PATH, body, headers);
  const held = () => bytesInFlight(service.running.url);

  it.each([
    ['gzip', gzipSync],
    ['deflate', deflateSync],
    ['br', brotliCompressSync],
    ['identity', (json: string) => Buffer.from(`\uFEFF${json}`)],
  ])('are read in the %s encoding', async (encoding, encode) => {
    const answer = await post(encode(JSON.stringify(service.request(wellChart()))), { 'content-encoding': encoding });
    expect(await answer.json()).toMatchObject({ cards: [{ indicator: 'info' }] });
  });

  it.each<[string, number, () => Uint8Array | string, string]>([
    ['that inflate past the limit', 413, () => gzipSync(Buffer.alloc(40 * MB, ' ')), 'gzip'],
    ['of millions of empty objects', 413, () => `[${'{},'.repeat(3_000_000)}{}]`, 'identity'],
    ['that are not what their encoding says', 400, () => '{}', 'gzip'],
    ['in an unknown encoding', 415, () => '{}', 'compress'],
  ])('%s get a %i, and are let go', async (_name, status, body, encoding) => {
    expect((await post(body(), { 'content-encoding': encoding })).status).toBe(status);
    expect(await held()).toBe(0);
  });

  it('are refused by their declared length before any is sent', async () => {
    expect((await answerTo(begin(service.running.url, 32 * MB + 1))).statusCode).toBe(413);
  });

  it('get a 503 past the cap, chunked or not, while small calls go on and until the room is free', async () => {
    const { url } = service.running;
    const holder = begin(url, 32 * MB);
    await expect.poll(held, PATIENTLY).toBe(32 * MB);

    const declared = await answerTo(begin(url, 5 * MB));
    expect([declared.statusCode, declared.headers['retry-after']]).toEqual([503, '1']);
    const chunked = begin(url);
    chunked.write(Buffer.alloc(5 * MB, ' '));
    expect((await answerTo(chunked)).statusCode).toBe(503);
    expect((await service.open(wellChart())).status).toBe(200);

    holder.destroy();
    await expect.poll(held, PATIENTLY).toBe(0);
    expect((await post(JSON.stringify(service.request(wellChart())) + ' '.repeat(5 * MB))).status).toBe(200);
  });
});

it('cuts off a client that is slow with its headers or its body', async () => {
  await using service = await new TestService().start({ limits: { requestSeconds: 1 } });
  const { url } = service.running;
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(`POST ${HOOK_PATH} HTTP/1.1\r\n`);
  const [slowHeaders, slowBody] = await Promise.all([text(socket), answerTo(begin(url, 100))]);
  expect([slowHeaders.split(' ')[1], slowBody.statusCode]).toEqual(['408', 408]);
  await expect.poll(() => bytesInFlight(url), PATIENTLY).toBe(0);
});

it('on SIGTERM takes no new call, answers the one in progress, logs it and exits with 0', async () => {
  const served = await launch(SERVE, scratchFolder());
  const body = Buffer.from(JSON.stringify(await liveRequest()));
  const upload = begin(served.url, body.length);
  await expect.poll(() => bytesInFlight(served.url), PATIENTLY).toBe(body.length);

  const exited = served.stop();
  await expect.poll(() => served.lines.join(), PATIENTLY).toContain('Stopping');
  await expect(once(connect(Number(new URL(served.url).port), '127.0.0.1'), 'connect')).rejects.toThrow('ECONNREFUSED');
  const answer = await answerTo(upload.end(body));
  expect(answer.headers.connection).toBe('close');
  expect(JSON.parse(await text(answer))).toMatchObject({ cards: [{ indicator: 'critical' }] });
  expect(await exited).toBe(0);
  expect(JSON.parse(served.lines.at(-1) ?? '')).toMatchObject({ route: 'hook', status: 200 });
});

it('says so when its port is taken', async () => {
  await using first = await new TestService().start();
  const port = Number(new URL(first.running.url).port);
  await expect(new TestService().start({}, { port })).rejects.toThrow('the port is in use');
});
