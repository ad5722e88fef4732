// A PANDEMYC point table: the paper's, as a site has transcribed it, or one that `fit` made by the paper's method.
import { logistic, logit } from '../common/log-odds.js';
import { type InputId, INPUTS, type Inputs } from '../chart/catalogue.js';
import type { Range } from '../common/range.js';
import { ladder, type Step } from './terms.js';

export const SCORECARD_INPUTS = [
  'age',
  'spo2',
  'ever-smoked',
  'creatinine',
  'lymphocytes',
  'haemoglobin',
  'platelets',
  'crp',
  'sodium',
] as const satisfies readonly InputId[];

export type ScorecardInput = (typeof SCORECARD_INPUTS)[number];

/** From the paper's discussion. It means nothing on any scale but that of the paper's own table. */
export const PUBLISHED_CUT_OFF = 200;

/** `fit` records how many patients a bin held, and how many of them had the outcome. */
export interface Bin {
  readonly points: number;
  readonly patients?: number;
  readonly events?: number;
}

export interface Characteristic {
  readonly input: ScorecardInput;
  readonly unit?: string;
  /** In rising order of the input. Each but the first starts `from` or `above` a value. */
  readonly bins: readonly [Bin, ...(Bin & Step)[]];
  readonly notMeasured: Bin;
}

export interface RiskAnchor {
  readonly points: number;
  readonly percent: number;
}

export interface Scorecard {
  readonly format: 'prognosis-cds-scorecard';
  readonly version: 1;
  readonly kind: 'published' | 'refit';
  readonly cohort: string;
  readonly outcome: string;
  readonly inputs: readonly Characteristic[];
  /** Two or more totals with their risk. The log-odds run straight between them and on beyond the ends. */
  readonly risk: readonly RiskAnchor[];
  /** Digests of whole sets of patients, by which `validate` knows those that the model was fitted on. */
  readonly fingerprints?: readonly string[];
}

export function percentAt(anchors: readonly RiskAnchor[]): (points: number) => number {
  const logOdds = ({ percent }: RiskAnchor): number => logit(percent / 100);
  const lines = anchors.slice(1).map((end, index) => {
    const start = anchors[index] ?? end;
    const slope = (logOdds(end) - logOdds(start)) / (end.points - start.points);
    return { from: index === 0 ? -Infinity : start.points, slope, intercept: logOdds(start) - slope * start.points };
  });
  return (points) => {
    const { intercept = NaN, slope = NaN } = lines.findLast(({ from }) => points >= from) ?? {};
    return 100 * logistic(intercept + slope * points);
  };
}

export const ladderOf = ({ bins: [first, ...rest] }: Characteristic) => ladder(first.points, rest);

/** The one value that stands for a range such as "<5" or an age band. A range that rules nothing out has none. */
export function typicalValue(inputs: Inputs, input: ScorecardInput): number | undefined {
  const value: Range | undefined = inputs[input];
  const { plausible } = INPUTS[input];
  if (!value || (value.low <= plausible.low && value.high >= plausible.high)) return undefined;
  return (value.low + value.high) / 2;
}

/** The total by the paper's rule, in which a missing input takes the points of its "not measured" bin. */
export function totalPoints(characteristics: readonly Characteristic[]): (inputs: Inputs) => number {
  const rows = characteristics.map((characteristic) => ({ ...characteristic, scale: ladderOf(characteristic) }));
  return (inputs) =>
    rows.reduce((sum, { input, notMeasured, scale }) => {
      const value = typicalValue(inputs, input);
      return sum + (value === undefined ? notMeasured.points : scale.points(value));
    }, 0);
}
