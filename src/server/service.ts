import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { type Router } from 'express';
import { cardOf } from '../cards/card.js';
import { allowedBase } from '../fhir/base-url.js';
import type { Config } from '../site/config.js';
import { loadSite } from '../site/load.js';
import type { Site } from '../site/site.js';
import { assessHookCall } from './answer-hook.js';
import { discoveryOf } from './discovery.js';
import { encounterIdOf, readHookRequest } from './hook-request.js';
import { answerError, MAX_BODY_BYTES, RequestError } from './request-error.js';

export interface ServiceOptions {
  readonly config?: Config;
  readonly host?: string;
  /** 0, the default, takes any free port. */
  readonly port?: number;
  readonly clock?: () => number;
  /** Mounted after the CDS Hooks routes. */
  readonly routers?: (site: Site) => readonly Router[];
}

export interface RunningService {
  readonly url: string;
  readonly site: Site;
  readonly close: () => Promise<void>;
}

export async function startService(options: ServiceOptions = {}): Promise<RunningService> {
  const { config = {}, host = '127.0.0.1', port = 0, clock = Date.now } = options;
  const site = await loadSite(config);
  const { fhirServers = [], fhir: { deadlineMs = 2000, maxPages } = {} } = config;
  // The client and its HTTP stack take a while to load, and a prefetch-only site never needs them.
  const client = fhirServers.length > 0 ? await import('../fhir/client.js') : undefined;
  const discovery = discoveryOf(site);
  const appUrl = config.publicUrl && `${config.publicUrl.replace(/\/$/, '')}/app/launch`;

  const app = express().disable('x-powered-by').disable('etag');
  app.get('/cds-services', (_request, response) => response.json(discovery));
  app.post(
    '/cds-services/:id',
    express.json({ type: ['json', '+json'], limit: MAX_BODY_BYTES }),
    async (http, response) => {
      const service = site.services.get(http.params.id);
      if (!service) throw new RequestError(404, 'not-found', 'There is no such service. GET /cds-services lists them.');
      const request = readHookRequest(http.body, service.definition.hooks);
      const base = request.fhirServer ? allowedBase(request.fhirServer, fhirServers) : undefined;
      const token = request.fhirAuthorization?.access_token ?? undefined;
      const server = base ? client?.connect({ base, token, deadlineMs, maxPages }) : undefined;
      const now = clock();
      const assessment = await assessHookCall({ request, service, rules: site.rules, now, server });
      const subject = { patientId: request.context.patientId, encounterId: encounterIdOf(request), now };
      response.json({ cards: assessment ? [cardOf(assessment, subject, { appUrl }).card] : [] });
    },
  );
  for (const router of options.routers?.(site) ?? []) app.use(router);
  app.use(() => {
    throw new RequestError(404, 'not-found', 'There is nothing at this address. Discovery is at /cds-services.');
  });
  app.use(answerError);

  const server = app.listen(port, host);
  await once(server, 'listening');
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    site,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
