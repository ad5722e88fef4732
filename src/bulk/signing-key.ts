import { createPrivateKey, createPublicKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { calculateJwkThumbprint, type JWK } from 'jose';
import { fieldsOf, type Json, listOf, textOf } from '../common/json.js';

export interface SigningKey {
  readonly key: KeyObject;
  readonly alg: string;
  readonly kid: string;
}

const ALGORITHM_OF_CURVE: Readonly<Record<string, string>> = {
  prime256v1: 'ES256',
  secp384r1: 'ES384',
  secp521r1: 'ES512',
};
const SHORTEST_RSA = 2048;

/** Of a set, which often holds both halves, the first private key. */
function privateJwkIn(text: string): Json {
  const value = fieldsOf(JSON.parse(text));
  return [value, ...listOf(value.keys).map(fieldsOf)].find(({ d }) => d !== undefined) ?? {};
}

function parse(path: string): { key: KeyObject; jwk: Json } {
  let text;
  try {
    text = readFileSync(path, 'utf8').trim();
  } catch (cause) {
    throw new Error(`Cannot read ${path} (${(cause as NodeJS.ErrnoException).code ?? 'unknown error'}).`, { cause });
  }
  try {
    const jwk = text.startsWith('{') ? privateJwkIn(text) : undefined;
    return { key: createPrivateKey(jwk ? { key: jwk as JsonWebKey, format: 'jwk' } : text), jwk: jwk ?? {} };
  } catch {
    // The cause may quote the key.
    throw new Error(`${path} must hold a private key, as a JWK or as PEM with no passphrase.`);
  }
}

const publicHalfOf = (key: KeyObject): JWK => createPublicKey(key).export({ format: 'jwk' });

/** With no id given or in the file, the key's id is its thumbprint. */
export async function readSigningKey(path: string, keyId?: string): Promise<SigningKey> {
  const { key, jwk } = parse(path);
  const { namedCurve = '', modulusLength = 0 } = key.asymmetricKeyDetails ?? {};
  const isRsa = key.asymmetricKeyType === 'rsa' && modulusLength >= SHORTEST_RSA;
  const alg = isRsa ? (/^[RP]S(?:256|384|512)$/.exec(String(jwk.alg))?.[0] ?? 'RS384') : ALGORITHM_OF_CURVE[namedCurve];
  if (!alg)
    throw new Error(`${path} must hold an RSA key of ${SHORTEST_RSA} bits or more, or an EC key such as P-384.`);
  return { key, alg, kid: keyId ?? textOf(jwk.kid) ?? (await calculateJwkThumbprint(publicHalfOf(key))) };
}

/** What the EHR is given when the client is registered. */
export const publicKeySetOf = ({ key, alg, kid }: SigningKey): { keys: JWK[] } => ({
  keys: [{ ...publicHalfOf(key), alg, kid, use: 'sig' }],
});
