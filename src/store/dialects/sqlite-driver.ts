import { setTimeout } from 'node:timers/promises';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import { codeOf } from '../errors.js';

const LOCK_TIMEOUT_MS = 1000;

interface Statement {
  readonly reader: boolean;
  all(parameters: readonly unknown[]): Promise<unknown[]>;
  run(parameters: readonly unknown[]): { changes: number };
}

/** What is used of `libsql/promise`, whose own types say `any`. */
export interface Libsql {
  readonly inTransaction: boolean;
  exec(sql: string): Promise<void>;
  prepare(sql: string): Promise<Statement>;
  close(): void;
}

/**
 * Kysely's own SQLite driver is synchronous. This one begins and commits on libsql's threads, so that waiting for a
 * lock, an fsync or a checkpoint never holds up the event loop.
 */
export class SqliteDriver implements Driver, DatabaseConnection {
  readonly #database: Libsql;
  /** libsql frees a statement only when it is garbage-collected, so each is prepared once. */
  readonly #statements = new Map<string, Statement>();
  readonly #waiting: (() => void)[] = [];
  #isAcquired = false;
  #isInTransaction = false;

  constructor(database: Libsql) {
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
    await this.#database.exec('commit');
    this.#isInTransaction = false;
  }

  async rollbackTransaction(): Promise<void> {
    this.#isInTransaction = false;
    // SQLite has already rolled back after some errors, such as a full disk.
    if (this.#database.inTransaction) await this.#database.exec('rollback');
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#isInTransaction || query.query.kind === 'SelectQueryNode') return this.#execute(query);
    await this.beginTransaction();
    try {
      const result = await this.#execute<Row>(query);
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
    await this.#database.exec('pragma wal_checkpoint(truncate)').catch(() => undefined);
    this.#statements.clear();
    this.#database.close();
  }

  async #execute<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    const statement = this.#statements.get(sql) ?? (await this.#database.prepare(sql));
    // A statement that fails is not kept, as it may be left half run.
    this.#statements.delete(sql);
    const result = statement.reader
      ? { rows: (await statement.all(parameters)) as Row[] }
      : { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    this.#statements.set(sql, statement);
    return result;
  }
}

/** SQLite's own busy time-out would sleep on one of libsql's few threads, and does not cover changing the journal. */
export async function retryWhileLocked(timeoutMs: number, attempt: () => Promise<void>): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (performance.now() > deadline || !codeOf(error)?.startsWith('SQLITE_BUSY')) throw error;
      await setTimeout(Math.random() * 10);
    }
  }
}
