// Whether two separate groups of patients differ. Each test gives a two-sided p.
import { gammaln } from 'simple-statistics';
import { type Interval, twoSidedP, varianceOf } from './intervals.js';
import { areaUnder } from './auroc.js';
import { type Counts, type Level, totalOf } from './tally.js';

const logChoose = (n: number, k: number): number => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1);

/** Fisher's exact test of two proportions, as twice the smaller tail. It holds however small the groups are. */
export function compareProportions(a: Counts, b: Counts): number {
  const { n, events } = totalOf([a, b]);
  let [lower, upper] = [0, 0];
  for (let count = Math.max(0, events - b.n); count <= Math.min(events, a.n); count++) {
    const chance = Math.exp(logChoose(a.n, count) + logChoose(b.n, events - count) - logChoose(n, events));
    if (count <= a.events) lower += chance;
    if (count >= a.events) upper += chance;
  }
  return Math.min(1, 2 * Math.min(lower, upper));
}

/** Wald's test of two estimates. */
export const compareEstimates = (a: Interval, b: Interval): number =>
  twoSidedP((a.estimate - b.estimate) / Math.sqrt(varianceOf(a) + varianceOf(b)));

/**
 * Mann and Whitney's test, by the normal approximation with ties allowed for. The levels' "events" are the second
 * group, and `higher` is the chance that one of them lies above one of the first.
 */
export function compareRanks(levels: readonly Level[]): { higher: number; p: number } {
  const { n, events } = totalOf(levels);
  const higher = areaUnder(levels);
  const tied = levels.reduce((sum, level) => sum + level.n ** 3 - level.n, 0) / (n * (n - 1));
  const variance = (n + 1 - tied) / (12 * events * (n - events));
  return { higher, p: variance > 0 ? twoSidedP((higher - 0.5) / Math.sqrt(variance)) : 1 };
}
