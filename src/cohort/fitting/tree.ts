import { exceeds, reaches } from '../../common/range.js';
import { type Counts, type Level, totalOf } from '../statistics/tally.js';

export interface TreeLimits {
  readonly mostBins: number;
  readonly leastPatients: number;
  /** The least rise in log-likelihood for which a bin is split. */
  readonly leastGain: number;
}

const part = (count: number, n: number): number => (count === 0 ? 0 : count * Math.log(count / n));
const logLikelihood = ({ n, events }: Counts): number => part(events, n) + part(n - events, n);

function bestSplit(bin: readonly Level[], leastPatients: number): { at: number; gain: number } {
  const whole = totalOf(bin);
  const left = { n: 0, events: 0 };
  let best = { at: 0, gain: -Infinity };
  bin.forEach((level, at) => {
    const right = { n: whole.n - left.n, events: whole.events - left.events };
    if (left.n >= leastPatients && right.n >= leastPatients) {
      const gain = logLikelihood(left) + logLikelihood(right) - logLikelihood(whole);
      if (gain > best.gain) best = { at, gain };
    }
    left.n += level.n;
    left.events += level.events;
  });
  return best;
}

/** The leaves, in order, of a classification tree on one input, grown best split first by entropy. */
export function growTree(levels: readonly Level[], limits: TreeLimits): (readonly Level[])[] {
  const bins = [levels];
  while (bins.length < limits.mostBins) {
    const best = bins
      .map((bin, index) => ({ bin, index, ...bestSplit(bin, limits.leastPatients) }))
      .reduce((a, b) => (b.gain > a.gain ? b : a));
    if (best.gain < limits.leastGain) break;
    bins.splice(best.index, 1, best.bin.slice(0, best.at), best.bin.slice(best.at));
  }
  return bins;
}

/**
 * Joins each bin that is riskier than both its neighbours to the nearer of them in risk. Risk may then rise, fall,
 * or rise towards both ends as with sodium, but a result that moves further from the safest bin never looks safer.
 */
export function flattenPeaks(leaves: readonly (readonly Level[])[]): (readonly Level[])[] {
  const risks = leaves.map(totalOf).map(({ n, events }) => events / n);
  const peak = risks.findIndex(
    (risk, index) => risk >= (risks[index - 1] ?? Infinity) && risk > (risks[index + 1] ?? Infinity),
  );
  if (peak < 0) return [...leaves];
  const first = (risks[peak - 1] ?? 0) > (risks[peak + 1] ?? 0) ? peak - 1 : peak;
  return flattenPeaks(leaves.toSpliced(first, 2, leaves.slice(first, first + 2).flat()));
}

/** The number with the fewest digits that is above `below` and at most `from`, so that a table reads well. */
export function roundestCut(below: number, from: number): number {
  const middle = (below + from) / 2;
  for (let digits = 1; digits < 12; digits++) {
    // Unit conversion leaves 0.7 as 0.7000000000000001, which is no gap to cut in.
    const cut = [middle, from]
      .map((value) => Number(value.toPrecision(digits)))
      .find((value) => exceeds(value, below) && reaches(from, value));
    if (cut !== undefined) return cut;
  }
  return from;
}
