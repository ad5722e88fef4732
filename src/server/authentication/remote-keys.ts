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

export interface KeySource {
  readonly keyFor: JWTVerifyGetKey;
  readonly hasKeys: () => Promise<boolean>;
}

/** Gives the time since it was started. The wall clock may be set back, and the other stops while a machine sleeps. */
function stopwatch(): () => number {
  const [wall, steady] = [Date.now(), performance.now()];
  return () => Math.max(Date.now() - wall, performance.now() - steady);
}

/**
 * The keys at a client's `jwksUrl`. Left to itself jose refuses a new key for 30 seconds after any fetch, drops
 * good keys when a refresh fails, and retries a failing server on every call.
 */
export function remoteKeys(url: string): KeySource {
  const keys = createRemoteJWKSet(new URL(url), {
    timeoutDuration: FETCH_TIMEOUT_MS,
    cacheMaxAge: Infinity,
    cooldownDuration: Infinity,
  });
  let age = (): number => Infinity;
  let pause: { elapsed: () => number; ms: number } | undefined;
  let pending: Promise<void> | undefined;

  async function reload(pauseAfterSuccessMs: number): Promise<void> {
    try {
      await keys.reload();
      age = stopwatch();
      pause = { elapsed: age, ms: pauseAfterSuccessMs };
    } catch {
      pause = { elapsed: stopwatch(), ms: RETRY_AFTER_MS };
    }
    pending = undefined;
  }

  function refresh(pauseAfterSuccessMs: number): Promise<void> {
    if (!pause || pause.elapsed() >= pause.ms) pending ??= reload(pauseAfterSuccessMs);
    return pending ?? Promise.resolve();
  }

  async function areCurrent(): Promise<boolean> {
    if (age() > DISCARD_AFTER_MS) await refresh(0);
    else if (age() > REFRESH_AFTER_MS) void refresh(0);
    return age() <= DISCARD_AFTER_MS;
  }

  const isEmpty = (): boolean => keys.jwks()?.keys.length === 0;

  return {
    async keyFor(header, token) {
      if (!(await areCurrent())) throw new TokenRefusal('keys-unavailable');
      try {
        return await keys(header, token);
      } catch (error) {
        if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
        await refresh(RETRY_AFTER_MS);
        return keys(header, token);
      }
    },
    async hasKeys() {
      if (!(await areCurrent())) return false;
      // A replica that is out of service gets no token to prompt this.
      if (isEmpty()) await refresh(RETRY_AFTER_MS);
      return !isEmpty();
    },
  };
}
