// The one place where errors become responses.
import type { NextFunction, Request } from 'express';
import type { OperationOutcome, OperationOutcomeIssue } from 'fhir/r4.js';
import { fieldsOf } from '../../common/json.js';
import { StoreUnavailableError } from '../../store/errors.js';
import { TokenRefusal } from '../authentication/refusal.js';
import type { Call, CallResponse } from '../operations/call.js';
import { errorFields } from '../operations/log.js';
import type { Metrics } from '../operations/metrics.js';
import { RequestError } from './request-error.js';
import { respond } from './respond.js';

export function answerErrors(metrics: Metrics) {
  function explain(error: unknown, call: Call): RequestError {
    if (error instanceof RequestError) return error;
    if (error instanceof TokenRefusal) {
      metrics.countRefusedToken(error.reason);
      Object.assign(call, { reason: error.reason, client: error.issuer });
      return new RequestError(401, 'login', error.message);
    }
    if (error instanceof StoreUnavailableError) {
      call.reason = error.code;
      return new RequestError(503, 'no-store', error.message);
    }
    const { status } = fieldsOf(error);
    if (typeof status === 'number' && status >= 400 && status < 500) {
      return new RequestError(status, 'invalid', 'The request could not be read.');
    }
    Object.assign(call, errorFields(error));
    return new RequestError(500, 'exception', 'The service failed to answer.');
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- express knows an error handler by its four parameters
  return (error: unknown, _request: Request, response: CallResponse, _next: NextFunction): void => {
    const refusal = explain(error, response.locals.call);
    response.locals.problem = refusal.message;
    if (response.headersSent) {
      // Passing it on would have express print the error's message.
      response.destroy();
    } else if (refusal.status === 401) {
      respond(response.setHeader('WWW-Authenticate', 'Bearer'), 401);
    } else {
      if (refusal.status === 503) response.setHeader('Retry-After', '1');
      respond(response, refusal.status, JSON.stringify(outcomeOf(refusal)));
    }
  };
}

function outcomeOf({ code, message, fields }: RequestError): OperationOutcome {
  const issue: OperationOutcomeIssue = { severity: 'error', code, diagnostics: message };
  if (fields.length > 0) issue.expression = [...fields];
  return { resourceType: 'OperationOutcome', issue: [issue] };
}
