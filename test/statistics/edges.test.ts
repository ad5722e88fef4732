import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auroc, compareAurocs } from '../../src/cohort/statistics/auroc.js';
import { calibrationFigures } from '../../src/cohort/statistics/calibration.js';
import { deal, fitRiskLine } from '../../src/cohort/statistics/cross-validation.js';
import { cutOffTable, rocCurve, youdenOptimum } from '../../src/cohort/statistics/cut-offs.js';
import { proportion } from '../../src/cohort/statistics/intervals.js';
import { logisticRegression } from '../../src/cohort/statistics/regression.js';
import { type Case, countEvents, equalGroups, rarerOutcome, tally } from '../../src/cohort/statistics/tally.js';

const cases = (withEvent: number[], without: number[]): Case[] => [
  ...withEvent.map((value) => ({ value, event: true })),
  ...without.map((value) => ({ value, event: false })),
];
const anyCases = fc.array(fc.record({ value: fc.integer({ min: 0, max: 8 }), event: fc.boolean() }), { maxLength: 40 });

describe('where there is no answer, none is made up', () => {
  test.each([
    ['nobody', cases([], [])],
    ['no events', cases([], [1, 2, 3])],
    ['only events', cases([1, 2, 3], [])],
  ])('%s', (_, patients) => {
    expect(auroc(tally(patients))).toBeNull();
    expect(compareAurocs(patients, patients)).toBeNull();
    expect(fitRiskLine(tally(patients))).toBeNull();
    expect(youdenOptimum(tally(patients))).toBeUndefined();
    expect(rocCurve(tally(patients))).toEqual([]);
  });

  test.each([
    ['complete separation', cases([5, 6, 7], [1, 2, 3])],
    ['separation but for one shared value', cases([3, 6, 7], [1, 2, 3])],
    ['a constant score', cases([4, 4], [4, 4, 4])],
  ])('%s has no slope', (_, patients) => {
    expect(fitRiskLine(tally(patients))).toBeNull();
  });

  test('a predictor that is twice another has no coefficient', () => {
    const rows = [1, 2, 3].map((x) => ({ predictors: [x, 2 * x], n: 10, events: x * 2 }));
    expect(logisticRegression(rows)).toBeNull();
  });

  test('a score compared with itself has no p value', () => {
    const patients = cases([2, 5, 7], [1, 3, 4]);
    expect(compareAurocs(patients, patients)).toMatchObject({ difference: { estimate: 0 }, p: null });
  });

  test('a cut-off that flags nobody has no predictive value or positive likelihood ratio', () => {
    const [row] = cutOffTable(tally(cases([2, 3], [1])), [9]);
    expect(row).toMatchObject({ flagged: 0, ppv: null, positiveLikelihoodRatio: null, negativeLikelihoodRatio: 1 });
  });
});

test('no events in 20 patients still allows a risk of 16%', () => {
  // 1.96² / (20 + 1.96²)
  expect(proportion(0, 20)).toEqual({ estimate: 0, low: 0, high: expect.closeTo(0.1611, 4) as number });
});

test('risks that are wrong by orders of magnitude still get an intercept', () => {
  const { intercept } = calibrationFigures([{ value: 1e-6, n: 100, events: 50 }]);
  expect(intercept?.estimate).toBeCloseTo(Math.log(999_999), 6);
});

test('AUROC is the share of pairs that the score ranks correctly', () => {
  const property = fc.property(anyCases, (patients) => {
    fc.pre(rarerOutcome(countEvents(patients)) >= 2);
    const others = patients.filter(({ event }) => !event);
    const pairs = patients
      .filter(({ event }) => event)
      .flatMap((a) => others.map((b) => (Math.sign(a.value - b.value) + 1) / 2));
    expect(auroc(tally(patients))?.estimate).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 12);
  });
  fc.assert(property, { seed: 1 });
});

test('a slope exists exactly when the two outcome groups overlap', () => {
  const property = fc.property(anyCases, (patients) => {
    const values = (event: boolean) => patients.filter((patient) => patient.event === event).map(({ value }) => value);
    const [a, b] = [values(true), values(false)];
    expect(fitRiskLine(tally(patients)) !== null).toBe(
      Math.min(...a) < Math.max(...b) && Math.min(...b) < Math.max(...a),
    );
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test('groups and folds hold every patient once, and folds share the events evenly', () => {
  const property = fc.property(anyCases, fc.integer({ min: 1, max: 10 }), (patients, count) => {
    expect(equalGroups(tally(patients), count).flat()).toEqual(tally(patients));
    const folds = deal(patients, count);
    expect(tally(folds.flat())).toEqual(tally(patients));
    const events = folds.map((fold) => countEvents(fold).events);
    expect(Math.max(...events) - Math.min(...events)).toBeLessThanOrEqual(1);
  });
  fc.assert(property, { seed: 3 });
});
