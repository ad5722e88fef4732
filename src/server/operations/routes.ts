import type { Express } from 'express';
import type { TokenVerifier } from '../authentication/verify-token.js';
import { respond } from '../http/respond.js';
import type { ServiceParts } from '../parts.js';
import type { CallResponse } from './call.js';

/** These need no token, and say nothing of any patient. */
export function addOperationsRoutes(app: Express, { store, metrics }: ServiceParts, tokens: TokenVerifier | undefined) {
  async function examine() {
    const [database, keys = []] = await Promise.all([store.health(), tokens?.keysByClient()]);
    metrics.setHealth(database, keys);
    return { ...database, keys };
  }

  function get(path: string, answer: (response: CallResponse) => void | Promise<void>): void {
    app.get(path, (_request, response: CallResponse) => {
      response.locals.call.route = 'operations';
      return answer(response);
    });
  }

  get('/healthz', (response) => respond(response, 200, '{"status":"alive"}'));

  get('/readyz', async (response) => {
    const { failure, heldCards, keys } = await examine();
    const clientsWithoutKeys = keys.filter(({ hasKeys }) => !hasKeys).map(({ client }) => client);
    // A replica can warn without its database, but not if it can admit nobody.
    const canWarn = keys.length === 0 || clientsWithoutKeys.length < keys.length;
    const isWell = failure === undefined && clientsWithoutKeys.length === 0;
    const body = {
      status: isWell ? 'ready' : canWarn ? 'degraded' : 'unavailable',
      ...(failure !== undefined && { database: { failure, heldCards } }),
      ...(clientsWithoutKeys.length > 0 && { clientsWithoutKeys }),
    };
    if (!canWarn) response.locals.problem = 'No client has signing keys, so every call is refused. Check "jwksUrl".';
    respond(response, canWarn ? 200 : 503, JSON.stringify(body));
  });

  get('/metrics', async (response) => {
    await examine();
    respond(response, 200, await metrics.text(), metrics.contentType);
  });
}
