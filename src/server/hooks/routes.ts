// https://cds-hooks.hl7.org/2.0/: discovery, hooks and feedback.
import type { Express, Request } from 'express';
import type { Service } from '../../site/site.js';
import type { Caller } from '../../store/cards.js';
import { TokenRefusal } from '../authentication/refusal.js';
import type { TokenVerifier } from '../authentication/verify-token.js';
import { MEGABYTE } from '../../fhir/body-limits.js';
import type { BodyBudget } from '../http/body-budget.js';
import { withJson } from '../http/body.js';
import type { Call, CallResponse } from '../operations/call.js';
import { cardDeliverer } from './deliver-card.js';
import { cardDrafter } from './draft-card.js';
import { readFeedbackRequest } from './feedback-request.js';
import type { ServiceParts } from '../parts.js';
import { RequestError } from '../http/request-error.js';
import { respond } from '../http/respond.js';

const MAX_HOOK_BYTES = 32 * MEGABYTE;
const MAX_FEEDBACK_BYTES = MEGABYTE;

export interface Entrance {
  /** Absent when authentication is off. */
  readonly tokens: TokenVerifier | undefined;
  /** What a token's audience starts with. It never comes from the request's own Host. */
  readonly baseUrl: () => string;
  readonly bodies: BodyBudget;
  /** The JSON that discovery answers with. */
  readonly discovery: string;
}

/** Resolves to the text of a 200. */
type Handler = (request: Request, service: Service, caller: Caller, call: Call) => Promise<string>;

export async function addCdsRoutes(app: Express, parts: ServiceParts, entrance: Entrance): Promise<void> {
  const { site, store, metrics, clock } = parts;
  const { tokens, baseUrl, bodies, discovery } = entrance;

  async function authenticate(request: Request, path: string, call: Call): Promise<Caller> {
    if (!tokens) return {};
    const audience = baseUrl() + path;
    try {
      const caller = await tokens.verify(request.headers.authorization, audience);
      call.client = caller.client;
      return caller;
    } catch (error) {
      // The id of a service that does not exist is the caller's own text.
      const isOurs = call.route === 'discovery' || call.service !== undefined;
      if (isOurs && error instanceof TokenRefusal && error.reason === 'aud') call.expectedAudience = audience;
      throw error;
    }
  }

  function post(route: Call['route'], suffix: string, handle: Handler): void {
    app.post(`/cds-services/:id${suffix}`, async (request: Request<{ id: string }>, response: CallResponse) => {
      const { call } = response.locals;
      const service = site.services.get(request.params.id);
      call.route = route;
      call.service = service?.definition.id;
      // Before the body is read, so that a stranger can make us hold nothing.
      const caller = await authenticate(request, `/cds-services/${request.params.id}${suffix}`, call);
      if (!service) throw new RequestError(404, 'not-found', 'There is no such service. GET /cds-services lists them.');
      respond(response, 200, await handle(request, service, caller, call));
    });
  }

  const [draftCard, deliverCard] = [await cardDrafter(parts), cardDeliverer(parts)];
  post('hook', '', async (request, service, caller, call) => {
    const draft = await withJson(request, bodies, MAX_HOOK_BYTES, (body) => draftCard(body, service, caller, call));
    return `{"cards":[${draft ? await deliverCard(draft, call) : ''}]}`;
  });

  post('feedback', '/feedback', async (request, service, caller, call) => {
    const items = await withJson(request, bodies, MAX_FEEDBACK_BYTES, readFeedbackRequest);
    await store.recordFeedback(items, caller, clock());
    for (const { outcome } of items) metrics.countFeedback(service.definition.id, outcome);
    call.count = items.length;
    return '';
  });

  app.get('/cds-services', async (request, response: CallResponse) => {
    response.locals.call.route = 'discovery';
    await authenticate(request, '/cds-services', response.locals.call);
    respond(response, 200, discovery);
  });
}
