import { INPUTS, type Inputs } from '../../chart/catalogue.js';
import { reaches } from '../../common/range.js';
import {
  type Bin,
  type Characteristic,
  type RiskAnchor,
  type ScorecardInput,
  typicalValue,
} from '../../scores/scorecard.js';
import { logisticRegression } from '../statistics/regression.js';
import { type Case, countEvents, rarerOutcome } from '../statistics/tally.js';
import { binInput, type Binning, type WeightedBin } from './binning.js';

export interface Example {
  readonly inputs: Inputs;
  readonly event: boolean;
}

export interface Fitted {
  readonly characteristics: readonly Characteristic[];
  /** The inputs whose "not measured" bin was too small to learn from. */
  readonly averageIfMissing: readonly ScorecardInput[];
  readonly leftOut: readonly { readonly input: ScorecardInput; readonly reason: string }[];
}

const LEAST_EVENTS_TO_FIT = 30;

// Twenty points double the odds. Even odds are at 500, far from the 200 points of the paper's discharge rule.
const FACTOR = 20 / Math.LN2;
const OFFSET = 500;
export const RISK_SCALE: readonly RiskAnchor[] = [
  { points: OFFSET - 40, percent: 20 },
  { points: OFFSET, percent: 50 },
];

function weightFor({ input, bins, notMeasured }: Binning, { inputs }: Example): number {
  const value = typicalValue(inputs, input);
  if (value === undefined) return notMeasured.weight;
  return bins.findLast(({ from }) => from === -Infinity || reaches(value, from))?.weight ?? NaN;
}

function regress(binnings: readonly Binning[], examples: readonly Example[]) {
  const fit = logisticRegression(
    examples.map((example) => ({
      predictors: binnings.map((binning) => weightFor(binning, example)),
      n: 1,
      events: Number(example.event),
    })),
  );
  if (fit) return { intercept: fit.intercept.estimate, slopes: fit.slopes.map(({ estimate }) => estimate) };
  throw new Error(
    'The regression has no finite answer: the inputs separate the outcomes completely, or one repeats another. ' +
      'Check that no input was recorded after the outcome, or choose fewer with --inputs.',
  );
}

/** The paper's equation 2, with the sign that makes points rise with risk. */
function scale(binning: Binning, slope: number, intercept: number, inputCount: number): Characteristic {
  const binOf = ({ weight, n, events }: WeightedBin): Bin => ({
    points: Math.round((weight * slope + intercept / inputCount) * FACTOR + OFFSET / inputCount),
    patients: n,
    events,
  });
  const { input, bins, notMeasured } = binning;
  const [first = notMeasured, ...rest] = bins;
  const { unit } = INPUTS[input];
  return {
    input,
    ...(unit === undefined ? {} : { unit }),
    bins: [binOf(first), ...rest.map((bin) => ({ from: bin.from, ...binOf(bin) }))],
    notMeasured: binOf(notMeasured),
  };
}

/** The paper's method: a tree for each input, weight-of-evidence coding, logistic regression, and scaling to points. */
export function fitScorecard(examples: readonly Example[], candidates: readonly ScorecardInput[]): Fitted {
  const everyone = countEvents(examples);
  if (everyone.n === 0)
    throw new Error('No patient is in the training sample: the split column must mark some as training.');
  if (rarerOutcome(everyone) < LEAST_EVENTS_TO_FIT) {
    throw new Error(
      `Too few events to fit a scorecard: ${everyone.events} of the ${everyone.n} training patients had the outcome. ` +
        `It takes at least ${LEAST_EVENTS_TO_FIT} with it and ${LEAST_EVENTS_TO_FIT} without.`,
    );
  }
  const leftOut: { input: ScorecardInput; reason: string }[] = [];
  const binnings = candidates.flatMap((input) => {
    const measured: Case[] = [];
    for (const { inputs, event } of examples) {
      const value = typicalValue(inputs, input);
      if (value !== undefined) measured.push({ value, event });
    }
    const binning = binInput(input, measured, everyone);
    if (binning.bins.length > 1) return [binning];
    leftOut.push({
      input,
      reason: measured.length === 0 ? 'no patient has it' : 'no cut-off tells the outcomes apart',
    });
    return [];
  });

  while (binnings.length > 0) {
    const { intercept, slopes } = regress(binnings, examples);
    const least = Math.min(...slopes);
    if (least > 0) {
      return {
        characteristics: binnings.map((binning, index) =>
          scale(binning, slopes[index] ?? NaN, intercept, binnings.length),
        ),
        averageIfMissing: binnings.filter((binning) => binning.notMeasuredIsAverage).map(({ input }) => input),
        leftOut,
      };
    }
    // A negative coefficient would give the fewest points to the bin with the most deaths.
    for (const { input } of binnings.splice(slopes.indexOf(least), 1)) {
      leftOut.push({ input, reason: 'it adds nothing to the other inputs' });
    }
  }
  throw new Error(`None of these inputs tells the outcomes apart in the training patients: ${candidates.join(', ')}.`);
}
