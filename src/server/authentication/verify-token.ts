import { createLocalJWKSet, decodeJwt, errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import type { ClientConfig } from '../../site/config.js';
import type { Store } from '../../store/store.js';
import { type RefusalReason, TokenRefusal } from './refusal.js';
import { type KeySource, remoteKeys } from './remote-keys.js';

// https://cds-hooks.hl7.org/2.0/#trusting-cds-clients

export interface VerifiedCaller {
  client: string;
  tenant?: string;
}

export interface ClientKeys {
  /** Its issuer. */
  readonly client: string;
  readonly hasKeys: boolean;
}

export interface TokenVerifier {
  /** Admits a token once, or throws a TokenRefusal. `audience` is the URL that was called. */
  readonly verify: (authorization: string | undefined, audience: string) => Promise<VerifiedCaller>;
  /** Fetches the keys that are missing. */
  readonly keysByClient: () => Promise<ClientKeys[]>;
}

const ALGORITHMS = 'RS256 RS384 RS512 PS256 PS384 PS512 ES256 ES384 ES512 EdDSA Ed25519'.split(' ');
const CLOCK_SKEW_SECONDS = 60;
const DEFAULT_MAX_TOKEN_MINUTES = 60;

export function createTokenVerifier(clients: readonly ClientConfig[], store: Pick<Store, 'claimToken'>): TokenVerifier {
  // Keys come from the configuration alone. A token's own jku, jwk, x5u and x5c are never read.
  const byIssuer = new Map<unknown, { client: ClientConfig; keys: KeySource }>(
    clients.map((client) => [client.issuer, { client, keys: keysOf(client) }]),
  );

  async function admit(authorization: string | undefined, audience: string): Promise<VerifiedCaller> {
    const token = /^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1];
    if (!token) throw new TokenRefusal('no-token');
    const trusted = byIssuer.get(claimedIssuer(token));
    if (!trusted) throw new TokenRefusal('unknown-issuer');

    const { issuer } = trusted.client;
    const refuse = (reason: RefusalReason) => Object.assign(new TokenRefusal(reason), { issuer });
    const { jti, exp, tenant } = await verify(token, trusted.client, trusted.keys.keyFor, audience).catch(
      (error: unknown) => {
        throw refuse(reasonFor(error));
      },
    );
    // Only now, or a forger could use up the id of a token that is still to come.
    if (!(await store.claimToken(issuer, jti, (exp + CLOCK_SKEW_SECONDS + 1) * 1000))) throw refuse('replay');
    return { client: issuer, tenant };
  }

  const keysByClient = () =>
    Promise.all(
      [...byIssuer.values()].map(async ({ client, keys }) => ({
        client: client.issuer,
        hasKeys: await keys.hasKeys(),
      })),
    );
  return { verify: admit, keysByClient };
}

function keysOf({ jwksUrl, jwks = { keys: [] } }: ClientConfig): KeySource {
  if (jwksUrl) return remoteKeys(jwksUrl);
  return { keyFor: createLocalJWKSet(jwks), hasKeys: () => Promise.resolve(jwks.keys.length > 0) };
}

function claimedIssuer(token: string): unknown {
  try {
    return decodeJwt(token).iss;
  } catch {
    throw new TokenRefusal('malformed');
  }
}

async function verify(token: string, client: ClientConfig, keys: JWTVerifyGetKey, audience: string) {
  const { payload, protectedHeader } = await jwtVerify(token, keys, {
    algorithms: ALGORITHMS,
    issuer: client.issuer,
    audience: client.audiences ? [audience, ...client.audiences] : audience,
    clockTolerance: CLOCK_SKEW_SECONDS,
  });
  const { jti, exp, iat, tenant } = payload;
  const latestNow = Date.now() / 1000 + CLOCK_SKEW_SECONDS;
  // A token of another type, such as an access token, may be signed with the same key.
  if (!/^(application\/)?jwt$/i.test(protectedHeader.typ ?? 'JWT')) throw new TokenRefusal('typ');
  if (exp === undefined) throw new TokenRefusal('exp');
  if (exp > latestNow + (client.maxTokenMinutes ?? DEFAULT_MAX_TOKEN_MINUTES) * 60) throw new TokenRefusal('lifetime');
  if (iat === undefined || iat > latestNow) throw new TokenRefusal('iat');
  if (typeof jti !== 'string' || jti === '') throw new TokenRefusal('jti');
  if (tenant !== undefined && typeof tenant !== 'string') throw new TokenRefusal('tenant');
  if (client.tenants && !client.tenants.includes(tenant ?? '')) throw new TokenRefusal('tenant');
  return { jti, exp, tenant };
}

function reasonFor(error: unknown): RefusalReason {
  if (error instanceof TokenRefusal) return error.reason;
  if (error instanceof errors.JWTExpired) return 'exp';
  if (error instanceof errors.JWTClaimValidationFailed) {
    return (['aud', 'exp', 'iat', 'nbf'] as const).find((claim) => claim === error.claim) ?? 'malformed';
  }
  if (error instanceof errors.JOSEAlgNotAllowed) return 'algorithm';
  if (error instanceof errors.JWSSignatureVerificationFailed) return 'signature';
  if (error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys) {
    return 'unknown-key';
  }
  return error instanceof errors.JOSEError && !(error instanceof errors.JWKSInvalid) ? 'malformed' : 'unusable-key';
}
