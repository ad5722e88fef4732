// How much a card leaves in the database, and what it must not leave.
import { hash, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { FhirResource } from 'fhir/r4.js';
import { expect, it } from 'vitest';
import { examplePatients } from '../../src/demo/patients/index.js';
import { CARD_DICTIONARY } from '../../src/store/card-dictionary.js';
import { storedEntries } from '../store/records.js';
import { scratchFolder } from '../support/cli.js';
import { condition, DAYS, NOW, observation, wellChart } from '../support/resources.js';
import { COMBINED, TestService } from '../support/service.js';

/** The bytes that these calls add to a SQLite file, and all that it then holds, as text. */
async function stored(charts: readonly (readonly [id: string, resources: readonly FhirResource[]])[]) {
  const database = join(scratchFolder(), 'store.sqlite');
  await (await new TestService().start({ database })).running.close();
  const empty = statSync(database).size;
  const service = await new TestService().start({ database });
  for (const [id, resources] of charts) await service.post(service.request(resources, COMBINED, id));
  await service.running.close();
  const entries = await storedEntries(database);
  return { bytes: statSync(database).size - empty, cards: entries.length, text: JSON.stringify(entries) };
}

it('is compressed with the dictionary that stored cards need', () => {
  expect(hash('sha256', CARD_DICTIONARY)).toBe('2299165ebd19c9d19795a3c8d864b900232cb48e91b4ffd173a20f1728a79926');
});

it('takes under 4 kB a card, indexes included, with ids that do not compress', async () => {
  const withUuid = (resource: FhirResource) =>
    resource.resourceType === 'Observation' ? { ...resource, id: randomUUID() } : resource;
  const examples = examplePatients(NOW).map(({ id, resources }) => [id, resources.map(withUuid)] as const);
  const { bytes, cards } = await stored([...examples, ...examples, ...examples]);
  expect(cards).toBeGreaterThan(30);
  expect(bytes / cards).toBeLessThan(4000);
});

it('keeps no free text from a result or its unit', async () => {
  const { text, cards } = await stored([
    [
      'p1',
      [
        ...wellChart({ crp: null }),
        observation('1988-5', 0, '', 1, { valueQuantity: undefined, valueString: '12 phoned to Synthetic' }),
        observation('2951-2', 131, 'Synthetic', 1),
        observation('2823-3', 0, '', 1, { valueQuantity: undefined, valueString: 'Synthetic was told' }),
      ],
    ],
  ]);
  expect([cards, text.includes('unknown unit'), text.includes('Synthetic')]).toEqual([1, true, false]);
});

it('keeps ten sources of an input and counts the rest, however long their ids and units', async () => {
  const long = 'x'.repeat(100_000);
  const problems = Array.from({ length: 1000 }, (_, n) => condition('I50.9', 900 * DAYS, { id: `problem-${n}` }));
  const component = Array.from({ length: 500 }, () => ({
    code: { coding: [{ system: 'http://loinc.org', code: '1988-5' }] },
    valueQuantity: { value: 12, unit: 'mg/L' },
  }));
  const chart = [...wellChart({ crp: null }), ...problems, observation('1988-5', 12, long, 1, { id: long, component })];
  const { text, cards } = await stored([['p1', chart]]);
  expect([cards, text.includes('moreSources'), text.length < 20_000]).toEqual([1, true, true]);
});
