import { randomUUID } from 'node:crypto';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';

export const issuer = 'https://ehr.example.org';
export const nowSeconds = () => Math.floor(Date.now() / 1000);

export type SigningClient = Awaited<ReturnType<typeof signingClient>>;

/** An EHR's side of authentication. A claim or header set to `undefined` is left out of the token. */
export async function signingClient(alg = 'ES384', kid: string = randomUUID()) {
  const { privateKey, publicKey } = await generateKeyPair(alg);
  const jwk = { ...(await exportJWK(publicKey)), kid };
  const sign = (aud: unknown, claims: object = {}, header: object = {}) =>
    new SignJWT({
      iss: issuer,
      aud: aud as string,
      iat: nowSeconds(),
      exp: nowSeconds() + 300,
      jti: randomUUID(),
      ...claims,
    })
      .setProtectedHeader({ alg, kid, typ: 'JWT', ...header })
      .sign(privateKey);
  return {
    jwk,
    /** Its entry in `clients`. */
    config: { issuer, jwks: { keys: [jwk] } },
    sign,
    headers: async (aud: unknown, claims?: object) => ({ authorization: `Bearer ${await sign(aud, claims)}` }),
  };
}
