import { DAY, MINUTE } from '../common/calendar.js';
import { timestamp } from './column-values.js';
import { DISMISSAL_LIFETIME } from '../verdict/dismissal.js';
import { sql } from './kysely.js';
import { advancePurgeClock } from './purge-clock.js';
import type { Database, Tables } from './tables.js';

/** A replica whose clock is slow still accepts a token that this one sees as expired. */
const REPLICA_CLOCK_MARGIN_MS = 5 * MINUTE;
/** Small steps let calls through in between. */
const ROWS_PER_STEP = 200;

export interface PurgeOptions {
  now: number;
  /** Without it, cards and feedback are kept for ever. */
  retentionDays?: number;
  signal?: AbortSignal;
}

export interface Purged {
  readonly cards: number;
  /** How far `now` is past the time that was gone by. It is 0 unless the clock has leapt. */
  readonly lagMs: number;
}

/** Deletes what has expired. */
export async function purge(database: Database, { now, retentionDays, signal }: PurgeOptions): Promise<Purged> {
  async function deleteWhere<Table extends keyof Tables>(
    table: Table,
    key: keyof Tables[Table] & string,
    column: keyof Tables[Table] & string,
    comparison: '<' | '>',
    time: number,
  ): Promise<number> {
    const statement = sql`
      delete from ${sql.table(table)} where ${sql.ref(key)} in (
        select ${sql.ref(key)} from ${sql.table(table)}
        where ${sql.ref(column)} ${sql.raw(comparison)} ${timestamp(time)}
        limit ${sql.lit(ROWS_PER_STEP)})`;
    let total = 0;
    for (let deleted = ROWS_PER_STEP; deleted === ROWS_PER_STEP && !signal?.aborted; total += deleted) {
      deleted = Number((await statement.execute(database)).numAffectedRows);
    }
    return total;
  }

  const time = await advancePurgeClock(database, now);
  const lagMs = now - time;
  await deleteWhere('used_tokens', 'id', 'expires_at', '<', time - REPLICA_CLOCK_MARGIN_MS);
  await deleteWhere('dismissals', 'feedback_id', 'dismissed_at', '<', time - DISMISSAL_LIFETIME);
  // One that was made while the clock was ahead would keep a card quiet until then.
  await deleteWhere('dismissals', 'feedback_id', 'dismissed_at', '>', now + REPLICA_CLOCK_MARGIN_MS);
  if (retentionDays === undefined) return { cards: 0, lagMs };
  const oldestKept = time - retentionDays * DAY;
  await deleteWhere('feedback', 'id', 'received_at', '<', oldestKept);
  return { cards: await deleteWhere('cards', 'uuid', 'created_at', '<', oldestKept), lagMs };
}
