// What the user has typed or chosen, and what it comes to.
import { numberText } from '../cards/phrases.js';
import type { Entered } from '../chart/situation.js';
import type { Measurement, Written } from '../chart/facts.js';
import { measure, parseWritten } from '../chart/measure.js';
import { isMeasurement, type Reading, type Readings } from '../chart/reading.js';
import type { ChartRules, SourcedLimits } from '../chart/rules.js';
import { convert } from '../chart/units.js';
import { INPUT_IDS, type InputId, INPUTS } from '../chart/catalogue.js';
import { exactly, NO, type Range, YES } from '../common/range.js';
import { type UnitChoice, unitChoices } from './unit-choices.js';

export interface Typed {
  readonly text: string;
  /** The label of a unit choice. */
  readonly unit: string;
  /** The upper limit of normal, in that unit. */
  readonly limit?: string;
}

export type Entry = boolean | Typed;
export type Entries = Partial<Record<InputId, Entry>>;

/** A unit may be chosen before there is a number. */
export const isGiven = (entry: Entry | undefined): entry is Entry =>
  typeof entry === 'object' ? entry.text.trim() !== '' : entry !== undefined;

export const chartedMeasurement = ({ evidence, stale }: Reading): Measurement | undefined =>
  [...evidence, ...(stale ? [stale] : [])].find(isMeasurement);

interface Interpreted {
  /** With a problem the input is unknown: the chart's value must not stand in for one that the user has disputed. */
  readonly value: Measurement | Range;
  readonly problem?: string | undefined;
}

function bareNumber(text: string): Written | undefined {
  // A number that is still being typed may end in its decimal mark.
  const written = parseWritten(text.trim().replace(/(?<=\d)[.,]$/, ''));
  return written?.unit === '' ? written : undefined;
}

function count(id: InputId, text: string): Interpreted {
  const { plausible } = INPUTS[id];
  const value = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (value >= plausible.low && value <= plausible.high) return { value: exactly(value) };
  const rule = `Type a whole number from ${plausible.low} to ${plausible.high}.`;
  return { value: plausible, problem: id === 'age' ? `The scores are for adults. ${rule}` : rule };
}

function explain(id: InputId, { problem }: Measurement, { unit, label }: UnitChoice): string | undefined {
  if (problem === undefined) return undefined;
  if (problem !== 'implausible value')
    return id === 'gcs' ? 'Type a whole number.' : 'Type a number alone, such as 12, 1.5 or <5.';
  const inUnit = (value: number): string => numberText((value * unit.per) / unit.times + unit.minus);
  const { low, high } = INPUTS[id].plausible;
  return `Expected ${`${inUnit(low)} to ${inUnit(high)} ${label}`.trim()}.`;
}

function interpretNumber(
  id: InputId,
  { text, unit, limit = '' }: Typed,
  charted: Reading,
  rules: ChartRules,
): Interpreted {
  const choice = unitChoices(id, rules).find(({ label }) => label === unit);
  if (!choice) return count(id, text);

  // The laboratory's own range still holds for a new value, unless that is of another D-dimer assay.
  const earlier = chartedMeasurement(charted);
  const isSameAssay = earlier && (id !== 'd-dimer' || earlier.concept === choice.concept);
  let limits: SourcedLimits | undefined = isSameAssay ? earlier.limits : rules.limits.get(choice.concept);
  const upper = convert(bareNumber(limit)?.value ?? NaN, choice.unit);
  const isBadLimit = limit.trim() !== '' && !(upper > (limits?.lower ?? 0));
  if (limits && upper > limits.lower) limits = { lower: limits.lower, upper: exactly(upper), origin: 'result' };

  const written = bareNumber(text);
  const isReadable = written && !isBadLimit && (id !== 'gcs' || Number.isInteger(written.value));
  const number = { ...(isReadable ? written : { value: NaN }), unit: choice.unit.ucum };
  const value = measure(choice.concept, number, rules, undefined, limits);
  return {
    value,
    problem: isBadLimit ? 'Type the upper limit of normal as a number, in the same unit.' : explain(id, value, choice),
  };
}

export function interpret(entries: Entries, chart: Readings, rules: ChartRules) {
  const entered: Entered = {};
  const problems: Partial<Record<InputId, string>> = {};
  for (const id of INPUT_IDS) {
    const entry = entries[id];
    if (!isGiven(entry)) continue;
    const { value, problem }: Interpreted =
      typeof entry === 'boolean' ? { value: entry ? YES : NO } : interpretNumber(id, entry, chart[id], rules);
    entered[id] = value;
    if (problem) problems[id] = problem;
  }
  return { entered, problems };
}

/** The entries for which the chart has since got something new. They would hide it. */
export function overtaken(entries: Entries, before: Readings, after: Readings): InputId[] {
  const gist = ({ value, evidence }: Reading): string => JSON.stringify([value, evidence.map(({ source }) => source)]);
  return INPUT_IDS.filter(
    (id) => isGiven(entries[id]) && after[id].evidence.length > 0 && gist(before[id]) !== gist(after[id]),
  );
}
