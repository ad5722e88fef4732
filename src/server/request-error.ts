import type { ErrorRequestHandler } from 'express';
import type { OperationOutcome, OperationOutcomeIssue } from 'fhir/r4.js';
import { fieldsOf } from '../chart/json.js';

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

export const MAX_BODY_BYTES = 32 * 1024 * 1024;

function asRequestError(error: unknown): RequestError {
  if (error instanceof RequestError) return error;
  const { type, status } = fieldsOf(error);
  if (type === 'entity.too.large') return new RequestError(413, 'too-long', 'The body is larger than 32 MB.');
  if (type === 'entity.parse.failed') return new RequestError(400, 'structure', 'The body is not valid JSON.');
  if (typeof status === 'number' && status < 500)
    return new RequestError(status, 'invalid', 'The request could not be read.');
  return new RequestError(500, 'exception', 'The service failed to answer.');
}

export const answerError: ErrorRequestHandler = (error: unknown, _request, response, next) => {
  if (response.headersSent) {
    next(error);
    return;
  }
  const { status, code, message, fields } = asRequestError(error);
  const issue: OperationOutcomeIssue = { severity: 'error', code, diagnostics: message };
  if (fields.length > 0) issue.expression = [...fields];
  response.status(status).json({ resourceType: 'OperationOutcome', issue: [issue] } satisfies OperationOutcome);
};
