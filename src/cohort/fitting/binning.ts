import type { ScorecardInput } from '../../scores/scorecard.js';
import { logit } from '../../common/log-odds.js';
import { type Case, countEvents, type Counts, tally, totalOf } from '../statistics/tally.js';
import { flattenPeaks, growTree, roundestCut } from './tree.js';

/** The paper leaves all of these open. */
const MOST_BINS = 6;
const LEAST_SHARE = 0.05;
const LEAST_PATIENTS = 20;
/** Half of chi-squared at p = 0.05: a split must raise the log-likelihood by this much. */
const LEAST_GAIN = 1.92;
/** Each bin is weighed as if it also held this many patients of average risk, so that none has infinite weight. */
const AVERAGE_PATIENTS = 10;

export interface WeightedBin extends Counts {
  /** The weight of evidence: the log-odds of the outcome in the bin (the paper's equation 1). */
  readonly weight: number;
}

export interface Binning {
  readonly input: ScorecardInput;
  /** In rising order. The first is from -Infinity. */
  readonly bins: readonly (WeightedBin & { readonly from: number })[];
  readonly notMeasured: WeightedBin;
  /** True when too few patients lacked the input to learn what that means, so that it counts as average. */
  readonly notMeasuredIsAverage: boolean;
}

export function binInput(input: ScorecardInput, measured: readonly Case[], everyone: Counts): Binning {
  const leastPatients = Math.max(LEAST_PATIENTS, Math.ceil(LEAST_SHARE * everyone.n));
  const average = everyone.events / everyone.n;
  const weigh = ({ n, events }: Counts): number =>
    logit((events + AVERAGE_PATIENTS * average) / (n + AVERAGE_PATIENTS));

  const leaves = flattenPeaks(growTree(tally(measured), { mostBins: MOST_BINS, leastPatients, leastGain: LEAST_GAIN }));
  const bins = leaves.map((leaf, index) => {
    const [below, least] = [leaves[index - 1]?.at(-1), leaf[0]];
    const from = below && least ? roundestCut(below.value, least.value) : -Infinity;
    return { ...totalOf(leaf), from, weight: weigh(totalOf(leaf)) };
  });

  const known = countEvents(measured);
  const missing = { n: everyone.n - known.n, events: everyone.events - known.events };
  const notMeasuredIsAverage = missing.n < leastPatients;
  // Not measuring an input must never look safer than its best result.
  const weight = Math.max(
    notMeasuredIsAverage ? logit(average) : weigh(missing),
    Math.min(...bins.map((bin) => bin.weight)),
  );
  return { input, bins, notMeasured: { ...missing, weight }, notMeasuredIsAverage };
}
