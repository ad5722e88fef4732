// The hook's throughput as a share of its floor's, over ten connections.
import { Pool } from 'undici';
import { prefetchOf } from '../src/fhir/queries.js';
import { loadSite } from '../src/site/load.js';
import { openCluster } from '../test/postgres/cluster.js';
import { issuer, signingClient } from '../test/server/signing-client.js';
import { alternate, type Row } from './measure.js';
import { covidRecords, requestOfSize, withoutCovid } from './records.js';
import { callHook, HOOK_PATH, serve, serveFloor } from './servers.js';

const SIZES = [20, 300, 5000];
const ROUNDS = 9;
const SECONDS = 2;
/** A service runs for days, so the compiler is given time to finish before anything is counted. */
const WARM_UP_SECONDS = 8;
const CONNECTIONS = 10;

export const templates = prefetchOf((await loadSite()).main.queries);

/** Requests a second, going round the bodies until the time, or the supply of single-use tokens, runs out. */
export async function throughput(
  url: string,
  bodies: readonly string[],
  seconds: number,
  tokens?: string[],
): Promise<number> {
  const pool = new Pool(url, { connections: CONNECTIONS });
  const buffers = bodies.map((body) => Buffer.from(body));
  const started = performance.now();
  let sent = 0;
  async function keepCalling(): Promise<void> {
    while (performance.now() - started < seconds * 1000 && tokens?.length !== 0) {
      const headers = { 'content-type': 'application/json', authorization: tokens && `Bearer ${tokens.pop() ?? ''}` };
      const { statusCode, body } = await pool.request({
        path: HOOK_PATH,
        method: 'POST',
        headers,
        body: buffers[sent++ % buffers.length],
      });
      await body.dump();
      if (statusCode !== 200) throw new Error(`A call was answered with ${statusCode}.`);
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, keepCalling));
  const elapsed = performance.now() - started;
  await pool.close();
  return (1000 * sent) / elapsed;
}

function row(
  name: string,
  bodies: readonly string[],
  { floor, ours, ratio }: Awaited<ReturnType<typeof alternate>>,
): Row {
  const kilobytes = Math.round(bodies.reduce((sum, body) => sum + body.length, 0) / bodies.length / 1000);
  return {
    name,
    ratio,
    detail: `${Math.round(ours)} against ${Math.round(floor)} requests a second; ${bodies.length} bodies of about ${kilobytes} kB`,
  };
}

export async function hook(): Promise<Row[]> {
  const rows: Row[] = [];
  const records = covidRecords();
  for (const [label, charts, cards] of [
    ['COVID-19', records, 1],
    ['no COVID-19', records.map(withoutCovid), 0],
  ] as const) {
    for (const size of SIZES) {
      await using floor = await serveFloor();
      await using service = await serve();
      const bodies = charts
        .slice(0, size > 1000 ? 4 : undefined)
        .map((record) => requestOfSize(record, templates, size));
      for (const body of bodies) await callHook(service.url, body, cards);
      for (const { url } of [floor, service]) await throughput(url, bodies, WARM_UP_SECONDS);
      const rates = await alternate(
        ROUNDS,
        () => throughput(floor.url, bodies, SECONDS),
        () => throughput(service.url, bodies, SECONDS),
      );
      rows.push(row(`hook, ${label}, ${size} resources`, bodies, rates));
    }
  }
  return rows;
}

export async function hookWithTokens(): Promise<Row[]> {
  const cluster = await openCluster();
  try {
    const { jwk, sign } = await signingClient('RS384');
    const publicUrl = 'https://cds.example.org';
    const config = {
      publicUrl,
      clients: [{ issuer, jwks: { keys: [jwk] } }],
      database: await cluster.createDatabase(),
    };
    await using floor = await serveFloor(config);
    await using service = await serve(config);
    const bodies = covidRecords().map((record) => requestOfSize(record, templates, 300));
    await callHook(service.url, bodies[0] ?? '', 1, { authorization: `Bearer ${await sign(publicUrl + HOOK_PATH)}` });
    const rate = (url: string) => async () => {
      const tokens = await Promise.all(Array.from({ length: 2000 * SECONDS }, () => sign(publicUrl + HOOK_PATH)));
      return throughput(url, bodies, SECONDS, tokens);
    };
    return [
      row(
        'hook, RS384 and PostgreSQL, 300 resources',
        bodies,
        await alternate(ROUNDS, rate(floor.url), rate(service.url)),
      ),
    ];
  } finally {
    await cluster.close();
  }
}
