import { setTimeout } from 'node:timers/promises';
import { DAY, MINUTE } from '../../common/calendar.js';
import { codeOf } from '../../store/errors.js';
import type { Log } from './log.js';
import type { ServiceParts } from '../parts.js';

const LEAP = 'The clock is many days past the last purge. In case it is wrong, deletion will catch up slowly.';

/** Deletes what has expired, now and every minute, until the signal. It never rejects. */
export async function keepPurging({ store, config, clock }: ServiceParts, log: Log, signal: AbortSignal) {
  const { retentionDays } = config;
  let hasWarned = false;
  while (!signal.aborted) {
    try {
      const { cards: count, lagMs } = await store.purge({ now: clock(), retentionDays, signal });
      if (count > 0) log.info({ count }, 'Deleted the cards that were older than retentionDays.');
      if (lagMs > 0 && retentionDays !== undefined && !hasWarned) log.warn({ days: Math.round(lagMs / DAY) }, LEAP);
      hasWarned = lagMs > 0;
    } catch (error) {
      log.warn({ reason: codeOf(error) }, 'Could not delete expired rows. Trying again in a minute.');
    }
    await setTimeout(MINUTE, undefined, { signal }).catch(() => undefined);
  }
}
