import { INPUT_IDS, type InputId, type Inputs, type Value } from './catalogue.js';
import { NO, YES } from '../common/range.js';
import type { Evidence, Measurement, Problem } from './facts.js';

export type Basis =
  /** Found in the record. */
  | 'recorded'
  /** Worked out from other values, such as a count from a percentage. */
  | 'derived'
  /** "No", because its sources were read in full and hold nothing. */
  | 'none-recorded'
  /** From the site's `assume` setting. */
  | 'assumed'
  /** Typed in by a user, or given in a spreadsheet. */
  | 'entered'
  | 'unknown';

export interface Unusable extends Evidence {
  readonly problem: Problem | undefined;
}

/** One input, with where it came from or why it is not known. */
export interface Reading {
  readonly basis: Basis;
  /** Left out when nothing at all is known. */
  readonly value?: Value | undefined;
  readonly evidence: readonly (Evidence | Measurement)[];
  /** The last value, when it is too old to use. */
  readonly stale?: Evidence | Measurement | undefined;
  /** A value that could not be used, and is no older than the one that was. */
  readonly unusable?: Unusable | Measurement | undefined;
  /** Why the record leaves the input open although it says something about it. */
  readonly doubt?: string | undefined;
}

export type Readings = Readonly<Record<InputId, Reading>>;

export const NOT_KNOWN: Reading = { basis: 'unknown', evidence: [] };
export const NONE_RECORDED: Reading = { basis: 'none-recorded', value: NO, evidence: [] };

export const recordedYes = (evidence: readonly Evidence[]): Reading => ({ basis: 'recorded', value: YES, evidence });

export const inDoubt = (doubt: string, evidence: readonly Evidence[]): Reading => ({
  basis: 'unknown',
  evidence,
  doubt,
});

export const isMeasurement = (evidence: Evidence | Measurement): evidence is Measurement => 'written' in evidence;

// Filling in a copy of this keeps every Inputs object one shape, which makes the scores' look-ups several times quicker.
const NO_INPUTS: Inputs = { ...Object.fromEntries(INPUT_IDS.map((id) => [id, undefined])) };

export function inputsOf(readings: Readings): Inputs {
  const inputs = { ...NO_INPUTS };
  for (const id of INPUT_IDS) inputs[id] = readings[id].value;
  return inputs;
}
