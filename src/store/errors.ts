/** The database could not be opened. The message is for the operator, and never holds a password. */
export class StoreSetupError extends Error {
  override name = 'StoreSetupError';
}

/** A query failed. Only the driver's code is kept, because its message can quote the values of a row. */
export class StoreUnavailableError extends Error {
  override name = 'StoreUnavailableError';
  readonly code: string;

  constructor(failure: unknown) {
    super('The database is unavailable.');
    this.code = codeOf(failure) ?? 'NO_ANSWER';
  }
}

export function codeOf(failure: unknown): string | undefined {
  return failure instanceof Error && 'code' in failure && typeof failure.code === 'string' ? failure.code : undefined;
}
