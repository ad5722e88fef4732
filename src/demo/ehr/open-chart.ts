// One open chart: what it holds, and what the user can do in it. Each act ends by calling the hook again.
import type { FhirResource } from 'fhir/r4.js';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Card, Suggestion } from '../../cards/cds-hooks.js';
import type { DiscoveredService } from '../../server/hooks/discovery.js';
import type { Coding } from '../../verdict/service-definition.js';
import { CdsClient, type Exchange } from './cds-client.js';
import { ask, bearing, type CardHistory, searchChart, tokenFor } from './requests.js';

/** What one service said when it was last called. */
export interface Advice {
  readonly serviceId: string;
  readonly cards: readonly Card[];
  readonly history: CardHistory;
  /** Its card before the call, if that said something else. */
  readonly earlier: Card | undefined;
}

const SERVICE_KEY = 'demo-ehr.service';

/** The topic code changes with the patient's state, so a tick does not outlast what it was for. */
export const tickOf = ({ source }: Card, { label }: Suggestion): string => `${source.topic.code} ${label}`;

const messageOf = (cause: unknown): string => (cause instanceof Error ? cause.message : String(cause));

async function readRecord(patientId: string) {
  const token = await tokenFor(patientId);
  const [encounters, conditions, procedures, observations, orders, assessments] = await Promise.all([
    searchChart('Encounter', token),
    searchChart('Condition', token),
    searchChart('Procedure', token),
    searchChart('Observation', token),
    searchChart('ServiceRequest', token),
    searchChart('RiskAssessment', token),
  ]);
  return { encounters, conditions, procedures, observations, orders, assessments };
}

/** Each kind newest first. */
export type ChartRecord = Awaited<ReturnType<typeof readRecord>>;

export function useOpenChart(patientId: string, userId: string) {
  const [record, setRecord] = useState<ChartRecord>();
  const [services, setServices] = useState<readonly DiscoveredService[]>([]);
  const [chosen, setChosen] = useState(sessionStorage.getItem(SERVICE_KEY));
  const [advice, setAdvice] = useState<Advice | { failure: string }>();
  const [exchanges, setExchanges] = useState<readonly Exchange[]>([]);
  const [error, setError] = useState<string>();
  const [isBusy, setBusy] = useState(false);
  const client = useMemo(() => new CdsClient((exchange) => setExchanges((kept) => [...kept, exchange])), []);
  const queue = useRef(Promise.resolve());
  const discovered = useRef<DiscoveredService[]>(undefined);
  const historyPath = (serviceId: string): string => `/demo/patients/${patientId}/cards/${serviceId}`;

  async function callHook(): Promise<void> {
    const offered = (discovered.current ??= await client.discover());
    setServices(offered);
    const service = offered.find(({ id }) => id === sessionStorage.getItem(SERVICE_KEY)) ?? offered[0];
    if (!service) throw new Error('Discovery lists no service.');
    const [cards, history] = await Promise.all([
      client.cards(service, userId, await tokenFor(patientId)),
      ask<CardHistory>('GET', historyPath(service.id)),
    ]);
    setAdvice((last) => {
      const [before] = last && 'cards' in last && last.serviceId === service.id ? last.cards : [];
      const earlier = before?.summary === cards[0]?.summary ? undefined : before;
      return { serviceId: service.id, cards, history, earlier };
    });
  }

  /** The record does not wait for the service, and outlives its failure. */
  async function load(): Promise<void> {
    await Promise.all([
      readRecord(patientId).then(setRecord, (cause: unknown) =>
        setError(`The chart was not read: ${messageOf(cause)}`),
      ),
      callHook().catch((cause: unknown) => setAdvice({ failure: messageOf(cause) })),
    ]);
  }

  /** One at a time, so that a slow answer cannot overwrite a newer one. A failure leaves the screen as it was. */
  function act(failure = '', action?: () => Promise<unknown>): Promise<void> {
    setBusy(true);
    setError(undefined);
    const turn: Promise<void> = queue.current
      .then(action)
      .then(load, (cause: unknown) => setError(`${failure}: ${messageOf(cause)}`))
      .then(() => setBusy(queue.current !== turn));
    return (queue.current = turn);
  }
  useEffect(() => void act(), []);

  /** Conditional, so that trying again after a lost reply files nothing twice. */
  async function create(resource: FhirResource, uuid: string): Promise<void> {
    const identifier = { system: 'urn:ietf:rfc:3986', value: `urn:uuid:${uuid}` };
    const headers = { ...bearing(await tokenFor(patientId)), 'If-None-Exist': `identifier=${identifier.value}` };
    await ask('POST', `/fhir/${resource.resourceType}`, { ...resource, identifier: [identifier] }, headers);
  }

  return {
    record,
    services,
    chosen,
    advice,
    exchanges,
    error,
    isBusy,
    reload: () => void act(),
    choose: (serviceId: string): void => {
      sessionStorage.setItem(SERVICE_KEY, serviceId);
      setChosen(serviceId);
      setAdvice(undefined);
      void act();
    },
    accept: ({ serviceId, history }: Advice, card: Card, suggestion: Suggestion): void => {
      const { uuid, label, actions } = suggestion;
      const [{ resource }] = actions;
      const signed = { status: 'active', intent: 'order', authoredOn: new Date().toISOString() } as const;
      void act(`“${label}” failed, and can be tried again`, async () => {
        await create(resource.resourceType === 'ServiceRequest' ? { ...resource, ...signed } : resource, uuid);
        const accepted = [...history.accepted, tickOf(card, suggestion)];
        await ask('POST', historyPath(serviceId), { ...history, accepted });
        await client
          .feedback(serviceId, card, 'accepted', { acceptedSuggestions: [{ id: uuid }] })
          .catch((cause: unknown) => setError(`It is in the chart, but the service was not told: ${messageOf(cause)}`));
      });
    },
    dismiss: ({ serviceId, history }: Advice, card: Card, reason: Coding | undefined): void =>
      void act('The card was not dismissed', async () => {
        await client.feedback(serviceId, card, 'overridden', reason ? { overrideReason: { reason } } : {});
        const dismissal = { summary: card.summary, reason: reason?.display, time: Date.now() };
        await ask('POST', historyPath(serviceId), { ...history, dismissal });
      }),
    deliver: (orderId: string): Promise<void> =>
      act('The result did not arrive', () => ask('POST', `/demo/orders/${orderId}/result`)),
    chart: (observations: readonly FhirResource[]): Promise<void> =>
      act('The observations were not all charted', () =>
        Promise.all(observations.map((observation) => create(observation, crypto.randomUUID()))),
      ),
  };
}

export type OpenChart = ReturnType<typeof useOpenChart>;
