import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import Libsql from 'libsql';
import AsyncLibsql from 'libsql/promise';
import { Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from '../kysely.js';
import { checkVersion, migrate } from '../migrate.js';
import type { Database, Tables } from '../tables.js';
import { retryWhileLocked, type SqliteConnection, type SqliteConnections, SqliteDriver } from './sqlite-driver.js';
import { ensureFile, guardAgainstRemoval, makePrivate, wayToRead } from './sqlite-file.js';

/** Another process may be in a long migration. */
const SETUP_TIMEOUT_MS = 30_000;

const READ_ONLY_PARAMETERS = { shared: 'mode=ro', alone: 'immutable=1', 'with-log': 'mode=ro&vfs=unix-none' };

export function openSqlite(location: string, readOnly: boolean): Promise<Database> {
  if (location === ':memory:') {
    const connection = new Libsql(location);
    return openWith({ reader: connection, writer: connection }, migrate);
  }
  const path = resolve(location);
  ensureFile(path, readOnly);
  return readOnly ? openToRead(path) : openToWrite(path);
}

function openToRead(path: string): Promise<Database> {
  const way = wayToRead(path);
  const connection = new Libsql(`${pathToFileURL(path).href}?${READ_ONLY_PARAMETERS[way]}`);
  // SQLite then keeps its index of the log in memory.
  if (way === 'with-log') connection.exec('pragma locking_mode = exclusive');
  return openWith({ reader: connection, writer: connection }, checkVersion);
}

function openToWrite(path: string): Promise<Database> {
  // libsql's types leave out `inTransaction`.
  const writer = new AsyncLibsql(path, {}) as AsyncLibsql & SqliteConnection;
  const checkpoint = () => writer.exec('pragma wal_checkpoint(truncate)') as Promise<void>;
  let guard: (() => Promise<void>) | undefined;
  const connections: SqliteConnections = {
    reader: new Libsql(path),
    writer,
    afterCommit: async () => guard?.(),
    // The file stays open until its statements are collected, so SQLite's own checkpoint on closing may never come.
    beforeClose: () => checkpoint().catch(() => undefined),
  };
  return openWith(connections, async (database) => {
    // For a new file. A card would leave a third of a page of the usual size empty.
    await writer.exec('pragma page_size = 1024');
    await writer.exec('pragma journal_mode = wal; pragma synchronous = full; pragma secure_delete = on');
    await migrate(database);
    makePrivate(path);
    guard = guardAgainstRemoval(path, checkpoint);
  });
}

async function openWith(connections: SqliteConnections, setUp: (database: Database) => Promise<void>) {
  const driver = new SqliteDriver(connections);
  const database = new Kysely<Tables>({
    dialect: {
      createDriver: () => driver,
      createAdapter: () => new SqliteAdapter(),
      createQueryCompiler: () => new SqliteQueryCompiler(),
      createIntrospector: (kysely) => new SqliteIntrospector(kysely),
    },
  });
  try {
    await retryWhileLocked(SETUP_TIMEOUT_MS, () => setUp(database));
  } catch (error) {
    await driver.destroy();
    throw error;
  }
  return database;
}
