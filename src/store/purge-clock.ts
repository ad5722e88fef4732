// The time by which rows are deleted. A machine's clock can be years ahead, and a deletion cannot be undone.
import { DAY, MINUTE } from '../common/calendar.js';
import { timestamp } from './column-values.js';
import type { Database } from './tables.js';

/** The service may well have been stopped for this long. */
const BELIEVABLE_LEAP_MS = 7 * DAY;
/** Purges come a minute apart, so a real leap is made up in as long as it lasted. */
const STEP_MS = 2 * MINUTE;

/** `now`, unless that is far past the last purge: then only a step on from it. */
export async function advancePurgeClock(database: Database, now: number): Promise<number> {
  const stored = timeOf(await database.selectFrom('purge_clock').select('time').executeTakeFirst());
  const isUsable = stored !== undefined && stored <= now + BELIEVABLE_LEAP_MS;
  const last = isUsable ? stored : await newestCardUpTo(database, now);
  if (last === undefined) return now;

  const time = now - last <= BELIEVABLE_LEAP_MS ? now : last + STEP_MS;
  // Never set back, or the end of a spell with a slow clock would look like a leap.
  if (time > (stored ?? -Infinity)) {
    await database
      .insertInto('purge_clock')
      .values({ id: 1, time: timestamp(time) })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ time: timestamp(time) }))
      .execute();
  }
  return time;
}

async function newestCardUpTo(database: Database, now: number): Promise<number | undefined> {
  const cards = database.selectFrom('cards').select('created_at as time').where('created_at', '<=', timestamp(now));
  return timeOf(await cards.orderBy('created_at', 'desc').limit(1).executeTakeFirst());
}

const timeOf = (row: { time: string } | undefined): number | undefined => row && Date.parse(row.time);
