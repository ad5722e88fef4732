import type { OperationOutcomeIssue } from 'fhir/r4.js';

/** A refusal that the caller is told about. Its message names fields and keys, and never quotes the request. */
export class RequestError extends Error {
  constructor(
    readonly status: number,
    readonly code: OperationOutcomeIssue['code'],
    message: string,
    readonly fields: readonly string[] = [],
  ) {
    super(message);
  }
}
