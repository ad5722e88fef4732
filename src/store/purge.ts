import { DAY, MINUTE } from '../common/calendar.js';
import { timestamp } from './column-values.js';
import { DISMISSAL_LIFETIME_MS } from './feedback.js';
import { sql } from './kysely.js';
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

/** Deletes what has expired, and gives the number of cards among it. */
export async function purge(database: Database, { now, retentionDays, signal }: PurgeOptions): Promise<number> {
  async function deleteBefore<Table extends keyof Tables>(
    table: Table,
    key: keyof Tables[Table] & string,
    column: keyof Tables[Table] & string,
    time: number,
  ): Promise<number> {
    const statement = sql`
      delete from ${sql.table(table)} where ${sql.ref(key)} in (
        select ${sql.ref(key)} from ${sql.table(table)} where ${sql.ref(column)} < ${timestamp(time)}
        limit ${sql.lit(ROWS_PER_STEP)})`;
    let total = 0;
    for (let deleted = ROWS_PER_STEP; deleted === ROWS_PER_STEP && !signal?.aborted; total += deleted) {
      deleted = Number((await statement.execute(database)).numAffectedRows);
    }
    return total;
  }

  await deleteBefore('used_tokens', 'id', 'expires_at', now - REPLICA_CLOCK_MARGIN_MS);
  await deleteBefore('dismissals', 'feedback_id', 'dismissed_at', now - DISMISSAL_LIFETIME_MS);
  if (retentionDays === undefined) return 0;
  const oldestKept = now - retentionDays * DAY;
  await deleteBefore('feedback', 'id', 'received_at', oldestKept);
  return deleteBefore('cards', 'uuid', 'created_at', oldestKept);
}
