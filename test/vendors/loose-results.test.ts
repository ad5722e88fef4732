// Results as the sandboxes of smaller vendors, athenahealth and NextGen among them, write them.
import { expect, it } from 'vitest';
import { chartWith, outcomeOf, read } from '../support/chart.js';
import { condition, finding, LOINC, observation, patient, verification } from '../support/resources.js';

const BUN = '3094-0';
const twenty = { valueQuantity: { value: 20, unit: 'mg/dL' } };

it.each([
  ['a unit and no UCUM code', twenty],
  ['the number in a string', { valueString: '20 mg/dL' }],
  ['a date and no time', { ...twenty, effectiveDateTime: '2024-06-15' }],
  ['a time of midnight', { ...twenty, effectiveDateTime: '2024-06-15T00:00:00Z' }],
])('reads a result with %s', (_, fields) => {
  expect(read('urea', finding(BUN, 1, fields))).toBeCloseTo(7.14, 2);
});

it.each([
  ['a local code that claims to be LOINC', { code: { coding: [{ system: LOINC, code: '23020', display: 'BUN' }] } }],
  ['text in place of a code', { code: { text: 'Urea nitrogen' } }],
  ['the status entered-in-error', { status: 'entered-in-error' }],
  ['the status cancelled', { status: 'cancelled' }],
  ['the status unknown', { status: 'unknown' }],
])('does not read a result with %s', (_, fields) => {
  expect(read('urea', finding(BUN, 1, { ...twenty, ...fields }))).toBeUndefined();
});

it.each([
  ['no unit', { valueQuantity: { value: 20 } }],
  ['no unit', { valueString: '20' }],
  ['no usable date', { ...twenty, effectiveDateTime: undefined }],
])('reports a result with %s', (problem, fields) => {
  expect(chartWith([finding(BUN, 1, fields)]).readings.urea).toMatchObject({ basis: 'unknown', unusable: { problem } });
});

it('takes the upper limit from a reference range in text', () => {
  const { value } = chartWith([observation(BUN, 20, 'mg/dL', 1, { referenceRange: [{ text: '8-27' }] })]).readings.urea;
  expect(value?.limits?.upper.high).toBeCloseTo(27 * 0.357, 2);
});

it.each([
  ['NOT DETECTED', 'ineligible'],
  ['DETECTED', 'eligible'],
])('takes a test result of "%s" as it is meant', (valueString, status) => {
  expect(outcomeOf([patient(), finding('94500-6', 1, { valueString })]).status).toBe(status);
});

it.each<readonly [string, object, string]>([
  ['no clinical status', { clinicalStatus: undefined }, 'eligible'],
  ...['entered-in-error', 'refuted', 'unconfirmed', 'provisional', 'differential'].map(
    (code) => [code, verification(code), 'ineligible'] as const,
  ),
])('judges a COVID-19 diagnosis with %s', (_, fields, status) => {
  expect(outcomeOf([patient(), condition('U07.1', 5, fields)]).status).toBe(status);
});
