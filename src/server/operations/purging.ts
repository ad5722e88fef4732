import { setTimeout } from 'node:timers/promises';
import { MINUTE } from '../../common/calendar.js';
import { codeOf } from '../../store/errors.js';
import type { Log } from './log.js';
import type { ServiceParts } from '../parts.js';

/** Deletes what has expired, now and every minute, until the signal. It never rejects. */
export async function keepPurging({ store, config, clock }: ServiceParts, log: Log, signal: AbortSignal) {
  while (!signal.aborted) {
    try {
      const count = await store.purge({ now: clock(), retentionDays: config.retentionDays, signal });
      if (count > 0) log.info({ count }, 'Deleted the cards that were older than retentionDays.');
    } catch (error) {
      log.warn({ reason: codeOf(error) }, 'Could not delete expired rows. Trying again in a minute.');
    }
    await setTimeout(MINUTE, undefined, { signal }).catch(() => undefined);
  }
}
