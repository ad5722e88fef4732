/** The database could not be opened. The message is for the operator, and never holds a password. */
export class StoreSetupError extends Error {
  override name = 'StoreSetupError';
}

export const NO_ANSWER = 'NO_ANSWER';
export const FILE_GONE = 'FILE_GONE';

/** The SQLite file that was opened is no longer the one at its path. */
export class FileGoneError extends Error {
  readonly code = FILE_GONE;
}

/** A query failed. Only the driver's code is kept, because its message can quote the values of a row. */
export class StoreUnavailableError extends Error {
  override name = 'StoreUnavailableError';
  readonly code: string;

  constructor(failure: unknown) {
    super('The database is unavailable.');
    this.code = codeOf(failure) ?? NO_ANSWER;
  }
}

export function codeOf(failure: unknown): string | undefined {
  return failure instanceof Error && 'code' in failure && typeof failure.code === 'string' ? failure.code : undefined;
}

/** True when the same values would fail again. PostgreSQL's classes 22, 23 and 54 are data, constraints and sizes. */
export const isAboutTheData = (failure: unknown): boolean =>
  /^(22|23|54|SQLITE_CONSTRAINT|SQLITE_TOOBIG)/.test(codeOf(failure) ?? '');
