// One hook call from its body to its answer: assess, decide whether to speak, record, and only then reply.
import { cardOf } from '../cards/card.js';
import { isWorse } from '../cards/severity.js';
import { allowedBase } from '../fhir/base-url.js';
import type { FhirServer } from '../fhir/gather.js';
import { allFhirServers, type Config } from '../site/config.js';
import type { Service, Site } from '../site/site.js';
import type { Audience, Caller } from '../store/cards.js';
import type { Store } from '../store/store.js';
import { assessHookCall } from './answer-hook.js';
import { chartBehind, versionsOf } from './audit-trail.js';
import type { Call } from './call.js';
import { settingsByIssuer } from './client-settings.js';
import { encounterIdOf, type HookRequest, readHookRequest } from './hook-request.js';
import type { Metrics } from './metrics.js';

export interface ServiceParts {
  readonly config: Config;
  readonly site: Site;
  readonly store: Store;
  readonly metrics: Metrics;
  readonly clock: () => number;
}

/** Resolves to the JSON text of the answer. */
export type BodyHandler = (body: unknown, service: Service, caller: Caller, call: Call) => Promise<string>;

const NO_CARDS = '{"cards":[]}';

export async function createHookHandler({ config, site, store, metrics, clock }: ServiceParts): Promise<BodyHandler> {
  const settingsFor = settingsByIssuer(config, site);
  const versions = versionsOf(site);
  const { deadlineMs = 2000, maxPages } = config.fhir ?? {};
  // The client and its HTTP stack take a while to load, and a prefetch-only site never needs them.
  const fhir = allFhirServers(config).length > 0 ? await import('../fhir/client.js') : undefined;

  function serverFor(request: HookRequest, allowed: readonly string[], call: Call): FhirServer | undefined {
    const base = request.fhirServer ? allowedBase(request.fhirServer, allowed) : undefined;
    if (!base) return undefined;
    const token = request.fhirAuthorization?.access_token ?? undefined;
    const onFailure = (failure: string): void => {
      metrics.countFhirFailure(failure);
      (call.fhirFailures ??= []).push(failure);
    };
    return fhir?.connect({ base, token, deadlineMs, maxPages, onFailure });
  }

  return async (body, service, caller, call) => {
    const request = readHookRequest(body, service.definition.hooks);
    const { cardOptions, fhirServers, silent } = settingsFor(caller.client);
    const now = clock();
    const server = serverFor(request, fhirServers, call);
    const assessment = await assessHookCall({ request, service, rules: site.rules, now, server });
    if (!assessment) return NO_CARDS;

    const { patientId, userId } = request.context;
    const encounterId = encounterIdOf(request);
    const { card, severity } = cardOf(assessment, { patientId, encounterId, now }, cardOptions);
    const audience: Audience = {
      client: caller.client,
      tenant: caller.tenant,
      service: service.definition.id,
      fhirServer: request.fhirServer ?? undefined,
      userId: userId ?? undefined,
      patientId,
    };
    const dismissed = silent ? [] : await store.dismissedSeverities(audience, now);
    const delivery = silent ? 'silent' : dismissed.every((earlier) => isWorse(severity, earlier)) ? 'shown' : 'quiet';

    const cardJson = JSON.stringify(card);
    await store.recordCard({
      audience,
      time: now,
      requestId: call.requestId,
      hookInstance: request.hookInstance,
      encounterId,
      uuid: card.uuid,
      delivery,
      severity,
      cardJson,
      chart: chartBehind(assessment),
      versions,
    });
    metrics.countCard(assessment, delivery);
    call.indicator = card.indicator;
    call.delivery = delivery;
    return delivery === 'shown' ? `{"cards":[${cardJson}]}` : NO_CARDS;
  };
}
