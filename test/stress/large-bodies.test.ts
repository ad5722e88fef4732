import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { HOOK_PATH, launch, liveRequest, postJson, SERVE } from '../server/served.js';
import { scratchFolder } from '../support/cli.js';
import { LOINC } from '../support/resources.js';

const MB = 1024 * 1024;
// The kernel refuses the process more than 1 GB of data. Node gives itself half of a container's limit as heap.
const CAPPED = ['sh', '-c', 'ulimit -d 1048576 && exec "$@"', 'sh', ...SERVE, '--config', 'config.json'];
const HEAP = { NODE_OPTIONS: '--max-old-space-size=512' };

const ordinary = await liveRequest();

function withEntries(entry: (index: number) => object): Buffer {
  const entries = Array.from({ length: (30 * MB) / (JSON.stringify(entry(9_999_999)).length + 1) }, (_, index) =>
    entry(index),
  );
  const history = { resourceType: 'Bundle', type: 'searchset', entry: entries };
  return Buffer.from(JSON.stringify({ ...ordinary, prefetch: { ...ordinary.prefetch, history } }));
}

const vitalSigns = withEntries((index) => ({
  resource: {
    resourceType: 'Observation',
    id: `rate-${index}`,
    status: 'final',
    subject: { reference: `Patient/${String(ordinary.context.patientId)}` },
    code: { coding: [{ system: LOINC, code: '9279-1' }] },
    effectiveDateTime: new Date(Date.now() - index * 1000).toISOString(),
    valueQuantity: { value: 14 + (index % 10), code: '/min' },
  },
}));

async function upload(url: string, body: Buffer, headers: object): Promise<number | undefined> {
  const sending = request(url + HOOK_PATH, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
  });
  sending.on('error', () => undefined);
  const [response] = (await once(sending.end(body), 'response')) as [IncomingMessage];
  // Node's client stops sending once it has an answer, and leaves the connection open.
  sending.destroy();
  return response.statusCode;
}

it.runIf(process.platform === 'linux').each<[string, () => Buffer, object, number]>([
  ['of vital signs', () => vitalSigns, {}, 200],
  ['sent in chunks', () => vitalSigns, { 'transfer-encoding': 'chunked' }, 200],
  ['compressed', () => gzipSync(vitalSigns), { 'content-encoding': 'gzip' }, 200],
  [
    'of tiny objects, no two alike',
    () => withEntries((index) => ({ [`k${index.toString(36)}`]: index + 0.5 })),
    {},
    200,
  ],
  ['of empty objects', () => Buffer.from(`[${'{},'.repeat(10 * MB)}{}]`), {}, 413],
])('answers or refuses fifty 30 MB bodies %s at once, within 1 GB', async (name, makeBody, headers, status) => {
  // Long enough that a slow machine cuts off no upload.
  const folder = scratchFolder({ 'config.json': { limits: { requestSeconds: 300 } } });
  const { url, child } = await launch(CAPPED, folder, HEAP);
  const body = makeBody();
  const statuses: unknown[] = [];
  for (let wave = 0; wave < 2; wave++) {
    statuses.push(...(await Promise.all(Array.from({ length: 50 }, () => upload(url, body, headers)))));
  }
  // On a slow machine, parsing two such bodies in a row can outlast the time that another has to send its headers.
  expect(new Set(statuses.filter((each) => each !== 408))).toEqual(new Set([status, 503]));
  expect((await postJson(url + HOOK_PATH, ordinary)).status).toBe(200);

  const peakMb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${String(child.pid)}/status`, 'utf8'))?.[1]) / 1024;
  expect(peakMb).toBeLessThan(1024);
  console.log(
    `Bodies ${name}: ${statuses.filter((each) => each === 503).length} of 100 got a 503; peak ${Math.round(peakMb)} MB.`,
  );
});
