/** What the log says of each refused token. The words are fixed, as nothing in a bad token is safe to log. */
export const REFUSAL_ADVICE = {
  'no-token': 'The call has no "Authorization: Bearer" header.',
  malformed: 'The token is not a signed JWT.',
  'unknown-issuer': 'The token\'s "iss" is not, letter for letter, the issuer of any entry in "clients".',
  algorithm: 'The token is not signed with an RSA, elliptic-curve or EdDSA algorithm.',
  'unknown-key': 'No single key in the client\'s key set matches the token\'s "kid" and "alg".',
  'unusable-key': "The client's key cannot be used. It must be a public key, of 2048 bits or more if RSA.",
  'keys-unavailable': "The client's jwksUrl did not answer with a key set. Redirects are not followed.",
  signature: "The signature does not match the client's key.",
  typ: 'The token\'s "typ" is not JWT.',
  aud: 'The token\'s "aud" is not the URL that was called. Check "publicUrl".',
  exp: 'The token\'s "exp" is missing, not a number or past. Check both clocks.',
  iat: 'The token\'s "iat" is missing, not a number or in the future. Check both clocks.',
  nbf: 'The token\'s "nbf" is not a number or is in the future. Check both clocks.',
  jti: 'The token\'s "jti" is missing or not text.',
  tenant: 'The token\'s "tenant" is not text, or not among the client\'s "tenants".',
  lifetime: 'The token expires later than the client\'s "maxTokenMinutes" allows.',
  replay: 'A token with this "jti" has been used before.',
} as const;

export type RefusalReason = keyof typeof REFUSAL_ADVICE;

export class TokenRefusal extends Error {
  override name = 'TokenRefusal';
  readonly reason: RefusalReason;
  /** The configured issuer that the token named, if it named one. */
  issuer?: string;

  constructor(reason: RefusalReason) {
    super(REFUSAL_ADVICE[reason]);
    this.reason = reason;
  }
}
