// In this file a level's value is a predicted risk, strictly between 0 and 1.
import { type Interval, proportion } from './intervals.js';
import { logit } from '../../common/log-odds.js';
import { logisticRegression } from './regression.js';
import { type Counts, equalGroups, type Level, totalOf } from './tally.js';

export interface RiskGroup extends Counts {
  readonly predicted: number;
  readonly observed: Interval | null;
}

export interface CalibrationFigures {
  /** Calibration in the large, with the slope held at 1. Under 0, the predicted risks are too high. */
  readonly intercept: Interval | null;
  /** Under 1, the predicted risks are too extreme. */
  readonly slope: Interval | null;
  readonly meanPredicted: number;
  readonly groups: readonly RiskGroup[];
}

export function brier(risks: readonly Level[]): number {
  const squares = risks.reduce(
    (sum, { value, n, events }) => sum + events * (1 - value) ** 2 + (n - events) * value ** 2,
    0,
  );
  return squares / totalOf(risks).n;
}

export const meanValue = (levels: readonly Level[]): number =>
  levels.reduce((sum, { value, n }) => sum + n * value, 0) / totalOf(levels).n;

/** Tenths, as the papers use, but no more groups than leave about 50 patients in each. */
function riskGroups(risks: readonly Level[]): RiskGroup[] {
  const count = Math.min(10, Math.ceil(totalOf(risks).n / 50));
  const groups = risks.length <= 10 ? risks.map((level) => [level]) : equalGroups(risks, count);
  return groups.map((group) => {
    const { n, events } = totalOf(group);
    return { n, events, predicted: meanValue(group), observed: proportion(events, n) };
  });
}

export function calibrationIntercept(risks: readonly Level[]): Interval | null {
  const rows = risks.map(({ value, n, events }) => ({ predictors: [], offset: logit(value), n, events }));
  return logisticRegression(rows)?.intercept ?? null;
}

export function calibrationFigures(risks: readonly Level[]): CalibrationFigures {
  const free = logisticRegression(risks.map(({ value, n, events }) => ({ predictors: [logit(value)], n, events })));
  return {
    intercept: calibrationIntercept(risks),
    slope: free?.slopes[0] ?? null,
    meanPredicted: meanValue(risks),
    groups: riskGroups(risks),
  };
}
