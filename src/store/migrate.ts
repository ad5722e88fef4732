import { codeOf, StoreSetupError } from './errors.js';
import { migrations } from './migrations.js';
import type { Database } from './tables.js';

/** PostgreSQL's code. */
const UNDEFINED_TABLE = '42P01';

/**
 * Brings the store up to this release's version in one transaction. Kysely's Migrator takes no lock between SQLite
 * processes, and needs the right to create tables even when there is nothing to do.
 *
 * @param lock keeps other replicas out until the transaction ends. A SQLite transaction does that by itself.
 */
export async function migrate(database: Database, lock?: (transaction: Database) => Promise<unknown>): Promise<void> {
  // A new store has no table to read. Any other failure comes again below.
  if ((await readVersion(database).catch(() => 0)) === migrations.length) return;

  await database.transaction().execute(async (transaction) => {
    await lock?.(transaction);
    await transaction.schema
      .createTable('schema_version')
      .ifNotExists()
      .addColumn('version', 'integer', (column) => column.primaryKey())
      .execute();
    let version = await readVersion(transaction);
    refuseLater(version);
    for (const migration of migrations.slice(version)) {
      await migration(transaction);
      await transaction.insertInto('schema_version').values({ version: ++version }).execute();
    }
  });
}

/** For reading the audit trail, whose tables are the same in every version so far. */
export async function checkVersion(database: Database): Promise<void> {
  const version = await readVersion(database).catch((error: unknown) => {
    const isMissing = codeOf(error) === UNDEFINED_TABLE || String(error).includes('no such table');
    throw isMissing ? new StoreSetupError('the service has never used it') : error;
  });
  refuseLater(version);
}

function refuseLater(version: number): void {
  if (version <= migrations.length) return;
  throw new StoreSetupError(
    `it has format version ${version}, and this release reads up to ${migrations.length}. Upgrade prognosis-cds`,
  );
}

async function readVersion(database: Database): Promise<number> {
  const rows = await database.selectFrom('schema_version').select('version').execute();
  return Math.max(0, ...rows.map(({ version }) => version));
}
