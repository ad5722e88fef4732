// One open chart: what it holds, and what the user can do in it. Each act ends by calling the hook again.
import type { Observation, RiskAssessment, ServiceRequest } from 'fhir/r4.js';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Coding } from '../../verdict/service-definition.js';
import type { Card, Suggestion } from '../../cards/cds-hooks.js';
import type { DiscoveredService } from '../../server/hooks/discovery.js';
import { CdsClient, type Exchange } from './cds-client.js';
import { ask, searchChart, tokenFor } from './requests.js';

export interface ChartContents {
  readonly services: readonly DiscoveredService[];
  readonly service: DiscoveredService;
  readonly cards: readonly Card[];
  readonly observations: readonly Observation[];
  readonly orders: readonly ServiceRequest[];
  readonly assessments: readonly RiskAssessment[];
}

export function useOpenChart(patientId: string, userId: string) {
  const [contents, setContents] = useState<ChartContents>();
  const [exchanges, setExchanges] = useState<readonly Exchange[]>([]);
  const [accepted, setAccepted] = useState<readonly string[]>([]);
  /** The card as it was before a result arrived. */
  const [earlier, setEarlier] = useState<Card>();
  const [isDismissed, setDismissed] = useState(false);
  const [error, setError] = useState<string>();
  const client = useMemo(() => new CdsClient((exchange) => setExchanges((kept) => [...kept, exchange])), []);
  const queue = useRef(Promise.resolve());

  async function load(serviceId = contents?.service.id): Promise<void> {
    const [token, services] = await Promise.all([tokenFor(patientId), contents?.services ?? client.discover()]);
    const service = services.find(({ id }) => id === serviceId) ?? services[0];
    if (!service) throw new Error('Discovery lists no service.');
    const [cards, observations, orders, assessments] = await Promise.all([
      client.cards(service, userId, token),
      searchChart('Observation', token, '&_sort=-date'),
      searchChart('ServiceRequest', token),
      searchChart('RiskAssessment', token, '&_sort=-date'),
    ]);
    setContents({ services, service, cards, observations, orders, assessments });
  }

  /** One at a time, so that a slow answer cannot overwrite a newer one. */
  function act(action?: () => Promise<void>, serviceId?: string): void {
    setError(undefined);
    setEarlier(undefined);
    queue.current = queue.current
      .then(action)
      .then(() => load(serviceId))
      .catch((cause: unknown) => setError(cause instanceof Error ? cause.message : String(cause)));
  }
  useEffect(() => act(), []);

  const serviceId = contents?.service.id ?? '';
  return {
    contents,
    exchanges,
    accepted,
    earlier,
    isDismissed,
    error,
    reload: (id?: string) => act(undefined, id),
    accept: (card: Card, { uuid, label, actions: [{ resource }] }: Suggestion): void => {
      setAccepted([...accepted, label]);
      act(async () => {
        const signed = resource.resourceType === 'ServiceRequest' && {
          status: 'active',
          intent: 'order',
          authoredOn: new Date().toISOString(),
        };
        await ask('POST', `/fhir/${resource.resourceType}`, { ...resource, ...signed }, await tokenFor(patientId));
        await client.feedback(serviceId, card, 'accepted', { acceptedSuggestions: [{ id: uuid }] });
      });
    },
    dismiss: (card: Card, reason: Coding | undefined): void => {
      setDismissed(true);
      act(() => client.feedback(serviceId, card, 'overridden', reason ? { overrideReason: { reason } } : {}));
    },
    deliver: (orderId: string): void => {
      act(() => ask('POST', `/demo/orders/${orderId}/result`));
      setEarlier(contents?.cards[0]);
    },
  };
}
