import type { Express } from 'express';
import { respond } from '../http/respond.js';
import type { ServiceParts } from '../parts.js';
import type { CallResponse } from './call.js';

/** These need no token, and say nothing of any patient. */
export function addOperationsRoutes(app: Express, { store, metrics }: ServiceParts): void {
  function get(path: string, answer: () => string | Promise<string>, type?: string): void {
    app.get(path, async (_request, response: CallResponse) => {
      response.locals.call.route = 'operations';
      respond(response, 200, await answer(), type);
    });
  }
  get('/healthz', () => '{"status":"alive"}');
  get('/readyz', () => store.check().then(() => '{"status":"ready"}'));
  get('/metrics', () => metrics.text(), metrics.contentType);
}
