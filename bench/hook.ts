// The hook's throughput as a share of its floor's, over ten connections.
import autocannon from 'autocannon';
import { prefetchOf } from '../src/fhir/queries.js';
import { loadSite } from '../src/site/load.js';
import { openCluster } from '../test/postgres/cluster.js';
import { issuer, signingClient } from '../test/server/signing-client.js';
import { alternate, type Row } from './measure.js';
import { covidRecords, requestOfSize, withoutCovid } from './records.js';
import { callHook, HOOK_PATH, serve, serveFloor } from './servers.js';

const SIZES = [20, 300, 5000];
const ROUNDS = 5;
const SECONDS = 2;
const CONNECTIONS = 10;

export const templates = prefetchOf((await loadSite()).main.queries);

/** Requests a second. Each connection goes round the bodies; with tokens, each request takes a new one. */
export async function throughput(
  url: string,
  bodies: readonly string[],
  seconds: number,
  tokens?: string[],
): Promise<number> {
  const setupRequest = (request: autocannon.Request): autocannon.Request => ({
    ...request,
    headers: { ...request.headers, authorization: `Bearer ${tokens?.pop() ?? ''}` },
  });
  const result = await autocannon({
    url: url + HOOK_PATH,
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    connections: CONNECTIONS,
    duration: seconds,
    sampleInt: 100,
    requests: bodies.map((body) => ({ body: Buffer.from(body), ...(tokens && { setupRequest }) })),
  });
  if (result.errors + result.non2xx > 0) throw new Error(`${result.errors} errors and ${result.non2xx} refusals.`);
  return result['2xx'] / result.duration;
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
