import { randomUUID } from 'node:crypto';
import { timestamp } from './column-values.js';
import { sql } from './kysely.js';
import type { Database } from './tables.js';

/** Commits a write, since a database that is full, locked or read-only still answers a query. */
export async function probe(database: Database): Promise<void> {
  await database.transaction().execute(async (transaction) => {
    // These add nothing, but need each table's lock and the right to write to it.
    for (const table of ['cards', 'feedback', 'dismissals'].map((name) => sql.table(name))) {
      await sql`insert into ${table} select * from ${table} where 1 = 0`.execute(transaction);
    }
    // The next purge deletes it.
    await transaction
      .insertInto('used_tokens')
      .values({ id: randomUUID(), expires_at: timestamp(0) })
      .execute();
  });
}
