import { readFileSync } from 'node:fs';
import type { Bundle, Observation } from 'fhir/r4.js';
import { expect, test } from 'vitest';
import { inputsOf } from '../../src/chart/situation.js';
import { contributions } from '../../src/scores/evaluate.js';
import { chartOf, resultOf, scoreNamed } from '../support/chart.js';
import { dataPath } from '../support/outside-data.js';
import { covid, patient } from '../support/resources.js';

const SUB_SCORES = {
  'respiratory rate': '1104301000000104',
  SpO2: '1104311000000102',
  'air or oxygen': '1104331000000105',
  'systolic pressure': '1104341000000101',
  pulse: '1104351000000103',
  confusion: '1104361000000100',
  temperature: '1104371000000107',
};

// The example gives 1 point to 37.5 °C, which the College's chart scores 0 (36.1 to 38.0). So it states 6 where 5 is right.
test('the UK Core NEWS2 bundle gives its own sub-scores and total, but for its slip on temperature', () => {
  const text = readFileSync(dataPath('fhir/uk-core/UKCore-Bundle-NEWS2Observations-Example.json'), 'utf8');
  const { entry = [] } = JSON.parse(text.replace(/Patient\/[\w-]+/g, 'Patient/p1')) as Bundle<Observation>;
  const resources = entry.map(({ resource }) => resource);
  const total = resources.find((resource) => resource?.code.coding?.[0]?.code === '1104051000000101');
  const stated = Object.fromEntries(
    Object.entries(SUB_SCORES).map(([label, code]) => [
      label,
      total?.component?.find((part) => part.code.coding?.[0]?.code === code)?.valueQuantity?.value,
    ]),
  );
  const chart = chartOf(
    [patient(), covid(0, { onsetDateTime: '2018-10-04' }), ...resources],
    Date.parse('2018-10-04T15:00:00Z'),
  );
  const ours = Object.fromEntries(
    contributions(scoreNamed('news2'), inputsOf(chart)).map(({ term, high }) => [term.label, high]),
  );

  expect([total?.valueQuantity?.value, stated.temperature, chart.readings.temperature.value?.low]).toEqual([
    6, 1, 37.5,
  ]);
  expect(ours).toEqual({ ...stated, temperature: 0 });
  expect(resultOf('news2', chart)).toMatchObject({ status: 'complete', low: 5, band: 'medium' });
});
