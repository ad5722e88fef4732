import { expect, test } from 'vitest';
import { DriftWatch } from '../../src/cli/audit/drift.js';
import type { ExportedEntry } from '../../src/cli/audit/entry.js';
import { Calendar, DAY, HOUR } from '../../src/common/calendar.js';
import { seeded } from '../../src/common/random.js';

const START = Date.parse('2024-03-01T09:00:00Z');

interface Trial {
  readonly days?: number;
  readonly perDay?: number;
  /** Cards that show each result. */
  readonly views?: number;
  readonly seed?: number;
  readonly hasSources?: boolean;
  /** What a true CRP is read as on a day, counted from 0. */
  readonly readAs?: (crp: number, day: number) => number;
}

/** Each patient has one CRP, spread as widely as real ones: a median of 60 mg/L, and a tenth each under 15 and over 240. */
function watch({ days = 30, perDay = 4, views = 1, seed = 1, hasSources = true, readAs = (crp) => crp }: Trial) {
  const [random, drift] = [seeded(seed), new DriftWatch(new Calendar())];
  for (let day = 0; day < days; day++) {
    for (let index = 0; index < perDay; index++) {
      const value = readAs(60 * Math.exp(2.2 * (random() + random() + random() - 1.5)), day);
      const source = hasSources ? { time: new Date(START + day * DAY).toISOString() } : {};
      const crp =
        value > 1500 ? { basis: 'unknown', unusable: source } : { basis: 'recorded', value, sources: [source] };
      for (let view = 0; view < views; view++) {
        const time = new Date(START + day * DAY + view * HOUR).toISOString();
        drift.add({ patient: `${day}-${index}`, time, chart: { inputs: { crp } } } as ExportedEntry);
      }
    }
  }
  return drift.result();
}

const from16th = (factor: number) => (crp: number, day: number) => (day >= 15 ? crp * factor : crp);

test.each([
  [10, true],
  [0.1, true],
  [10, false],
])('a CRP multiplied by %d is flagged once, on its day (with the results’ own times: %s)', (factor, hasSources) => {
  const { shifts } = watch({ readAs: from16th(factor), views: 30, hasSources });
  expect(shifts).toMatchObject([{ input: 'crp', day: '2024-03-16', of: 'median' }]);
  expect(Math.abs(Math.log((shifts[0]?.after ?? NaN) / (shifts[0]?.before ?? NaN) / factor))).toBeLessThan(Math.LN2);
});

test('a fault that is mended shows as two shifts', () => {
  const { shifts } = watch({ perDay: 15, readAs: (crp, day) => (day >= 15 && day < 18 ? crp / 10 : crp) });
  expect(shifts.map(({ day }) => day)).toEqual(['2024-03-16', '2024-03-19']);
});

test('results that become implausible are flagged, though they have no value to compare', () => {
  expect(watch({ readAs: from16th(10_000) }).shifts).toMatchObject([
    { day: '2024-03-16', of: 'unusable', before: 0, after: 1 },
  ]);
});

test('ordinary variation is quiet, in small trials and large', () => {
  for (let seed = 1; seed <= 30; seed++) {
    expect(watch({ seed, perDay: 1 + seed, readAs: (crp, day) => crp * (1 + 0.2 * Math.sin(day)) })).toEqual({
      shifts: [],
      watched: ['crp'],
    });
  }
});

test('a CRP that falls tenfold in every patient’s stay is no shift', () => {
  const [random, drift] = [seeded(2), new DriftWatch(new Calendar())];
  const onAdmission = Array.from({ length: 200 }, () => 150 * Math.exp(random() - 0.5));
  // Two admissions a day, who each stay for four.
  for (let day = 4; day < 100; day++) {
    const time = new Date(START + day * DAY).toISOString();
    for (let patient = 2 * (day - 3); patient < 2 * (day + 1); patient++) {
      const value = (onAdmission[patient] ?? NaN) / 10 ** ((day - Math.floor(patient / 2)) / 3);
      drift.add({ patient: String(patient), time, chart: { inputs: { crp: { value } } } } as ExportedEntry);
    }
  }
  expect(drift.result()).toEqual({ shifts: [], watched: ['crp'] });
});

test('a few patients are no evidence, however often their charts are opened', () => {
  const few = watch({ days: 6, perDay: 1, views: 100, readAs: (crp, day) => (day >= 3 ? crp / 10 : crp) });
  expect(few).toEqual({ shifts: [], watched: [] });
});
