import { errorFunction } from 'simple-statistics';

/** An estimate with its 95% confidence interval. */
export interface Interval {
  readonly estimate: number;
  readonly low: number;
  readonly high: number;
}

const Z_95 = 1.959963984540054;

export function normalInterval(estimate: number, variance: number): Interval {
  const margin = Z_95 * Math.sqrt(variance);
  return { estimate, low: estimate - margin, high: estimate + margin };
}

/** Of an interval that `normalInterval` made. */
export const varianceOf = ({ low, high }: Interval): number => ((high - low) / (2 * Z_95)) ** 2;

export const twoSidedP = (z: number): number => Math.min(1, 1 - errorFunction(Math.abs(z) / Math.SQRT2));

/** Wilson's interval, which stays honest at 0 of n, where the normal one has no width. Null for 0 of 0. */
export function proportion(count: number, total: number): Interval | null {
  if (total === 0) return null;
  const estimate = count / total;
  const pull = Z_95 ** 2 / total;
  const centre = (estimate + pull / 2) / (1 + pull);
  const margin = (Z_95 * Math.sqrt((estimate * (1 - estimate) + pull / 4) / total)) / (1 + pull);
  return { estimate, low: count === 0 ? 0 : centre - margin, high: count === total ? 1 : centre + margin };
}
