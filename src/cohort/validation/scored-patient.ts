import { evaluate } from '../../scores/evaluate.js';
import { type InputId, type Inputs, rangeOf } from '../../scores/inputs.js';
import type { Band, Score } from '../../scores/score.js';
import type { Case } from '../statistics/tally.js';

export const SUBGROUPS = [
  { id: 'female', label: 'Female', input: 'sex', from: 0, to: 1 },
  { id: 'male', label: 'Male', input: 'sex', from: 1, to: 2 },
  { id: 'age-18-59', label: 'Age 18 to 59', input: 'age', from: 18, to: 60 },
  { id: 'age-60-74', label: 'Age 60 to 74', input: 'age', from: 60, to: 75 },
  { id: 'age-75-plus', label: 'Age 75 and over', input: 'age', from: 75, to: Infinity },
] as const;

export type Subgroup = (typeof SUBGROUPS)[number];

/** What validation keeps of one score for one patient. Its value and band are those of the low end. */
export interface Mark extends Case {
  readonly band: Band | undefined;
  readonly complete: boolean;
  /** Whether both ends are in the band, so that a card would name it. */
  readonly bandIsCertain: boolean;
  readonly estimate: number | undefined;
  readonly outcomeMet: boolean;
  readonly missing: readonly InputId[] | undefined;
  readonly subgroups: readonly Subgroup[];
}

/** One mark for each score, in their order; null where a score does not apply. */
export type Marks = readonly (Mark | null)[];

export function markPatient(scores: readonly Score[], inputs: Inputs, event: boolean): Marks {
  // A patient whose sex is unknown, or whose age could fall in either of two groups, is in neither.
  const subgroups = SUBGROUPS.filter(({ input, from, to }) => {
    const { low, high } = rangeOf(inputs, input);
    return low >= from && high < to;
  });
  return scores.map((score) => {
    const { result, lowBand } = evaluate(score, inputs);
    if (result.status === 'not-applicable') return null;
    return {
      value: result.low,
      event,
      band: lowBand,
      complete: result.status === 'complete',
      bandIsCertain: result.band !== undefined,
      estimate: result.estimate,
      outcomeMet: result.outcomeMet === true,
      missing: result.missing,
      subgroups,
    };
  });
}
