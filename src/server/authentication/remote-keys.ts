import { createRemoteJWKSet, errors, type JWTVerifyGetKey } from 'jose';
import { HOUR, MINUTE } from '../../common/calendar.js';
import { TokenRefusal } from './refusal.js';

const FETCH_TIMEOUT_MS = 2000;
/** After this long the keys are fetched again, in the background. */
const REFRESH_AFTER_MS = 5 * MINUTE;
/** Cached keys outlast a key server's outage by this long, and a withdrawn key by no more. */
const DISCARD_AFTER_MS = HOUR;
/** Anyone can send an unknown `kid`, so this bounds how often they can make us call the key server. */
const RETRY_AFTER_MS = 5000;

/**
 * The keys at a client's `jwksUrl`. Left to itself jose refuses a new key for 30 seconds after any fetch, drops
 * good keys when a refresh fails, and retries a failing server on every call.
 */
export function remoteKeys(url: string): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url), {
    timeoutDuration: FETCH_TIMEOUT_MS,
    cacheMaxAge: Infinity,
    cooldownDuration: Infinity,
  });
  let fetchedAt = -Infinity;
  let nextFetchAt = -Infinity;
  let pending: Promise<void> | undefined;

  function refresh(pauseAfterSuccessMs: number): Promise<void> {
    if (!pending && Date.now() >= nextFetchAt) {
      pending = keys
        .reload()
        .then(() => {
          fetchedAt = Date.now();
          nextFetchAt = fetchedAt + pauseAfterSuccessMs;
        })
        .catch(() => {
          nextFetchAt = Date.now() + RETRY_AFTER_MS;
        })
        .finally(() => (pending = undefined));
    }
    return pending ?? Promise.resolve();
  }

  const isOlderThan = (ageMs: number) => Date.now() - fetchedAt > ageMs;

  return async (header, token) => {
    if (isOlderThan(DISCARD_AFTER_MS)) await refresh(0);
    else if (isOlderThan(REFRESH_AFTER_MS)) void refresh(0);
    if (isOlderThan(DISCARD_AFTER_MS)) throw new TokenRefusal('keys-unavailable');
    try {
      return await keys(header, token);
    } catch (error) {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await refresh(RETRY_AFTER_MS);
      return keys(header, token);
    }
  };
}
