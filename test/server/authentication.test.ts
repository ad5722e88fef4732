import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { base64url, SignJWT } from 'jose';
import { describe, expect, it } from 'vitest';
import type { Config } from '../../src/site/config.js';
import { scratchFolder } from '../support/cli.js';
import { wellChart } from '../support/resources.js';
import { TestService, useService } from '../support/service.js';
import { memoryLog } from './memory-log.js';
import { dismissal, HOOK_PATH, postJson } from './served.js';
import { issuer, nowSeconds, signingClient } from './signing-client.js';

const publicUrl = 'https://cds.example.org/behind/proxy';
const aud = publicUrl + HOOK_PATH;
const [ehr, rsa, shared, stranger] = await Promise.all([
  signingClient('ES384', 'one'),
  signingClient('RS384', 'a+b/c='),
  signingClient('ES384', 'shared'),
  signingClient('ES384', 'one'),
]);
const sharedIssuer = 'https://many-hospitals.example.org';
const clients = [
  { issuer, jwks: { keys: [ehr.jwk, rsa.jwk] } },
  { ...shared.config, issuer: sharedIssuer, tenants: ['ours'], audiences: ['typed-by-hand'], maxTokenMinutes: 120 },
];
const { log, entryFor } = memoryLog();
const service = useService({ publicUrl: `${publicUrl}/`, clients }, { log });

const call = (token: string, target = service) =>
  target.post(target.request(wellChart()), undefined, { authorization: `Bearer ${token}` });
const encoded = (part: object) => base64url.encode(JSON.stringify(part));

async function withPart(index: number, change: (part: object) => object): Promise<string> {
  const parts = (await ehr.sign(aud)).split('.');
  const part = JSON.parse(Buffer.from(parts[index] ?? '', 'base64url').toString()) as object;
  return parts.with(index, encoded(change(part))).join('.');
}

type Case = [name: string, token: () => string | Promise<string>];

describe('a good token', () => {
  it.each<Case>([
    ['names the public URL, though the call comes through a proxy (field report 19)', () => ehr.sign(aud)],
    ['names it among others (field report 19)', () => ehr.sign(['https://other.example.org', aud])],
    ['is as Epic sends it', () => rsa.sign(aud, { sub: 'id', nbf: nowSeconds() - 300 }, { jku: `${issuer}/jwks` })],
    ['expired under a minute ago', () => ehr.sign(aud, { exp: nowSeconds() - 45 })],
    ['comes from a clock under a minute fast', () => ehr.sign(aud, { iat: nowSeconds() + 45, nbf: nowSeconds() + 45 })],
    ['lasts an hour', () => ehr.sign(aud, { exp: nowSeconds() + 3600 })],
    [
      'uses its client’s own tenant, audience and lifetime',
      () => shared.sign('typed-by-hand', { iss: sharedIssuer, tenant: 'ours', exp: nowSeconds() + 7000 }),
    ],
  ])('%s', async (_name, token) => {
    expect((await call(await token())).card).toBeDefined();
  });
});

describe('a wrong token gets a bare 401, with the reason in the log', () => {
  const hmac = () =>
    new SignJWT({ iss: issuer, aud, iat: nowSeconds(), exp: nowSeconds() + 60, jti: 'h' })
      .setProtectedHeader({ alg: 'HS384', kid: rsa.jwk.kid })
      .sign(Buffer.from(JSON.stringify(rsa.jwk)));
  const wrong: Record<string, Case[]> = {
    'no-token': [['empty', () => '']],
    malformed: [
      ['not a JWT', () => 'opaque'],
      ['not JSON', () => 'a.b.c'],
      ['with an unknown critical header', () => withPart(0, (header) => ({ ...header, crit: ['x'], x: 1 }))],
    ],
    'unknown-issuer': [
      ['from an unlisted issuer', () => ehr.sign(aud, { iss: 'https://other.example.org' })],
      ['from nearly the right issuer', () => ehr.sign(aud, { iss: `${issuer}/` })],
      ['without iss', () => ehr.sign(aud, { iss: undefined })],
    ],
    algorithm: [
      ['unsigned', async () => (await withPart(0, () => ({ alg: 'none' }))).replace(/[^.]*$/, '')],
      ['signed with the public key as a secret', hmac],
    ],
    'unknown-key': [
      ['with an unknown kid', () => ehr.sign(aud, {}, { kid: 'two' })],
      ['signed by another trusted client', () => shared.sign(aud)],
    ],
    signature: [
      ['signed by a stranger', () => stranger.sign(aud)],
      ['carrying the stranger’s key', () => stranger.sign(aud, {}, { jwk: stranger.jwk })],
      ['altered', () => withPart(1, (claims) => ({ ...claims, jti: 'other' }))],
    ],
    typ: [['of another type', () => ehr.sign(aud, {}, { typ: 'at+jwt' })]],
    aud: [
      ['for a fixed word (field report 19)', () => ehr.sign('sand_man')],
      ['for discovery (field report 19)', () => ehr.sign(`${publicUrl}/cds-services`)],
      ['for another service', () => ehr.sign(`${publicUrl}/cds-services/rcos`)],
      ['for the address in the Host header', () => ehr.sign(service.running.url + HOOK_PATH)],
      ['for another client’s audience', () => ehr.sign('typed-by-hand')],
      ['without aud', () => ehr.sign(undefined)],
    ],
    exp: [
      ['expired', () => ehr.sign(aud, { exp: nowSeconds() - 61 })],
      ['without exp', () => ehr.sign(aud, { exp: undefined })],
      ['with exp as text', () => ehr.sign(aud, { exp: String(nowSeconds() + 60) })],
    ],
    lifetime: [['with exp in milliseconds', () => ehr.sign(aud, { exp: Date.now() })]],
    iat: [
      ['without iat', () => ehr.sign(aud, { iat: undefined })],
      ['issued in the future', () => ehr.sign(aud, { iat: nowSeconds() + 120 })],
    ],
    nbf: [['not yet valid', () => ehr.sign(aud, { nbf: nowSeconds() + 120 })]],
    jti: [
      ['without jti', () => ehr.sign(aud, { jti: undefined })],
      ['with an empty jti', () => ehr.sign(aud, { jti: '' })],
      ['with an object as jti', () => ehr.sign(aud, { jti: {} })],
    ],
    tenant: [
      ['for another hospital', () => shared.sign(aud, { iss: sharedIssuer, tenant: 'theirs' })],
      ['without the tenant', () => shared.sign(aud, { iss: sharedIssuer })],
    ],
    replay: [['used before', () => ehr.sign(aud).then(async (token) => ((await call(token)).card ? token : ''))]],
  };
  const cases = Object.entries(wrong).flatMap(([reason, each]) => each.map((one) => [...one, reason] as const));

  it.each(cases)('%s', async (_name, token, reason) => {
    const answer = await call(await token());
    expect([answer.status, answer.text, answer.headers.get('www-authenticate')]).toEqual([401, '', 'Bearer']);
    expect(await entryFor(answer)).toMatchObject({ reason, ...(reason === 'aud' && { expectedAudience: aud }) });
  });

  it('whatever its header holds', async () => {
    const header = fc.dictionary(fc.constantFrom('alg', 'kid', 'typ', 'crit', 'b64', 'jku'), fc.jsonValue());
    const property = fc.asyncProperty(header, async (changes) => {
      const token = await withPart(0, (original) => ({ ...original, ...changes, altered: true }));
      expect((await call(token)).status).toBe(401);
    });
    await fc.assert(property, { seed: 3, numRuns: 60 });
  });
});

it('asks for a token at discovery, feedback and unknown services, each with its own URL', async () => {
  const { url } = service.running;
  const statuses = async (path: string, body?: object) => {
    const send = (headers = {}) => (body ? postJson(url + path, body, headers) : fetch(url + path, { headers }));
    const answers = [send(), send(await ehr.headers(aud)), send(await ehr.headers(publicUrl + path))];
    return (await Promise.all(answers)).map(({ status }) => status);
  };
  expect(await statuses('/cds-services')).toEqual([401, 401, 200]);
  expect(await statuses(`${HOOK_PATH}/feedback`, dismissal('c'))).toEqual([401, 401, 200]);
  expect(await statuses('/cds-services/unknown', {})).toEqual([401, 401, 404]);
  expect((await postJson(`${url}${HOOK_PATH.replace('cds', 'CDS')}/`, {})).status).toBe(401);
});

it('does not let a forged token use up the id of a real one', async () => {
  expect((await call(await stranger.sign(aud, { jti: 'next' }))).status).toBe(401);
  expect((await call(await ehr.sign(aud, { jti: 'next' }))).status).toBe(200);
});

it('refuses a replay after a restart', async () => {
  const config = { publicUrl, clients, database: join(scratchFolder(), 'store.sqlite') };
  const token = await ehr.sign(aud);
  for (const status of [200, 401]) {
    await using restarted = await new TestService().start(config, { clock: Date.now });
    expect((await call(token, restarted)).status).toBe(status);
  }
});

it('takes the audience from its own address when it has no publicUrl', async () => {
  await using local = await new TestService().start({ clients });
  expect((await call(await ehr.sign(local.running.url + HOOK_PATH), local)).status).toBe(200);
});

const weak = generateKeyPairSync('rsa', { modulusLength: 1024 });
it.each<[Config['clients'], string]>([
  [[{ issuer }], 'clients.0 needs one of jwksUrl and jwks'],
  [[{ ...ehr.config, jwksUrl: `${issuer}/jwks` }], 'clients.0 needs one of jwksUrl and jwks'],
  [[ehr.config, rsa.config], 'clients.1.issuer is listed twice'],
  [[{ issuer, jwksUrl: 'http://ehr.example.org/jwks' }], 'jwksUrl must be https'],
  [[{ issuer, jwks: { keys: [weak.privateKey.export({ format: 'jwk' })] } }], 'keys.0 is a private key'],
  [[{ issuer, jwks: { keys: [weak.publicKey.export({ format: 'jwk' })] } }], 'fewer than 2048 bits'],
  [[{ issuer, jwks: { keys: [{ kty: 'EC', crv: 'P-384' }] } }], 'is not a valid public key'],
])('refuses to start with a client that could never be verified: %#', async (listed, message) => {
  await expect(new TestService().start({ clients: listed })).rejects.toThrow(message);
});
