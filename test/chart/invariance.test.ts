import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { chartOf, defaultSite, resultOf } from '../support/chart.js';
import { answer, condition, covid, encounter, finding, observation, patient, procedure } from '../support/resources.js';

const SEEDED = { seed: 19, numRuns: 100 };
afterEach(() => vi.unstubAllEnvs());

/** A code, its plausible values in a first unit, and the same in a second. */
const ANALYTES = [
  ['1988-5', 0, 300, 'mg/L', '1988-5', 'mg/dL', (v: number) => v / 10],
  ['3094-0', 3, 60, 'mg/dL', '22664-7', 'mmol/L', (v: number) => v / 2.8014],
  ['2160-0', 1, 5, 'mg/dL', '14682-9', 'umol/L', (v: number) => v * 88.42],
  ['48065-7', 0, 3000, 'ng/mL', '48067-3', 'ug/mL', (v: number) => v / 1000],
  ['1920-8', 10, 250, 'U/L', '1920-8', 'ukat/L', (v: number) => v / 60],
  ['731-0', 100, 2000, '/uL', '731-0', 'G/L', (v: number) => v / 1000],
  ['751-8', 1000, 12_000, '/mm3', '751-8', 'x10E3/uL', (v: number) => v / 1000],
  ['8310-5', 34, 41, 'Cel', '8310-5', '°F', (v: number) => v * 1.8 + 32],
  ['59408-5', 85, 100, '%', '2708-6', 'percent', (v: number) => v],
  ['3151-8', 0, 2, 'L/min', '3151-8', 'mL/min', (v: number) => v * 1000],
  ['9269-2', 14, 15, '{score}', '248241002', '', (v: number) => v],
] as const;

// Few distinct times, so that ties and bare dates are common.
const times = fc.constantFrom(
  '2024-06-15T11:00:00Z',
  '2024-06-15T13:00:00+02:00',
  '2024-06-15T03:00:00',
  '2024-06-15',
  '2024-06-14',
  '2024-06-13',
);
const results = fc.array(
  fc
    .constantFrom(...ANALYTES)
    .chain((analyte) => fc.tuple(fc.constant(analyte), fc.integer({ min: analyte[1], max: analyte[2] }), times)),
  { maxLength: 30, size: 'max' },
);
const others = fc.subarray([
  condition('I50.9', 3),
  condition('I50.9', 9000),
  condition('F05', 1),
  condition('N18.4'),
  finding('722742002'),
  procedure('57485005', 5, 1),
  procedure('302497006', 2, 1),
  answer('94500-6', '260373001', 40),
  encounter('EMER', 9),
  encounter('AMB', 2),
]);
type Results = typeof results extends fc.Arbitrary<infer Value> ? Value : never;

const written = (list: Results, inOtherUnit = false) =>
  list.map(([[code, , , unit, otherCode, otherUnit, convert], value, effectiveDateTime]) =>
    inOtherUnit
      ? observation(otherCode, convert(value), otherUnit, 0, { effectiveDateTime })
      : observation(code, value, unit, 0, { effectiveDateTime }),
  );

const scoresOf = (resources: unknown[]) =>
  ([undefined, 'presentation'] as const).flatMap((clock) => {
    const chart = chartOf(resources, clock);
    return defaultSite.scores.map(({ id }) => resultOf(id, chart));
  });
const BASE = [patient(0, { birthDate: '1954-06-15' }), covid()];

test('the order of entries changes nothing', () => {
  const shuffled = fc.tuple(results, others).chain(([list, more]) => {
    const resources = [...BASE, ...written(list), ...more];
    return fc.tuple(fc.constant(resources), fc.shuffledSubarray(resources, { minLength: resources.length }));
  });
  fc.assert(
    fc.property(shuffled, ([resources, reordered]) => {
      expect(scoresOf(reordered)).toEqual(scoresOf(resources));
    }),
    SEEDED,
  );
});

test('the unit changes nothing', () => {
  fc.assert(
    fc.property(results, (list) => {
      expect(scoresOf([...BASE, ...written(list, true)])).toEqual(scoresOf([...BASE, ...written(list)]));
    }),
    SEEDED,
  );
});

test('the machine’s time zone changes nothing', () => {
  fc.assert(
    fc.property(results, (list) => {
      const [inUtc, ...elsewhere] = ['UTC', 'America/Los_Angeles', 'Pacific/Kiritimati'].map((zone) => {
        vi.stubEnv('TZ', zone);
        return { offset: new Date(0).getTimezoneOffset(), scores: scoresOf([...BASE, ...written(list)]) };
      });
      for (const { offset, scores } of elsewhere) {
        expect(offset).not.toBe(0);
        expect(scores).toEqual(inUtc?.scores);
      }
    }),
    { ...SEEDED, numRuns: 30 },
  );
});
