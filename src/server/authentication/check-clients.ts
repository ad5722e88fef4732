import { createPublicKey, type JsonWebKey } from 'node:crypto';
import type { ClientConfig } from '../../site/config.js';
import { isLoopback, urlAt } from './exposure.js';

/** What the schema cannot say. A key that could never verify a token stops the start, not the first call. */
export function checkClients(clients: readonly ClientConfig[]): void {
  for (const [index, { issuer, jwks, jwksUrl }] of clients.entries()) {
    const where = `clients.${index}`;
    if (clients.findIndex((client) => client.issuer === issuer) < index) {
      throw new Error(`${where}.issuer is listed twice.`);
    }
    if ((jwks === undefined) === (jwksUrl === undefined)) throw new Error(`${where} needs one of jwksUrl and jwks.`);
    if (jwksUrl !== undefined) {
      const { protocol, hostname } = urlAt(`${where}.jwksUrl`, jwksUrl);
      if (protocol !== 'https:' && !isLoopback(hostname)) {
        throw new Error(`${where}.jwksUrl must be https, or anyone on the path could supply the keys.`);
      }
    }
    for (const [place, key] of jwks?.keys.entries() ?? []) {
      const problem = problemWith(key);
      if (problem) throw new Error(`${where}.jwks.keys.${place} ${problem}.`);
    }
  }
}

function problemWith(key: JsonWebKey): string | undefined {
  if (key.d !== undefined) return 'is a private key. Give only its public half';
  try {
    const bits = createPublicKey({ key, format: 'jwk' }).asymmetricKeyDetails?.modulusLength ?? Infinity;
    return bits < 2048 ? 'is an RSA key of fewer than 2048 bits' : undefined;
  } catch {
    return 'is not a valid public key';
  }
}
