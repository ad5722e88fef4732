// The browser tests prove the app against this server, so it has to refuse what a real one would.
import { afterAll, expect, test } from 'vitest';
import { startDemo } from '../../src/demo/start.js';

const { url, close } = await startDemo(0);
afterAll(close);

// The pair in appendix B of RFC 7636.
const VERIFIER = 'dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk';
const CHALLENGE = 'E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM';
const client = { client_id: 'prognosis-cds', redirect_uri: `${url}/app/callback` };

async function authorize(changes = {}): Promise<URLSearchParams> {
  const query = new URLSearchParams({
    ...client,
    ...{ aud: `${url}/fhir`, patient: 'well', scope: 'patient/Patient.r patient/Condition.rs' },
    ...{ code_challenge: CHALLENGE, code_challenge_method: 'S256', ...changes },
  });
  const response = await fetch(`${url}/auth/authorize?${query.toString()}`, { redirect: 'manual' });
  return new URL(response.headers.get('Location') ?? url).searchParams;
}

function exchange(callback: URLSearchParams, verifier = VERIFIER): Promise<Response> {
  const body = new URLSearchParams({ ...client, code: callback.get('code') ?? '', code_verifier: verifier });
  return fetch(`${url}/auth/token`, { method: 'POST', body });
}

test.each([{ aud: url }, { code_challenge_method: 'plain' }, { launch: 'unknown' }, { redirect_uri: url }])(
  'gives no code for %o',
  async (changes) => {
    expect((await authorize(changes)).has('code')).toBe(false);
  },
);

test('a code works once, and only with its verifier', async () => {
  expect((await exchange(await authorize(), 'another')).status).toBe(400);
  const callback = await authorize();
  expect([(await exchange(callback)).status, (await exchange(callback)).status]).toEqual([200, 400]);
});

test('a token opens its own patient’s chart, within its scopes', async () => {
  const { access_token: token } = (await (await exchange(await authorize())).json()) as { access_token: string };
  const paths = ['Patient/well', 'Condition?patient=well', 'Patient/severe', 'Condition', 'Observation?patient=well'];
  const replies = paths.map((path) => fetch(`${url}/fhir/${path}`, { headers: { Authorization: `Bearer ${token}` } }));
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 200, 403, 403, 403]);
  expect((await fetch(`${url}/fhir/Patient/well`)).status).toBe(401);
});
