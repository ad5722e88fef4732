// Whatever the app files must come back through the prefetch templates and the card's reader.
import type { FhirResource } from 'fhir/r4.js';
import { describe, expect, test } from 'vitest';
import { reconcile } from '../../src/app/superseded.js';
import { INPUT_IDS, type InputId } from '../../src/chart/catalogue.js';
import { readChart } from '../../src/chart/read-chart.js';
import { HOUR, MINUTE } from '../../src/common/calendar.js';
import { SyntheticRecord } from '../../src/demo/patients/record.js';
import { fillPrefetch } from '../../src/demo/prefetch.js';
import { gatherChart } from '../../src/fhir/gather.js';
import { prefetchOf, queriesFor } from '../../src/fhir/queries.js';
import { loadSite } from '../../src/site/load.js';
import { NOW } from '../support/resources.js';
import { draft, entriesAt, everyEntry, type Given } from './drafts.js';

const { rules } = await loadSite({ timeZone: 'Pacific/Auckland' });
const queries = queriesFor(INPUT_IDS, rules.terminology);
const patient = new SyntheticRecord('p1', NOW, { name: 'P', age: 40, gender: 'female' }).condition('covid-19', 5);
const filed = (given: Given, at = NOW) => draft(given, rules, 'p1', at);

async function read(more: readonly FhirResource[]) {
  const resources = [...patient.resources, ...more.map((resource, index) => ({ ...resource, id: `filed-${index}` }))];
  const prefetch = fillPrefetch(prefetchOf(queries), 'p1', resources);
  const outcome = readChart(await gatherChart({ patientId: 'p1', queries, clock: NOW, prefetch }, rules), NOW, rules);
  return outcome.status === 'eligible' ? outcome : expect.unreachable(outcome.reason);
}

const fileable = everyEntry(rules).filter(([id, given]) => filed({ [id]: given }).ids.length > 0);

test('every bedside answer and vital sign that the chart can hold has a form', () => {
  const bedside: InputId[] = [
    'spo2',
    'respiratory-rate',
    'systolic',
    'pulse',
    'temperature',
    'gcs',
    'oxygen-flow',
    'fio2',
  ];
  expect(fileable.map(([id]) => id)).toEqual(expect.arrayContaining(bedside));
  for (const id of ['on-oxygen', 'confusion', 'dyspnoea'])
    expect(fileable.filter(([other]) => other === id).map(([, given]) => given)).toEqual([false, true]);
});

test.each(fileable)('%s of %o is read back as it was entered', async (id, given) => {
  const { entered, resources } = filed({ [id]: given });
  const { basis, value } = (await read(resources)).readings[id];
  expect({ basis, low: value?.low, high: value?.high }).toEqual({
    basis: 'recorded',
    low: entered[id]?.low,
    high: entered[id]?.high,
  });
});

test('a typed limit and a "less than" are read back', async () => {
  const { resources } = filed({
    'd-dimer': { text: '0.9', unit: 'mg/L FEU', limit: '0.6' },
    crp: { text: '<5', unit: 'mg/L' },
  });
  const { readings } = await read(resources);
  expect(readings['d-dimer'].value).toMatchObject({ low: 900, limits: { upper: { low: 600, high: 600 } } });
  expect(readings.crp.value).toMatchObject({ low: 0, high: expect.closeTo(5) as unknown });
});

test('an FiO2 that is typed as a fraction is filed as a percentage', () => {
  expect(filed({ fio2: { text: '0.35', unit: '%' } }).resources).toMatchObject([
    { valueQuantity: { value: 35, code: '%' } },
  ]);
});

test('a blood pressure is one panel, and a diastolic pressure alone is not filed', () => {
  const [systolic, diastolic] = [
    { text: '120', unit: 'mmHg' },
    { text: '80', unit: 'mmHg' },
  ];
  expect(filed({ systolic, diastolic }).resources).toMatchObject([
    {
      code: { coding: [{ code: '85354-9' }] },
      component: [{ valueQuantity: { value: 120 } }, { valueQuantity: { value: 80 } }],
    },
  ]);
  expect(filed({ diastolic }).resources).toEqual([]);
});

test('confusion beside a GCS of 15 reaches the card as confusion', async () => {
  const { resources } = filed({ gcs: { text: '15', unit: '' }, confusion: true });
  expect((await read(resources)).readings.confusion.value).toMatchObject({ low: 1 });
});

test('a later entry in the chart wins over one that was filed', async () => {
  const resources = [
    filed({ 'on-oxygen': false, dyspnoea: false }, NOW - HOUR),
    filed({ 'on-oxygen': true, dyspnoea: true }),
  ];
  const { readings } = await read(resources.flatMap((each) => each.resources));
  expect([readings['on-oxygen'].value?.low, readings.dyspnoea.value?.low]).toEqual([1, 1]);
});

describe('an entry and a later value of another input', () => {
  const flow = (text: string): Given => ({ 'oxygen-flow': { text, unit: 'L/min' } });
  const gcs = (text: string): Given => ({ gcs: { text, unit: '' } });
  test.each<[string, Given, Given, boolean]>([
    ['air gives way to a flow', { 'on-oxygen': false }, flow('6'), true],
    ['a flow gives way to air', flow('2'), { 'on-oxygen': false }, true],
    ['a flow gives way to an FiO2', flow('2'), { fio2: { text: '60', unit: '%' } }, true],
    ['a flow gives way to a reservoir mask', flow('2'), { 'reservoir-mask': true }, true],
    ['a flow stands beside a bare "on oxygen"', flow('15'), { 'on-oxygen': true }, false],
    ['alert gives way to a GCS of 9', { confusion: false }, gcs('9'), true],
    ['a GCS of 15 gives way to confusion', gcs('15'), { confusion: true }, true],
    ['a GCS of 8 stands beside confusion', gcs('8'), { confusion: true }, false],
  ])('%s', async (_, mine, later, givesWay) => {
    const entries = entriesAt(NOW - 10 * MINUTE, mine);
    const result = reconcile(entries, await read([]), await read(filed(later).resources), rules);
    expect(result).toEqual(givesWay ? { standing: {}, superseded: entries } : { standing: entries, superseded: {} });
  });
});
