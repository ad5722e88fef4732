import { evaluate } from '../../scores/evaluate.js';
import { type InputId, type Inputs, rangeOf } from '../../chart/catalogue.js';
import type { Band, Score } from '../../scores/score.js';
import type { Case } from '../statistics/tally.js';
import type { Participant } from './study.js';

export const SUBGROUPS = [
  { id: 'female', label: 'Female', input: 'sex', from: 0, to: 1 },
  { id: 'male', label: 'Male', input: 'sex', from: 1, to: 2 },
  { id: 'age-18-59', label: 'Age 18 to 59', input: 'age', from: 18, to: 60 },
  { id: 'age-60-74', label: 'Age 60 to 74', input: 'age', from: 60, to: 75 },
  { id: 'age-75-plus', label: 'Age 75 and over', input: 'age', from: 75, to: Infinity },
] as const;

/** What validation keeps of one score for one patient. Its value and band are those of the low end. */
export interface Mark extends Case {
  readonly band: Band | undefined;
  readonly complete: boolean;
  /** Whether both ends are in the band, so that a card would name it. */
  readonly bandIsCertain: boolean;
  /** One bit for each of SUBGROUPS. */
  readonly subgroups: number;
}

/** A patient whose sex is unknown, or whose age could fall in either of two groups, is in neither. */
const subgroupsOf = (inputs: Inputs): number =>
  SUBGROUPS.reduce((bits, { input, from, to }, index) => {
    const { low, high } = rangeOf(inputs, input);
    return low >= from && high < to ? bits | (1 << index) : bits;
  }, 0);

/** One score's results, a row for each patient. Columns of plain numbers keep a large cohort small in memory. */
export class MarkSheet {
  notApplicable = 0;
  outcomeMet = 0;
  readonly missing = new Map<InputId, number>();
  private readonly lows: number[] = [];
  private readonly estimates: number[] = [];
  private readonly bands: (Band | undefined)[] = [];
  private readonly certainty: ('not-applicable' | 'open' | 'band' | 'complete')[] = [];

  /** The fingerprints are of the patients that its scorecard and calibration were fitted on. */
  constructor(
    readonly score: Score,
    readonly fingerprints: readonly string[] = [],
  ) {}

  add(inputs: Inputs, row: number): void {
    const { result, lowBand } = evaluate(this.score, inputs);
    const scored = result.status === 'not-applicable' ? undefined : result;
    this.lows[row] = scored?.low ?? NaN;
    if (this.score.estimate) this.estimates[row] = scored?.estimate ?? NaN;
    this.bands[row] = lowBand;
    this.certainty[row] = result.status === 'bounded' ? (result.band ? 'band' : 'open') : result.status;
    if (!scored) this.notApplicable++;
    if (scored?.outcomeMet) this.outcomeMet++;
    for (const input of scored?.missing ?? []) this.missing.set(input, (this.missing.get(input) ?? 0) + 1);
  }

  /** In the order of the patients; null where the score does not apply. */
  marks(patients: readonly Participant<Entry>[], at: 'low' | 'estimate' = 'low'): (Mark | null)[] {
    return patients.map(({ event, kept: { row, subgroups } }) => {
      const certainty = this.certainty[row];
      if (certainty === 'not-applicable') return null;
      const value = (at === 'low' ? this.lows : this.estimates)[row] ?? NaN;
      const band = at === 'low' ? this.bands[row] : this.score.bands.findLast(({ from }) => value >= from);
      return { value, event, band, complete: certainty === 'complete', bandIsCertain: certainty !== 'open', subgroups };
    });
  }
}

/** A patient's place in the sheets. */
export interface Entry {
  readonly row: number;
  readonly subgroups: number;
}

/** What a study should keep of each patient, who is scored into every sheet. */
export function enterIn(sheets: readonly MarkSheet[]): (patient: { readonly inputs: Inputs }) => Entry {
  let rows = 0;
  return ({ inputs }) => {
    for (const sheet of sheets) sheet.add(inputs, rows);
    return { row: rows++, subgroups: subgroupsOf(inputs) };
  };
}
