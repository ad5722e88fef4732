import { afterAll, expect, it } from 'vitest';
import { dismissal, HOOK_PATH, liveRequest, postJson, serve, type Served } from '../server/served.js';
import { signingClient } from '../server/signing-client.js';
import { expectNothingLostToKills } from '../stress/kill-under-load.js';
import { runCli, scratchFolder } from '../support/cli.js';
import { postHook } from '../support/service.js';
import { openCluster } from './cluster.js';
import { startRelay } from './relay.js';

const cluster = await openCluster();
afterAll(() => cluster.close());

const publicUrl = 'https://cds.example.org';
const [ehr, request] = await Promise.all([signingClient('RS384'), liveRequest()]);
const newToken = (path = HOOK_PATH) => ehr.headers(publicUrl + path);
const view = async ({ url }: Served, token?: Record<string, string>) =>
  postHook(url + HOOK_PATH, request, token ?? (await newToken()));

const startReplica = (database: string) =>
  serve(scratchFolder({ 'config.json': { publicUrl, clients: [ehr.config] } }), { PROGNOSIS_DATABASE: database });

/** Two processes that start together on an empty database. */
async function startReplicas() {
  const database = await cluster.createDatabase();
  const [first, second] = await Promise.all([startReplica(database), startReplica(database)]);
  return { first, second, database };
}

it('refuses on one replica a token that was used on the other', async () => {
  const { first, second } = await startReplicas();
  const token = await newToken();
  expect([(await view(first, token)).status, (await view(second, token)).status]).toEqual([200, 401]);
});

it('admits one of twenty simultaneous uses of each token', async () => {
  const { first, second } = await startReplicas();
  const tokens = await Promise.all(Array.from({ length: 10 }, () => newToken()));
  const statusesOf = async (token: Record<string, string>) => {
    const answers = await Promise.all(Array.from({ length: 20 }, (_, use) => view(use % 2 ? first : second, token)));
    return answers.map(({ status }) => status).sort();
  };
  expect(await Promise.all(tokens.map(statusesOf))).toEqual(tokens.map(() => [200, ...Array<number>(19).fill(401)]));
});

it('quiets one replica after a dismissal on the other, and audits both', async () => {
  const { first, second, database } = await startReplicas();
  const body = dismissal((await view(second)).card?.uuid);
  const path = `${HOOK_PATH}/feedback`;
  expect((await postJson(first.url + path, body, await newToken(path))).status).toBe(200);
  expect([(await view(second)).body, (await view(first)).body]).toEqual([{ cards: [] }, { cards: [] }]);

  const { stdout } = await runCli(['audit', '--summary', '--format', 'json'], {
    env: { PROGNOSIS_DATABASE: database },
  });
  expect(JSON.parse(stdout)).toMatchObject({ byIndicator: [{ cards: 3, shown: 1, quiet: 2, overridden: 1 }] });
});

it.each(['down', 'silent'] as const)(
  'answers 503 while the database is %s, recovers, and can stop without it',
  async (state) => {
    const relay = await startRelay(await cluster.createDatabase());
    const replica = await startReplica(relay.url);
    const probe = async (path: string) => (await fetch(replica.url + path)).status;
    const views = async () =>
      new Set((await Promise.all(Array.from({ length: 60 }, () => view(replica)))).map(({ status }) => status));
    expect([await views(), await probe('/readyz')]).toEqual([new Set([200]), 200]);

    relay.become(state);
    expect(await Promise.all([views(), probe('/readyz'), probe('/healthz')])).toEqual([new Set([503]), 503, 200]);

    relay.become('up');
    await expect.poll(views, { timeout: 30_000 }).toEqual(new Set([200]));
    expect(await probe('/readyz')).toBe(200);

    relay.become(state);
    expect(await replica.stop()).toBe(0);
  },
);

it('does not start without its database, and keeps the password out of the message', async () => {
  const relay = await startRelay(await cluster.createDatabase());
  relay.become('down');
  const env = { PROGNOSIS_DATABASE: Object.assign(new URL(relay.url), { password: 'marked' }).href };
  const { code, stdout, stderr } = await runCli(['serve', '--port', '0'], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining('Cannot open the PostgreSQL database')]);
  expect(stdout + stderr).not.toContain('marked');
});

it('loses nothing that got a 200 when killed under load', async () => {
  await expectNothingLostToKills(await cluster.createDatabase(), 3);
});
