import { chmodSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Libsql from 'libsql';
import { StoreSetupError } from '../errors.js';
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from '../kysely.js';
import { migrate } from '../migrate.js';
import type { Database, Tables } from '../tables.js';
import { retryWhileLocked, SqliteDriver } from './sqlite-driver.js';

const IN_MEMORY = ':memory:';
/** Another process may be in a long migration. */
const SETUP_TIMEOUT_MS = 30_000;

export async function openSqlite(location: string, mustExist: boolean): Promise<Database> {
  const path = location === IN_MEMORY ? location : resolve(location);
  if (path !== IN_MEMORY) ensureFile(path, mustExist);
  const connection = new Libsql(path);
  const database = new Kysely<Tables>({
    dialect: {
      createDriver: () => new SqliteDriver(connection),
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (kysely) => new SqliteIntrospector(kysely),
    },
  });
  try {
    await retryWhileLocked(SETUP_TIMEOUT_MS, async () => {
      connection.exec('pragma journal_mode = wal; pragma synchronous = full; pragma secure_delete = on');
      await migrate(database);
    });
    if (path !== IN_MEMORY && !mustExist) makePrivate(path);
  } catch (error) {
    connection.close();
    throw error;
  }
  return database;
}

/** SQLite gives its side files the permissions of the main one, so that is made private before SQLite sees it. */
function ensureFile(path: string, mustExist: boolean): void {
  if (existsSync(path)) {
    if (!statSync(path).isFile()) throw new StoreSetupError('it is not a file');
  } else if (mustExist) {
    throw new StoreSetupError('there is no such file. Use the same --config and folder as the service');
  } else if (!existsSync(dirname(path))) {
    throw new StoreSetupError(`the folder ${dirname(path)} does not exist`);
  } else {
    writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  }
}

/** A file restored from a backup often comes back readable by all. */
function makePrivate(path: string): void {
  for (const file of [path, `${path}-wal`, `${path}-shm`]) {
    const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
    if (mode & 0o077) chmodSync(file, 0o600);
  }
}
