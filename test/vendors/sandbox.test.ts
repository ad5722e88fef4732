// What the CDS Hooks Sandbox was seen to send, from discovery to feedback.
import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { fillPrefetch } from '../../src/demo/prefetch.js';
import type { DiscoveredService } from '../../src/server/hooks/discovery.js';
import { NOW } from '../support/resources.js';
import { COMBINED, useService } from '../support/service.js';
import { inpatient, INPATIENT_SCORES } from './inpatient.js';

const service = useService();
const { id: patientId, resources } = inpatient(NOW, 6);

/** It decodes each template and encodes it again, sorted, with the values of a repeated parameter joined by commas. */
function asItSearches(template: string): string {
  const [path = '', query] = template.replaceAll('{{context.patientId}}', patientId).split('?');
  const given = new URLSearchParams(query);
  const merged = [...new Set(given.keys())].sort().map((name): [string, string] => [name, given.getAll(name).join()]);
  expect(merged).toHaveLength(given.size);
  return query === undefined ? path : `${path}?${new URLSearchParams(merged).toString()}`;
}

it('gets a card, accepts a suggestion, dismisses the card, and is not shown it again', async () => {
  const root = `${service.running.url}/cds-services`;
  const { services } = (await (await fetch(root)).json()) as { services: DiscoveredService[] };
  // It keys services by URL, so one id under two hooks would collide.
  expect(new Set(services.map(({ id }) => id)).size).toBe(services.length);
  const templates = Object.entries(services.find(({ id }) => id === COMBINED)?.prefetch ?? {});
  const searches = Object.fromEntries(templates.map(([key, template]) => [key, asItSearches(template)]));
  // It names its server, but sends no token and no Encounter.
  const open = () =>
    service.post({
      hookInstance: randomUUID(),
      hook: 'patient-view',
      fhirServer: 'http://127.0.0.1:1/fhir',
      context: { patientId, userId: 'Practitioner/COREPRACTITIONER1' },
      prefetch: fillPrefetch(searches, patientId, resources),
    });

  const { card, scores } = await open();
  expect(scores).toMatchObject(INPATIENT_SCORES);
  const { system, code } = card?.overrideReasons?.[0] ?? {};
  for (const item of [
    { outcome: 'accepted', acceptedSuggestions: [{ id: card?.suggestions?.[0]?.uuid }] },
    { outcome: 'overridden', overrideReason: { reason: { code, system } } },
  ]) {
    const body = JSON.stringify({ feedback: [{ card: card?.uuid, outcomeTimestamp: new Date(NOW), ...item }] });
    const headers = { 'content-type': 'application/json' };
    expect((await fetch(`${root}/${COMBINED}/feedback`, { method: 'POST', headers, body })).status).toBe(200);
  }
  expect((await open()).body).toEqual({ cards: [] });
});
