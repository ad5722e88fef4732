import { describe, expect, test } from 'vitest';
import { growTree } from '../../src/cohort/fitting/tree.js';
import { auroc, compareAurocs } from '../../src/cohort/statistics/auroc.js';
import { brier, calibrationFigures } from '../../src/cohort/statistics/calibration.js';
import { crossValidatedRisks } from '../../src/cohort/statistics/cross-validation.js';
import { cutOffTable, decisionCurve, rocCurve, youdenOptimum } from '../../src/cohort/statistics/cut-offs.js';
import { logisticRegression } from '../../src/cohort/statistics/regression.js';
import { type Case, countEvents, tally } from '../../src/cohort/statistics/tally.js';
import { compareEstimates, compareProportions, compareRanks } from '../../src/cohort/statistics/two-groups.js';
import reference from './fixtures/reference.json' with { type: 'json' };

/** The same shape, with every number matched to within 5e-7. */
function closeTo(expected: unknown): unknown {
  if (typeof expected === 'number') return expect.closeTo(expected, 6);
  if (Array.isArray(expected)) return expected.map(closeTo);
  return Object.fromEntries(Object.entries(expected as object).map(([key, value]) => [key, closeTo(value)]));
}

describe.each(reference.cohorts)('agreement with scikit-learn and statsmodels on $name', (expected) => {
  const casesOf = (values: number[]): Case[] => values.map((value, i) => ({ value, event: expected.events[i] === 1 }));
  const [points, risks] = [casesOf(expected.points), casesOf(expected.risks)];

  test('AUROC and its interval, with and without ties', () => {
    expect([auroc(tally(points)), auroc(tally(risks))]).toEqual(closeTo(expected.aurocs));
  });

  test('DeLong’s comparison', () => {
    expect(compareAurocs(points, risks)).toEqual(closeTo(expected.comparison));
  });

  test('the tests of one group against another', () => {
    const quarter = Math.floor(risks.length / 4);
    const [first, rest] = [risks.slice(0, quarter), risks.slice(quarter)];
    const [a, b] = [first, rest].map((group) => calibrationFigures(tally(group)).intercept);
    expect({
      proportions: compareProportions(countEvents(first), countEvents(rest)),
      intercepts: a && b && compareEstimates(a, b),
      ranks: compareRanks(tally(points.map(({ value }, index) => ({ value, event: index >= quarter })))),
    }).toEqual(closeTo(expected.twoGroups));
  });

  test('the ROC curve, the cut-off table and Youden’s optimum', () => {
    expect(rocCurve(tally(points))).toEqual(closeTo(expected.roc));
    expect(cutOffTable(tally(points), [7, 9, 11])).toEqual(closeTo(expected.cutOffs));
    expect(youdenOptimum(tally(points))).toBe(expected.youden);
  });

  test('Brier score and calibration', () => {
    expect(brier(tally(risks))).toEqual(closeTo(expected.brier));
    expect(calibrationFigures(tally(risks))).toMatchObject(closeTo(expected.calibration) as object);
  });

  test('logistic regression on two predictors', () => {
    const fit = logisticRegression(
      expected.events.map((events, i) => ({
        n: 1,
        events,
        predictors: [expected.points[i] ?? NaN, expected.risks[i] ?? NaN],
      })),
    );
    expect([fit?.intercept, ...(fit?.slopes ?? [])]).toEqual(closeTo(expected.regression));
  });

  test('the decision curve', () => {
    expect(decisionCurve(tally(risks), [0.05, 0.2, 0.5])).toEqual(closeTo(expected.decisionCurve));
  });

  test('the cross-validated Brier score', () => {
    expect(brier(crossValidatedRisks(points) ?? [])).toEqual(closeTo(expected.crossValidatedBrier));
  });

  test('the classification tree', () => {
    const bins = growTree(tally(points), { mostBins: 4, leastPatients: expected.tree.leastPatients, leastGain: 0 });
    expect(bins.slice(1).map((bin) => bin[0]?.value)).toEqual(expected.tree.cuts);
  });
});
