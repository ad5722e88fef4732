// Observations that answer in words, flags or booleans, and the small rules beside them.
import { expect, test } from 'vitest';
import type { InputId } from '../../src/chart/catalogue.js';
import { chartWith, outcomeOf, read } from '../support/chart.js';
import {
  ago,
  answer,
  coded,
  condition,
  covid,
  DAYS,
  finding,
  observation,
  order,
  patient,
  quantity,
} from '../support/resources.js';

const absent = (code: string) => ({
  dataAbsentReason: coded(`http://terminology.hl7.org/CodeSystem/data-absent-reason|${code}`),
});
const flagged = (code: string) => ({
  interpretation: [coded(`http://terminology.hl7.org/CodeSystem/v3-ObservationInterpretation|${code}`)],
});
const [POSITIVE, NEGATIVE] = ['260373001', '260415000'];
const ON_AIR = observation('3151-8', 0, 'L/min', 3);
const ALERT = answer('67775-7', 'LA9340-6', 3);

// prettier-ignore
test.each<[string, unknown[], boolean]>([
  ['"detected" as the code, with no value', [finding('1240581000000104')], true],
  ['the same, not performed', [finding('1240581000000104', 1, absent('not-performed'))], false],
  ['the same, with a negative value', [answer('1240581000000104', NEGATIVE)], false],
  ['"detected" as the value of an unknown test', [answer('http://example.org|T1', '1240581000000104')], true],
  ['a test with only a positive flag', [finding('94500-6', 1, flagged('POS'))], true],
  ['a test with no value and no flag', [finding('94500-6')], false],
  ['a test whose value names the virus', [answer('94500-6', '840533007')], true],
  ['a panel that names the virus', [answer('95423-0', '840533007')], true],
  ['a panel that is only positive', [answer('95423-0', POSITIVE)], false],
  ['a panel that names it as not detected', [finding('95423-0', 1, { valueCodeableConcept: coded('840533007', NEGATIVE) })], false],
  ['a positive test that was amended to negative', [answer('94500-6', POSITIVE), answer('94500-6', NEGATIVE, 1, { status: 'amended' })], false],
  ['a positive test of unknown status', [answer('94500-6', POSITIVE, 1, { status: 'unknown' })], false],
])('COVID-19 from %s', (_name, resources, isEligible) => {
  expect(outcomeOf([patient(), ...resources]).status === 'eligible').toBe(isEligible);
});

// prettier-ignore
test.each<[InputId, string, unknown[], unknown]>([
  ['dyspnoea', 'stated with no value', [finding('267036007')], 1],
  ['dyspnoea', 'denied', [finding('267036007', 1, { valueBoolean: false })], 0],
  ['dyspnoea', 'not asked', [finding('267036007', 1, absent('not-asked'))], undefined],
  ['dyspnoea', 'of unknown status', [finding('267036007', 1, { status: 'unknown' })], undefined],
  ['pregnancy', 'stated', [finding('77386006', 1, { valueBoolean: true })], 1],
  ['pregnancy', 'denied', [finding('77386006', 1, { valueBoolean: false })], 0],
  ['on-oxygen', '"yes" in the flow row', [finding('3151-8', 1, { valueBoolean: true })], 1],
  ['on-oxygen', '"room air" in the flow row', [answer('3151-8', '722742002')], 0],
  ['on-oxygen', '"room air" in the FiO2 row', [answer('3150-0', '722742002')], 0],
  ['on-oxygen', 'a flow of 0 as the value of "on oxygen"', [observation('371825009', 0, 'L/min')], 0],
  ['on-oxygen', 'a flow of 2 likewise', [observation('371825009', 2, 'L/min')], 1],
  ['on-oxygen', 'a device row that was not filled in', [ON_AIR, finding('107117-4', 1, absent('not-asked'))], 0],
  ['on-oxygen', 'a flow row that was not filled in', [ON_AIR, finding('3151-8', 1, absent('not-performed'))], 0],
  ['on-oxygen', 'a device that cannot be read', [ON_AIR, answer('107117-4', 'http://example.org|X')], undefined],
  ['on-oxygen', 'an SpO2 "on air" with no value', [finding('59410-1')], undefined],
  ['confusion', 'a later ACVPU that cannot be read', [ALERT, answer('67775-7', 'http://example.org|X')], undefined],
  ['confusion', 'a later ACVPU that was not done', [ALERT, finding('67775-7', 1, absent('not-performed'))], 0],
  ['confusion', 'an unread answer to another question', [ALERT, answer('72166-2', 'http://example.org|X')], 0],
  ['spo2-target-88-92', 'a NEWS2 scale 2 sub-score', [observation('1104321000000108', 0, '{score}')], 1],
  ['spo2-target-88-92', 'one that was not done', [finding('1104321000000108', 1, absent('not-applicable'))], 0],
  ['spo2-target-88-92', 'the same range on a pulse', [observation('8867-4', 90, '/min', 1, { referenceRange: [{ low: quantity(88, '/min'), high: quantity(92, '/min') }] })], 0],
  ['pao2', 'coded as a pO2 too', [observation(['11556-8', '2703-7'], 60, 'mm[Hg]')], 60],
  ['lymphocytes', 'coded as a count and a percentage', [observation(['731-0', '736-9'], 1.2, '10*9/L')], 1.2],
  ['treatment-limit', 'an order', [order('304253006')], 1],
  ['treatment-limit', 'a draft order', [order('304253006', 1, { status: 'draft' })], 0],
  ['treatment-limit', 'a Flag', [{ ...finding('304253006'), resourceType: 'Flag', status: 'active' }], 1],
  ['treatment-limit', 'an inactive Flag', [{ ...finding('304253006'), resourceType: 'Flag', status: 'inactive' }], 0],
  ['treatment-limit', 'an order that a later Consent lifts', [order('304253006', 9), { ...finding('304252001'), resourceType: 'Consent', status: 'active', dateTime: ago(2) }], 0],
  ['severe-kidney-disease', 'a creatinine of 4 in the year before', [observation('2160-0', 4, 'mg/dL', 0, { effectiveDateTime: '2023' })], 1],
])('%s from %s', (id, _name, resources, expected) => expect(read(id, ...resources)).toEqual(expected));

test.each<[string, unknown, number]>([
  ['no code', finding('8867-4', 1, { code: undefined }), 1],
  ['a component that is no list', finding('85354-9', 1, { component: {} }), 1],
  ['a component that is no object', finding('85354-9', 1, { component: ['120'] }), 1],
  ['no status', observation('8867-4', 70, '/min', 1, { status: undefined }), 1],
  ['a status that we do not know', observation('8867-4', 70, '/min', 1, { status: 'unknown' }), 0],
  ['an order whose code is damaged', order('1988-5', 1, { code: 'CRP' }), 1],
  ['an order that is over', order('1988-5', 1, { status: 'completed' }), 0],
])('a resource with %s is malformed or not', (_name, resource, malformed) => {
  expect(chartWith([resource]).skipped?.malformed).toBe(malformed);
});

test.each([
  ['1970-01-01T00:00:00Z', true],
  ['9999-12-31', true],
  ['1900-01-01', true],
  ['1975-05-05', true],
  ['2024-06-14', false],
])('a death on %s, of a patient born in 1979, is a placeholder or not', (deceasedDateTime, isPlaceholder) => {
  expect(outcomeOf([patient(45, { deceasedDateTime }), covid()]).status === 'eligible').toBe(isPlaceholder);
});

test('a correction replaces its own original, and no other result of that time', () => {
  const corrected = observation('2951-2', 140, 'mmol/L', 1, { status: 'corrected' });
  const others = [
    observation('2951-2', 118, 'mmol/L'),
    observation('2823-3', 7, 'mmol/L'),
    condition('I63.9', 900 * DAYS),
  ];
  expect(
    (['sodium', 'potassium', 'cardiovascular-disease'] as const).map((id) => read(id, corrected, ...others)),
  ).toEqual([140, 7, 1]);
});
