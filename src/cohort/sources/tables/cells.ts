// From the text of a cell to the value of an input.
import type { MeasureConcept } from '../../../chart/concepts.js';
import type { Measurement, Written } from '../../../chart/facts.js';
import { measure } from '../../../chart/measure.js';
import type { ChartRules } from '../../../chart/rules.js';
import { dDimerAssay } from '../../../chart/units.js';
import { type InputId, INPUTS } from '../../../chart/catalogue.js';
import { NO, type Range, UNKNOWN, YES } from '../../../common/range.js';
import { type DecimalMark, parseAnswer, parseNumber, saysNoValue } from './cell-text.js';
import type { Target } from './headers.js';

export interface CellValue {
  readonly value: Measurement | Range;
  /** Why the cell could not be used. Its value is then unknown, which is not the same as never recorded. */
  readonly problem?: string | undefined;
}

/** Undefined when the cell records nothing. */
export type CellReader = (text: string) => CellValue | undefined;

const AMBIGUOUS = 'its point or comma may mark decimals or thousands; say which with --decimal';
const YEARS = /^(?:|a|y|yo|yrs?|years?)$/i;

function answerReader(input: InputId): CellReader {
  const [no = '', yes = ''] = INPUTS[input].answers ?? [];
  const own = new Map([
    [no, NO],
    [yes, YES],
  ]);
  if (input === 'on-oxygen') own.set('air', NO).set('room air', NO).set('oxygen', YES);
  if (input === 'ever-smoked') own.set('never', NO).set('former', YES).set('current', YES);
  if (input === 'sex') own.set('f', NO).set('m', YES).set('other', UNKNOWN).set('u', UNKNOWN);
  const problem = `it is neither "${yes}" nor "${no}"; other answers need a --columns file`;
  return (text) => {
    const answer = own.get(text.toLowerCase()) ?? parseAnswer(text);
    // Sex coded as a number or as yes and no could mean either.
    const isClear = answer && (input !== 'sex' || answer === UNKNOWN || own.has(text.toLowerCase()));
    return isClear ? { value: answer } : { value: UNKNOWN, problem };
  };
}

function wholeRange({ value, upTo = value, comparator }: Written, most: number): Range {
  const [low, high] = [Math.floor(value), Math.floor(upTo)];
  if (comparator === undefined) return { low, high };
  if (comparator === '<' || comparator === '<=')
    return { low: 0, high: comparator === '<' ? Math.ceil(value) - 1 : low };
  return { low: comparator === '>' && low === value ? low + 1 : low, high: most };
}

/** Completed years, or a count. An age may be under 18, which is for the caller to judge. */
function wholeNumberReader(input: InputId, decimal: DecimalMark): CellReader {
  const { plausible } = INPUTS[input];
  return (text) => {
    if (saysNoValue(text)) return input === 'age' ? undefined : { value: plausible };
    const written = parseNumber(text, decimal);
    if (typeof written !== 'object' || !YEARS.test(written.unit)) return { value: plausible, problem: 'not a number' };
    const { low, high } = wholeRange(written, plausible.high);
    if (low < 0 || low > high || low > plausible.high) return { value: plausible, problem: 'implausible value' };
    return { value: { low, high: Math.min(high, plausible.high) } };
  };
}

function measurementReader(named: MeasureConcept, unit: string, decimal: DecimalMark, rules: ChartRules): CellReader {
  // A cell with a unit of its own is still of the assay that the header names.
  const concept = named === 'd-dimer' ? (dDimerAssay(unit) ?? named) : named;
  return (text) => {
    const written = parseNumber(text, decimal);
    if (!written && saysNoValue(text)) return undefined;
    const { value, upTo, comparator, unit: own } = typeof written === 'object' ? written : ({} as Partial<Written>);
    const measured = measure(concept, { value: value ?? NaN, upTo, comparator, unit: own || unit }, rules);
    return { value: measured, problem: written === 'ambiguous' ? AMBIGUOUS : measured.problem };
  };
}

/** Throws, with `column` as its subject, when the unit will not do. */
export function cellReader(
  { input, concept }: Target,
  stated: string,
  column: string,
  decimal: DecimalMark,
  rules: ChartRules,
): CellReader {
  const { question, kind, unit: ownUnit = '' } = INPUTS[input];
  if (question) return answerReader(input);
  if (!concept) {
    if (input === 'age' && !YEARS.test(stated)) throw new Error(`${column} must be in years.`);
    return wholeNumberReader(input, decimal);
  }
  // Vital signs have one usual unit, and a temperature in °F is implausible in °C. Laboratory units overlap.
  const unit = stated || (kind === 'laboratory' ? '' : ownUnit);
  if (rules.units.find(concept, unit)) return measurementReader(concept, unit, decimal, rules);
  const known = rules.units.listFor(concept).map(({ display }) => display || 'none');
  const fault = unit === '' ? 'has no unit' : `has the unit "${unit}", which is not known for ${concept}`;
  throw new Error(
    `${column} ${fault}. Give one in brackets in its header, or in a --columns file: ${known.join(', ')}.`,
  );
}
