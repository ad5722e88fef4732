import { setTimeout } from 'node:timers/promises';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import type Libsql from 'libsql';
import AsyncLibsql from 'libsql/promise';
import { codeOf } from '../errors.js';

const LOCK_TIMEOUT_MS = 1000;

/**
 * Kysely's own SQLite driver is synchronous throughout. This one commits on one of libsql's threads and waits for
 * locks on a timer, so that no fsync, checkpoint or lock holds up the event loop. All else is quicker done in place.
 */
export class SqliteDriver implements Driver, DatabaseConnection {
  readonly #database: Libsql.Database;
  /** libsql frees a statement only when it is garbage-collected, so each is prepared once. */
  readonly #statements = new Map<string, Libsql.Statement>();
  readonly #waiting: (() => void)[] = [];
  #isAcquired = false;
  #isInTransaction = false;

  constructor(database: Libsql.Database) {
    this.#database = database;
  }

  init(): Promise<void> {
    return Promise.resolve();
  }

  async acquireConnection(): Promise<DatabaseConnection> {
    if (this.#isAcquired) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    this.#isAcquired = true;
    return this;
  }

  releaseConnection(): Promise<void> {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#isAcquired = false;
    return Promise.resolve();
  }

  async beginTransaction(): Promise<void> {
    await retryWhileLocked(LOCK_TIMEOUT_MS, () => this.#database.exec('begin immediate'));
    this.#isInTransaction = true;
  }

  async commitTransaction(): Promise<void> {
    await this.#execOffThread('commit');
    this.#isInTransaction = false;
  }

  rollbackTransaction(): Promise<void> {
    this.#isInTransaction = false;
    // SQLite has already rolled back after some errors, such as a full disk.
    if (this.#database.inTransaction) this.#database.exec('rollback');
    return Promise.resolve();
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#isInTransaction) return this.#execute(query);
    if (query.query.kind === 'SelectQueryNode') return retryWhileLocked(LOCK_TIMEOUT_MS, () => this.#execute(query));
    await this.beginTransaction();
    try {
      const result = this.#execute<Row>(query);
      await this.commitTransaction();
      return result;
    } catch (error) {
      await this.rollbackTransaction();
      throw error;
    }
  }

  async *streamQuery<Row>(query: CompiledQuery): AsyncIterableIterator<QueryResult<Row>> {
    yield await this.executeQuery<Row>(query);
  }

  async destroy(): Promise<void> {
    await this.acquireConnection();
    // The file stays open until its statements are collected, so SQLite's own checkpoint on closing may never come.
    await this.#execOffThread('pragma wal_checkpoint(truncate)').catch(() => undefined);
    this.#statements.clear();
    this.#database.close();
  }

  /** libsql's two classes wrap the same kind of native connection, so one can borrow the other's method. */
  #execOffThread(sql: string): Promise<void> {
    return AsyncLibsql.prototype.exec.call(this.#database, sql) as Promise<void>;
  }

  #execute<Row>({ sql, parameters }: CompiledQuery): QueryResult<Row> {
    const statement = this.#statements.get(sql) ?? this.#database.prepare(sql);
    // A statement that fails is not kept, as it may be left half run.
    this.#statements.delete(sql);
    const result = statement.reader
      ? { rows: statement.all(parameters) as Row[] }
      : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    this.#statements.set(sql, statement);
    return result;
  }
}

/** SQLite's own busy time-out would block the thread, and does not cover changing the journal. */
export async function retryWhileLocked<Result>(
  timeoutMs: number,
  attempt: () => Result | Promise<Result>,
): Promise<Result> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > deadline || !codeOf(error)?.startsWith('SQLITE_BUSY')) throw error;
      await setTimeout(Math.random() * 10);
    }
  }
}
