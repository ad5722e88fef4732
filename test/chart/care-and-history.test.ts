// When an entry about support, complications or history counts, by the rules in docs/reading-a-chart.md.
import { describe, expect, test } from 'vitest';
import type { InputId } from '../../src/chart/catalogue.js';
import { chartOf, chartWith, read, valueOf } from '../support/chart.js';
import {
  ago,
  answer,
  clinical,
  coded,
  condition,
  covid,
  DAYS,
  encounter,
  finding,
  NOW,
  observation,
  order,
  patient,
  procedure,
  quantity,
  verification,
} from '../support/resources.js';
import { device, fio2, flow, spo2 } from '../support/verdict.js';

const [CANNULA, RESERVOIR, HIGH_FLOW, OXYGEN] = ['336623009', '427591007', '426854004', '57485005'];
const [INVASIVE, MASK, CPAP, EXTUBATION] = ['1258985005', '428311008', '47545007', '309812005'];
const [DIALYSIS, INTENSIVE_CARE, NO_RESUSCITATION, FOR_RESUSCITATION] = [
  '302497006',
  '305351004',
  '304253006',
  '304252001',
];
const YEARS = 900 * DAYS;
const RESOLVED = clinical('resolved');
const recordedToday = (code: string) => condition(code, undefined, { recordedDate: ago(2) });
const gcs = (total: number, hoursAgo = 1, fields?: object) => observation('9269-2', total, '{score}', hoursAgo, fields);
const target = (low: number, high: number, hoursAgo = 1) =>
  spo2(90, hoursAgo, { referenceRange: [{ low: quantity(low, '%'), high: quantity(high, '%') }] });
const UNDATED = { effectiveDateTime: undefined };

type Case = [id: InputId, name: string, resources: unknown[], expected: unknown];
const check = (...[id, , resources, expected]: Case) => expect(read(id, ...resources)).toEqual(expected);

describe('oxygen', () => {
  // prettier-ignore
  test.each<Case>([
    ['oxygen-flow', 'the higher of two at once', [flow(8), flow(2)], 8],
    ['oxygen-flow', 'one that an FiO2 of three hours later adds to', [flow(30, 4), fio2(50)], 30],
    ['oxygen-flow', 'one that an FiO2 of five hours later replaces', [flow(30, 6), fio2(50)], undefined],
    ['fio2', 'one that a flow of three hours later adds to', [fio2(50, 4), flow(30)], 50],
    ['fio2', 'one that a flow of five hours later replaces', [fio2(50, 6), flow(30)], undefined],
    ['fio2', 'one of high flow, once the flow is that of a cannula', [device(HIGH_FLOW, 2), fio2(60, 2), flow(2)], undefined],
    ['oxygen-flow', 'one whose device is charted again', [device(CANNULA, 5), flow(4, 5), device(CANNULA)], 4],
    ['oxygen-flow', 'one from before a spell on air', [flow(8, 9), flow(0, 5), device(CANNULA)], undefined],
    ['oxygen-flow', 'one that an implausible one follows', [flow(2, 3), flow(900)], undefined],
    ['reservoir-mask', 'a mask that a high flow follows', [device(RESERVOIR, 5), flow(12)], 1],
    ['reservoir-mask', 'one of two devices at once', [device(RESERVOIR), device(CANNULA)], 1],
    ['on-oxygen', 'a flow of "<1"', [finding('3151-8', 1, { valueQuantity: quantity(1, 'L/min', '<') })], undefined],
    ['on-oxygen', 'a flow beside an unreadable device', [flow(2), device('http://example.org|X')], 1],
    ['on-oxygen', 'air, and an undated flow', [flow(0), observation('3151-8', 4, 'L/min', 1, UNDATED)], undefined],
    ['on-oxygen', '"not on room air"', [finding('722742002', 1, { valueBoolean: false })], 1],
    ['on-oxygen', 'a Procedure that has ended', [procedure(OXYGEN, 40, 3)], 1],
    ['on-oxygen', 'an extubation alone', [procedure(EXTUBATION, 1, 1)], undefined],
    ['on-oxygen', 'a device left running, with air charted since', [procedure(RESERVOIR, 9), flow(0, 3)], 1],
    ['reservoir-mask', 'a device left running, with a cannula since', [procedure(RESERVOIR, 9), device(CANNULA, 3)], 0],
    ['reservoir-mask', 'a device that is running, with a cannula before', [device(CANNULA, 9), procedure(RESERVOIR, 3)], 1],
    ['spo2-target-88-92', 'a range of 88–94', [target(88, 94)], 0],
    ['spo2-target-88-92', 'a range of 90–92', [target(90, 92)], 0],
    ['spo2-target-88-92', 'one that a later target replaces', [target(88, 92, 5), target(94, 98)], 0],
    ['spo2-target-88-92', 'one of an earlier stay', [target(88, 92, 90 * DAYS)], 0],
    ['spo2-target-88-92', 'scale 2 being denied', [finding('1104321000000108', 1, { valueBoolean: false })], 0],
    ['spo2-target-88-92', 'one of yesterday evening', [target(88, 92, 20)], 1],
    ['long-term-oxygen', 'one that has ended', [condition('Z99.81', YEARS, RESOLVED)], 0],
    ['long-term-oxygen', 'an old entry, repeated today', [condition('Z99.81', YEARS), recordedToday('Z99.81')], 1],
  ])('%s from %s', check);

  test('an unreadable device is a loss beside air, and none beside a flow', () => {
    const isLoss = (litres: number) =>
      chartWith([flow(litres), device('http://example.org|X')]).readings['on-oxygen'].unusable !== undefined;
    expect([isLoss(0), isLoss(2)]).toEqual([true, false]);
  });
});

describe('ventilation and intensive care', () => {
  // prettier-ignore
  test.each<Case>([
    ['ventilation', 'a mask in use for years', [procedure(MASK, YEARS), device(MASK)], 0],
    ['ventilation', 'a mask, with CPAP in use for years', [procedure(CPAP, YEARS), device(MASK)], 0],
    ['ventilation', 'a mask, with one that ended years ago', [procedure(MASK, YEARS, YEARS - 50), device(MASK)], 1],
    ['ventilation', 'a mask begun ten days before the diagnosis', [procedure(MASK, 10 * DAYS)], 1],
    ['ventilation', 'a tube, with a mask in use for years', [procedure(MASK, YEARS), device(INVASIVE)], 1],
    ['ventilation', 'a mask, with ventilator dependence', [condition('Z99.11', YEARS), device(MASK)], 0],
    ['ventilation', 'a tube, with ventilator dependence', [condition('Z99.11', YEARS), device(INVASIVE)], 1],
    ['ventilation', 'a mask, with a dependence that has ended', [condition('Z99.11', YEARS, RESOLVED), device(MASK)], 1],
    ['ventilation', 'a mask, with sleep apnoea', [condition('G47.33', YEARS), device(MASK)], 1],
    ['ventilation', 'CPAP, with sleep apnoea first recorded today', [recordedToday('G47.33'), device(CPAP)], 1],
    ['ventilation', 'a diagnosis of it', [condition(INVASIVE, 3)], 1],
    ['ventilation', 'one of years ago', [condition(INVASIVE, YEARS, RESOLVED)], 0],
    ['ventilation', 'a device of last month', [device(INVASIVE, 30 * DAYS)], 0],
    ['ventilated-now', 'a diagnosis of it', [condition(INVASIVE, 3)], 1],
    ['ventilated-now', 'one that is resolved', [condition(INVASIVE, 3, RESOLVED)], 0],
    ['ventilated-now', 'one with only a flow charted', [condition(INVASIVE, 3), flow(10)], 1],
    ['ventilated-now', 'one with air charted', [condition(INVASIVE, 3), flow(0)], 0],
    ['ventilated-now', 'a device, and then an extubation', [device(INVASIVE, 4), finding(EXTUBATION)], 0],
    ['ventilated-now', 'a device, and then "not ventilated"', [device(INVASIVE, 4), finding(INVASIVE, 1, { valueBoolean: false })], 0],
    ['ventilated-now', 'a device of over a day ago, and a flow now', [device(MASK, 30), flow(10)], 0],
    ['invasive-ventilation', 'a tube, and then only "on oxygen"', [device(INVASIVE, 4), finding('371825009')], undefined],
    ['invasive-ventilation', 'a running Procedure that is charted again', [procedure(INVASIVE, 20), device(INVASIVE, 14)], 1],
    ['intensive-care', 'a Procedure', [procedure(INTENSIVE_CARE, 5, 2)], 1],
    ['intensive-care', 'one of last year', [procedure(INTENSIVE_CARE, YEARS, YEARS - 50)], 0],
    ['intensive-care', 'a stay of last year', [encounter('IMP', YEARS, YEARS - 50, { type: [coded(INTENSIVE_CARE)] })], 0],
    ['intensive-care', 'a stay of tomorrow', [encounter('IMP', -24, undefined, { type: [coded(INTENSIVE_CARE)] })], 0],
    ['intensive-care-now', 'a running Procedure', [procedure(INTENSIVE_CARE, 5)], 1],
    ['intensive-care-now', 'one that has ended', [procedure(INTENSIVE_CARE, 5, 2)], 0],
  ])('%s from %s', check);

  test('ventilation that came later is not seen at an earlier time', () => {
    expect(valueOf('ventilation', chartOf([patient(), covid(), device(INVASIVE)], { asOf: NOW - 3 * 3_600_000 }))).toBe(
      0,
    );
  });

  test('a stay that has since ended was under way at the time', () => {
    const stay = encounter('IMP', 5, 1, { type: [coded(INTENSIVE_CARE)] });
    expect(valueOf('intensive-care-now', chartOf([patient(), covid(), stay], { asOf: NOW - 3 * 3_600_000 }))).toBe(1);
  });
});

describe('complications and history', () => {
  // prettier-ignore
  test.each<Case>([
    ['septic-shock', 'one that began the day before the diagnosis', [condition('R65.21', 30)], 1],
    ['septic-shock', 'the same, resolved', [condition('R65.21', 30, RESOLVED)], 0],
    ['septic-shock', 'one of last year that was never closed', [condition('R65.21', YEARS)], 0],
    ['septic-shock', 'one of today that is resolved', [condition('R65.21', 3, RESOLVED)], 1],
    ['acute-dialysis', 'a first dialysis today', [procedure(DIALYSIS, 4, 2)], 1],
    ['acute-dialysis', 'one with earlier sessions', [procedure(DIALYSIS, 4, 2), procedure(DIALYSIS, 60, 56)], 0],
    ['chronic-dialysis', 'a diagnosis of it', [condition('Z99.2', YEARS)], 1],
    ['chronic-dialysis', 'one that has ended', [condition('Z99.2', YEARS, RESOLVED)], 0],
    ['chronic-dialysis', 'a session of last year', [procedure(DIALYSIS, YEARS, YEARS - 4)], 0],
    ['chronic-dialysis', 'a first session today', [procedure(DIALYSIS, 4, 2)], 0],
    ['comorbidities', 'dialysis as a Procedure', [procedure(DIALYSIS, 60, 56)], 1],
    ['comorbidities', 'an old raised creatinine', [observation('2160-0', 4, 'mg/dL', YEARS)], 0],
    ['severe-kidney-disease', 'a creatinine of 350 with no unit', [finding('2160-0', 1, { valueQuantity: { value: 350 } })], undefined],
    ['pregnancy', 'a status of last month', [answer('82810-3', '77386006', 30 * DAYS)], 1],
    ['pregnancy', 'one of last year', [answer('82810-3', '77386006', 320 * DAYS)], 0],
    ['ever-smoked', 'a diagnosis', [condition('F17.210', YEARS)], 1],
    ['palliative-care', 'a Procedure of last week', [procedure('103735009', 200, 190)], 1],
    ['palliative-care', 'one of last year', [procedure('103735009', YEARS, YEARS - 4)], 0],
    ['palliative-care', 'a diagnosis that has ended', [condition('Z51.5', YEARS, RESOLVED)], 0],
    ['treatment-limit', 'one that is denied', [finding(NO_RESUSCITATION, 1, { valueBoolean: false })], 0],
    ['treatment-limit', 'one that follows a full code', [order(FOR_RESUSCITATION, 9), order(NO_RESUSCITATION, 2)], 1],
    ['active-cancer', 'one that has relapsed', [condition('C50.9', YEARS, { ...clinical('relapse'), abatementDateTime: ago(400 * DAYS) })], 1],
    ['active-cancer', 'one that abated, in words', [condition('C50.9', YEARS, { abatementString: 'in childhood' })], 0],
    ['active-cancer', 'one that abated in a period', [condition('C50.9', YEARS, { abatementPeriod: { end: ago(400 * DAYS) } })], 0],
    ['active-cancer', 'one whose status is text', [condition('C50.9', YEARS, { clinicalStatus: { text: 'Resolved' } })], 0],
    ['active-cancer', 'one entered in error, in words', [condition('C50.9', YEARS, { verificationStatus: { text: 'Entered in error' } })], 0],
    ['cardiovascular-disease', 'an onset period of today', [condition('I63.9', undefined, { onsetPeriod: { start: ago(2) } })], 0],
    ['dependency', 'a Barthel index of 55–65', [finding('96761-2', 1, { valueRange: { low: { value: 55 }, high: { value: 65 } } })], undefined],
    ['dependency', 'a diagnosis, with a Barthel index of 90', [condition('Z74.01', YEARS), observation('96761-2', 90, '{score}')], 1],
  ])('%s from %s', check);

  test('immunosuppressive treatment counts for a year', () => {
    const treated = (days: number) => read('immunosuppression', procedure('367336001', days * DAYS, days * DAYS - 4));
    expect([treated(360), treated(370)]).toEqual([1, 0]);
  });

  test('entries that could not have been recognised are counted, unless refuted or long over', () => {
    const [inWords, local] = [{ code: { text: 'Heart trouble' } }, 'http://example.org|X'];
    const counted = (...resources: unknown[]) => {
      const { uncoded, unmapped, procedures } = chartWith(resources).unrecognised;
      return [uncoded, unmapped, procedures];
    };
    expect(counted(condition('0', YEARS, inWords), condition(local, YEARS), condition(local))).toEqual([1, 2, 0]);
    expect(
      counted(condition(local, YEARS, verification('refuted')), condition(local, -24), condition('L70.0', YEARS)),
    ).toEqual([0, 0, 0]);
    expect(counted(procedure('0', 3, undefined, inWords), procedure(local, 40, 30), procedure(local, 90, 80))).toEqual([
      0, 0, 2,
    ]);
  });
});

describe('values', () => {
  const specimen = (id: string, code: string) => ({ resourceType: 'Specimen', id, type: coded(code) });
  const po2 = observation('11556-8', 60, 'mm[Hg]', 1, { specimen: { reference: 'Specimen/s1' } });
  const pulse = (value: number, fields: object) => observation('8867-4', value, '/min', 1, fields);

  // prettier-ignore
  test.each<Case>([
    ['pao2', 'an arterial specimen', [specimen('s1', '122552005'), po2], 60],
    ['pao2', 'a venous one', [specimen('s1', '122555007'), po2], undefined],
    ['pao2', 'one of unknown kind', [po2], [60, 800]],
    ['pulse', 'an undated one that is higher', [pulse(70, {}), pulse(130, UNDATED)], [70, 130]],
    ['pulse', 'an undated one that is normal too', [pulse(70, {}), pulse(85, UNDATED)], 70],
    ['pulse', 'a later row with no value', [observation('8867-4', 70, '/min', 3), finding('8867-4')], 70],
    ['pulse', 'an implausible one of the same time', [pulse(70, {}), pulse(700, {})], 70],
    ['confusion', 'a GCS of 15, and a later one that cannot be used', [gcs(15, 3), gcs(51)], undefined],
    ['confusion', 'an unusable GCS, and a later "alert"', [gcs(51, 3), answer('67775-7', 'LA9340-6')], 0],
    ['confusion', 'a GCS of 15, and an undated 12', [gcs(15), gcs(12, 1, UNDATED)], undefined],
    ['confusion', '"alert", with confusion recorded later', [answer('67775-7', 'LA9340-6', 3), condition('R41.0', 1)], 1],
    ['confusion', '"alert", with confusion recorded earlier', [answer('67775-7', 'LA9340-6'), condition('R41.0', 3)], 0],
    ['confusion', 'a denial, and a later ACVPU that cannot be read', [condition('R41.0', 3, verification('refuted')), answer('67775-7', 'http://example.org|X')], undefined],
    ['confusion', 'a diagnosis, and the same', [condition('R41.0', 3), answer('67775-7', 'http://example.org|X')], 1],
    ['gcs', '12, and later only a best eye response', [gcs(12, 3), observation('9267-6', 4, '{score}')], 12],
    ['gcs', '15, and later only a poor one', [gcs(15, 3), observation('9267-6', 1, '{score}')], [3, 12]],
    ['days-ill', 'an onset of five days ago', [finding('65222-2', 1, { valueDateTime: ago(5 * DAYS) })], 5],
    ['days-ill', 'one of an earlier illness', [finding('65222-2', 1, { valueDateTime: ago(90 * DAYS) })], 0],
    ['spo2', 'a value that is dated only by its month', [spo2(98, 1, { effectiveDateTime: '2024-06' })], undefined],
    ['gcs', '15, with confusion recorded later', [gcs(15, 3), condition('R41.0', 1)], undefined],
    ['critical-result', 'a flag dated tomorrow', [observation('2345-7', 600, 'mg/dL', -24, { interpretation: [coded('http://terminology.hl7.org/CodeSystem/v3-ObservationInterpretation|HH')] })], 0],
  ])('%s from %s', check);

  test('of two values at once, the worse is the one that is remembered', () => {
    const { stale } = chartWith([spo2(97, 30), spo2(85, 30), spo2(96, 30)]).readings.spo2;
    expect(stale?.low).toBe(85);
  });

  test('an impossible age and an unstated sex are unknown, and a copy of the Patient that knows of a death wins', () => {
    const chart = chartOf([patient(45, { birthDate: '1800-01-01', gender: 'unknown' }), covid()]);
    expect([valueOf('age', chart), valueOf('sex', chart)]).toEqual([undefined, undefined]);
    expect(() => chartOf([patient(45, { deceasedBoolean: true }), patient(), covid()])).toThrow('deceased');
  });
});
