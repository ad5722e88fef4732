import { describe, expect, test } from 'vitest';
import { loadSite } from '../../src/site/load.js';
import { chartOf, chartWith, read, resultOf, valueOf } from '../support/chart.js';
import {
  ago,
  coded,
  covid,
  DAYS,
  finding,
  NOW,
  observation,
  patient,
  quantity,
  wellChart,
} from '../support/resources.js';

const rate = (value: number, hoursAgo: number, fields?: object) =>
  observation('9279-1', value, '/min', hoursAgo, fields);
const crp = (value: object) => finding('1988-5', 1, value);

describe('which resources', () => {
  test.each(['Patient/p1', 'https://ehr.example.org/fhir/Patient/p1', 'Patient/p1/_history/3', 'urn:uuid:p1'])(
    '%s is this patient',
    (reference) => {
      expect(read('respiratory-rate', rate(30, 1, { subject: { reference } }))).toBe(30);
    },
  );

  test.each(['Patient/p10', 'Patient/xp1', 'Group/p1', 'OtherPatient/p1', 'p1'])('%s is not', (reference) => {
    expect(read('respiratory-rate', rate(30, 1, { subject: { reference } }))).toBeUndefined();
  });

  test('only resulted Observations count', () => {
    const withStatus = (status: unknown) => read('respiratory-rate', rate(30, 1, { status }));
    expect(['final', 'amended', 'corrected', 'preliminary'].map(withStatus)).toEqual([30, 30, 30, 30]);
    for (const status of ['registered', 'cancelled', 'entered-in-error ', 'unknown', undefined])
      expect(withStatus(status)).toBeUndefined();
  });

  test('a pulmonary artery code vetoes a pressure, and the generic vital signs code does not', () => {
    const component = [{ code: coded('8480-6'), valueQuantity: quantity(60, 'mm[Hg]') }];
    expect(read('systolic', observation(['8480-6', '8440-0'], 60, 'mm[Hg]'))).toBeUndefined();
    expect(read('systolic', finding(['85354-9', '76284-9'], 1, { component }))).toBeUndefined();
    expect(read('systolic', finding(['8716-3', 'urn:oid:2.16.840.1.113883.6.1|85354-9'], 1, { component }))).toBe(60);
  });
});

describe('which value', () => {
  test('the windows are 24 hours, 48 hours, and five minutes ahead', () => {
    expect([24, 24.01, -0.08, -0.09].map((hours) => read('respiratory-rate', rate(30, hours)))).toEqual([
      30,
      undefined,
      30,
      undefined,
    ]);
    expect([48, 48.01].map((hours) => read('crp', observation('1988-5', 9, 'mg/L', hours)))).toEqual([9, undefined]);
  });

  test('`issued` dates a result only when nothing else does', () => {
    expect(read('respiratory-rate', rate(30, 0, { effectiveDateTime: undefined, issued: ago(1) }))).toBe(30);
    expect(read('respiratory-rate', rate(30, 90, { issued: ago(1) }))).toBeUndefined();
  });

  test.each(['2024', '2024-06', '15/06/2024', '2024-05-46T10:00:00Z', 20240615])(
    '%s dates nothing',
    (effectiveDateTime) => {
      const { basis, unusable } = chartWith([rate(30, 0, { effectiveDateTime })]).readings['respiratory-rate'];
      expect([basis, unusable?.problem]).toEqual(['unknown', 'no usable date']);
    },
  );

  test('values that cannot be ordered form a range', () => {
    expect(read('respiratory-rate', rate(18, 1), rate(26, 1), rate(40, 2))).toEqual([18, 26]);
    expect(read('respiratory-rate', rate(18, 1), rate(26, 0, { effectiveDateTime: '2024-06-15' }))).toEqual([18, 26]);
    expect(read('respiratory-rate', rate(18, 1), rate(26, 0, { effectiveDateTime: '2024-06-14' }))).toBe(18);
  });

  test('a date or a time without a zone is the site’s', async () => {
    // At the clock it is 22:00 on the 15th in Sydney, and 02:00 on the 15th in Honolulu.
    const [sydney, honolulu] = await Promise.all(
      ['Australia/Sydney', 'Pacific/Honolulu'].map((timeZone) => loadSite({ timeZone })),
    );
    const evening = [rate(30, 0, { effectiveDateTime: '2024-06-15T21:00:00' })];
    expect([sydney, honolulu].map((site) => valueOf('respiratory-rate', chartWith(evening, site)))).toEqual([
      30,
      undefined,
    ]);
    const dates = [patient(), covid(), observation('1988-5', 9, 'mg/L', 0, { effectiveDateTime: '2024-06-13' })];
    expect([sydney, honolulu].map((site) => valueOf('crp', chartOf(dates, NOW + 3 * 3_600_000, site)))).toEqual([
      undefined,
      9,
    ]);
  });

  test('a stale value and a newer unusable one are kept for the card', () => {
    expect(chartWith([rate(30, 30)]).readings['respiratory-rate']).toMatchObject({
      basis: 'unknown',
      stale: { low: 30 },
    });
    expect(chartWith([rate(18, 2), rate(180, 1)]).readings['respiratory-rate']).toMatchObject({
      basis: 'unknown',
      candidate: { low: 18 },
      unusable: { problem: 'implausible value' },
    });
    expect(chartWith([rate(18, 1), rate(180, 2)]).readings['respiratory-rate'].unusable).toBeUndefined();
  });

  test('a Barthel index counts at any age, unless it could be on the scale of 20', () => {
    expect([59, 60, 20].map((value) => read('dependency', observation('96761-2', value, '', 400 * DAYS)))).toEqual([
      1,
      0,
      undefined,
    ]);
  });
});

describe('units', () => {
  test.each([
    [{ valueString: '12 mg/dL' }, 120],
    [{ valueString: '1,2 MG/DL' }, 12],
    [{ valueString: '>=20 mg/L' }, [20, 1500]],
    [{ valueRange: { low: quantity(1, 'mg/dL'), high: quantity(2, 'mg/dL') } }, [10, 20]],
    [{ valueQuantity: { value: 7, system: 'http://snomed.info/sct', code: '258796002', unit: 'mg/L' } }, 7],
  ])('%j is read', (value, expected) => expect(read('crp', crp(value))).toEqual(expected));

  test.each([
    [{ valueString: '12' }, 'no unit'],
    [{ valueString: '1,200 mg/L' }, 'not a number'],
    [{ valueString: 'haemolysed' }, 'not a number'],
    [{ valueQuantity: { value: '12', code: 'mg/L' } }, 'not a number'],
    [{ valueQuantity: quantity(12, 'mg/L', 'ad') }, 'not a number'],
    [{ valueQuantity: quantity(12, 'nmol/L') }, 'unknown unit'],
    [{ valueQuantity: quantity(-1, 'mg/L') }, 'implausible value'],
    [{ valueQuantity: quantity(151, 'mg/dL') }, 'implausible value'],
  ])('%j is unusable', (value, problem) => {
    expect(chartWith([crp(value)]).readings.crp).toMatchObject({ basis: 'unknown', unusable: { problem } });
  });

  test('a factor hidden in an annotation is not dropped', () => {
    expect(
      ['{10*3}/uL', '{K}/uL', '{cells}/uL'].map((unit) => read('lymphocytes', observation('731-0', 2, unit))),
    ).toEqual([2, 2, 0.002]);
  });

  test('"<3" excludes 3, and "<=3" does not', () => {
    const capsD = (comparator: string) =>
      resultOf(
        'caps-d',
        chartOf([...wellChart({ crp: null }), crp({ valueQuantity: quantity(3, 'mg/L', comparator) })]),
      );
    expect([capsD('<'), capsD('<=')]).toMatchObject([
      { low: 5, high: 5 },
      { low: 5, high: 7, missing: ['crp'] },
    ]);
  });

  test('a count is derived from a percentage of the same time, only when none was measured', () => {
    const differential = [observation('736-9', 10, '%'), observation('6690-2', 8, 'K/uL')];
    expect(read('lymphocytes', ...differential)).toBe(0.8);
    expect(read('lymphocytes', ...differential, observation('731-0', 1.4, 'K/uL', 20))).toBe(1.4);
    expect(read('lymphocytes', differential[0], observation('6690-2', 8, 'K/uL', 5))).toBeUndefined();
  });

  test('a GCS is summed from its parts, coded or not', () => {
    const parts = [
      { code: coded('9267-6'), valueInteger: 4 },
      { code: coded('9270-0'), valueCodeableConcept: coded('LA6560-2') },
      { code: coded('9268-4'), valueQuantity: quantity(6, '1') },
    ];
    expect(read('gcs', finding('9269-2', 1, { component: parts }))).toBe(14);
    expect(read('confusion', finding('9269-2', 1, { component: parts.slice(1, 2) }))).toBe(1);
    expect(read('confusion', finding('9269-2', 1, { component: parts.slice(0, 1) }))).toBeUndefined();
  });
});

describe('reference limits', () => {
  const upper = (resource: unknown, site?: Parameters<typeof chartWith>[1]) => {
    const limits = chartWith([resource], site).readings['d-dimer'].value?.limits;
    return [limits?.upper.low, limits?.upper.high];
  };
  const dDimer = (code: string | string[], unit: string, range?: object) =>
    observation(code, 0.9, unit, 1, { referenceRange: range && [range] });

  test('the kind of D-dimer comes from the code or the unit, and is otherwise either', () => {
    expect(upper(dDimer(['7799-0', '48066-5'], 'mg/L'))).toEqual([250, 250]);
    expect(upper(dDimer('7799-0', 'mg{FEU}/L'))).toEqual([500, 500]);
    expect(upper(dDimer('7799-0', 'mg/L'))).toEqual([250, 500]);
    expect(upper(dDimer('48065-7', 'mg/L DDU'))).toEqual([250, 500]);
  });

  test.each([
    { high: { value: 0.4 } },
    { high: quantity(400, 'ng/mL') },
    { text: '<0.4' },
    { text: '0.1 - 0.4' },
    { text: '0-400 ng/mL' },
  ])('the result’s own range %j comes first', (range) =>
    expect(upper(dDimer('48065-7', 'mg/L', range))).toEqual([400, 400]),
  );

  test.each([{ text: 'see comment' }, { high: { value: 0 } }, { text: '>0.4' }, { high: quantity(4, 'furlongs') }])(
    'a range %j is passed over',
    (range) => expect(upper(dDimer('48065-7', 'mg/L', range))).toEqual([500, 500]),
  );

  test('the site’s limit comes next, for the assay that its unit names', async () => {
    const referenceLimits = {
      'd-dimer': { high: 0.6, unit: 'mg/L FEU' },
      'urea-nitrogen': { low: 8, high: 28.014, unit: 'mg/dL' },
    };
    const site = await loadSite({ referenceLimits });
    expect(upper(dDimer('48065-7', 'mg/L'), site)).toEqual([600, 600]);
    expect(upper(dDimer('48066-5', 'mg/L'), site)).toEqual([250, 250]);
    expect(chartWith([observation('22664-7', 9, 'mmol/L')], site).readings.urea.value?.limits?.upper.high).toBeCloseTo(
      10,
    );
  });
});
