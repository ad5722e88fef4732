// The EHR's half of CDS Hooks. Each call is kept for the inspector.
import type { Card } from '../../cards/cds-hooks.js';
import type { DiscoveredService } from '../../server/hooks/discovery.js';
import { ask, bearing, send, type Token } from './requests.js';

export interface Exchange {
  readonly title: string;
  readonly method: 'GET' | 'POST';
  readonly path: string;
  readonly request: unknown;
  readonly status: number;
  readonly response: unknown;
}

export class CdsClient {
  constructor(private readonly keep: (exchange: Exchange) => void) {}

  async discover(): Promise<DiscoveredService[]> {
    return (await this.call<{ services: DiscoveredService[] }>('Discovery', '/cds-services')).services;
  }

  async cards({ id, hook, prefetch }: DiscoveredService, userId: string, token: Token): Promise<Card[]> {
    const filled = Object.entries(prefetch).map(async ([key, template]) => {
      const query = template.replaceAll('{{context.patientId}}', token.patient);
      // A key that cannot be filled is left out, and the service then asks for it itself.
      return [key, await ask('GET', `/fhir/${query}`, undefined, bearing(token)).catch(() => undefined)] as const;
    });
    const request = {
      hook,
      hookInstance: crypto.randomUUID(),
      fhirServer: `${location.origin}/fhir`,
      fhirAuthorization: { ...token, subject: 'prognosis-cds' },
      context: { userId, patientId: token.patient },
      prefetch: Object.fromEntries(await Promise.all(filled)),
    };
    return (await this.call<{ cards: Card[] }>('Hook', `/cds-services/${id}`, request)).cards;
  }

  async feedback(serviceId: string, card: Card, outcome: 'accepted' | 'overridden', details: object): Promise<void> {
    const feedback = [{ card: card.uuid, outcome, ...details, outcomeTimestamp: new Date().toISOString() }];
    await this.call('Feedback', `/cds-services/${serviceId}/feedback`, { feedback });
  }

  private async call<Reply>(title: string, path: string, request?: object): Promise<Reply> {
    const method = request ? 'POST' : 'GET';
    const reply = await send(method, path, request);
    const response: unknown = await reply.json().catch(() => undefined);
    this.keep({ title, method, path, request, status: reply.status, response });
    if (!reply.ok) throw new Error(`${method} ${path} answered ${reply.status}.`);
    return response as Reply;
  }
}
