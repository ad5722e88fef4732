// From the text of a cell to the value of an input.
import { type InputId, INPUTS, isInputId } from '../../../chart/catalogue.js';
import { type Device, DEVICES, type MeasureConcept } from '../../../chart/concepts.js';
import type { Measurement, Written } from '../../../chart/facts.js';
import { splitPressures, measure } from '../../../chart/measure.js';
import type { ChartRules } from '../../../chart/rules.js';
import { dDimerAssay } from '../../../chart/units.js';
import { NO, type Range, UNKNOWN, YES } from '../../../common/range.js';
import { type DecimalMark, parseAnswer, parseNumber, saysNoValue } from './cell-text.js';
import type { Target } from './names.js';

export interface CellValue {
  readonly input: Target['input'];
  readonly value: Measurement | Range;
  /** Why the cell could not be used. Its value is then unknown, which is not the same as never recorded. */
  readonly problem?: string | undefined;
  /** What the oxygen is given with. */
  readonly device?: Device | undefined;
}

/** Undefined when the cell records nothing. `unit` is from another cell of its row. */
export type CellReader = (text: string, unit?: string) => CellValue | undefined;

const AMBIGUOUS = 'its point or comma may mark decimals or thousands; say which with --decimal';
const YEARS = /^(?:|a|y|yo|yrs?|years?)$/i;
const DAYS = /^(?:|d|days?)$/i;
const AIR = /^(?:ra|air|room air|on air|none)$/i;

const meaning = (value: Range, words: string): (readonly [string, Range])[] =>
  words.split(', ').map((word) => [word, value]);

const OWN_WORDS: Partial<Record<InputId, (readonly [string, Range])[]>> = {
  'on-oxygen': meaning(YES, 'o2'),
  'ever-smoked': [...meaning(NO, 'never'), ...meaning(YES, 'former, current, ex-smoker')],
  sex: [...meaning(NO, 'f, woman'), ...meaning(YES, 'm, man'), ...meaning(UNKNOWN, 'other, u')],
};

const ACVPU = new Map([
  ...meaning(NO, 'a, alert'),
  ...meaning(YES, 'c, v, p, u, confused, confusion, new confusion, voice, verbal, pain, unresponsive'),
]);

function answerReader(input: InputId, isAcvpu: boolean): CellReader {
  const [no = '', yes = ''] = INPUTS[input].answers ?? [];
  const own = isAcvpu ? ACVPU : new Map([[no, NO], [yes, YES], ...(OWN_WORDS[input] ?? [])]);
  const fault = isAcvpu ? 'it is none of A, C, V, P and U' : `it is neither "${yes}" nor "${no}"`;
  const problem = `${fault}; other answers need a --columns file`;
  // Sex or a level of consciousness that is coded as a number, or as yes and no, could mean either.
  const takesYesOrNo = input !== 'sex' && !isAcvpu;
  return (text) => {
    const general = parseAnswer(text);
    const value = own.get(text.toLowerCase()) ?? (takesYesOrNo || general === UNKNOWN ? general : undefined);
    return value ? { input, value } : { input, value: UNKNOWN, problem };
  };
}

/** Air or oxygen may be given as a device, in the words that a chart would use or as its concept. */
function oxygenReader({ terminology }: ChartRules): CellReader {
  const input = 'on-oxygen';
  const readAnswer = answerReader(input, false);
  return (text) => {
    const answer = readAnswer(text);
    if (!answer?.problem) return answer;
    const meanings: readonly string[] = [text.toLowerCase(), ...terminology.answerIn(text)];
    const device = DEVICES.find((kind) => meanings.includes(kind));
    if (device || meanings.includes('oxygen-therapy')) return { input, value: YES, device };
    return AIR.test(text) || meanings.includes('room-air') ? { input, value: NO } : answer;
  };
}

function wholeRange({ value, upTo = value, comparator }: Written, most: number): Range {
  const [low, high] = [Math.floor(value), Math.floor(upTo)];
  if (comparator === undefined) return { low, high };
  if (comparator === '<' || comparator === '<=')
    return { low: 0, high: comparator === '<' ? Math.ceil(value) - 1 : low };
  return { low: comparator === '>' && low === value ? low + 1 : low, high: most };
}

/** Completed years or days, or a count. An age may be under 18, which is for the caller to judge. */
function wholeNumberReader(input: InputId, decimal: DecimalMark): CellReader {
  const { plausible } = INPUTS[input];
  const units = input === 'days-ill' ? DAYS : YEARS;
  return (text, unit = '') => {
    if (saysNoValue(text)) return input === 'comorbidities' ? { input, value: plausible } : undefined;
    const written = parseNumber(text, decimal);
    if (typeof written !== 'object' || !units.test(written.unit || unit))
      return { input, value: plausible, problem: 'not a number' };
    const { low, high } = wholeRange(written, plausible.high);
    if (low < 0 || low > high || low > plausible.high) return { input, value: plausible, problem: 'implausible value' };
    return { input, value: { low, high: Math.min(high, plausible.high) } };
  };
}

const ON_AIR: Partial<Record<MeasureConcept, string>> = { 'oxygen-flow': '0 L/min', fio2: '21%' };
/** No patient is this warm in °C, or this cold in °F. */
const BETWEEN_SCALES = 60;

/** The part of a cell that holds this number. Empty when there is none. */
function numberText(text: string, { input, form }: Target, concept: MeasureConcept): string {
  if (input === 'systolic' || input === 'diastolic') {
    const pair = splitPressures(text);
    if (pair) return pair[input === 'systolic' ? 0 : 1];
    return form === 'pair' && input === 'diastolic' ? '' : text;
  }
  const air = ON_AIR[concept];
  return air && AIR.test(text) ? air : text;
}

/** Vital signs have one usual unit. Laboratory units overlap, unless the test has only one. */
export function usualUnit(concept: MeasureConcept, input: Target['input'], { units }: ChartRules): string {
  if (isInputId(input) && INPUTS[input].kind !== 'laboratory') return INPUTS[input].unit ?? '';
  const [only, another] = units.listFor(concept);
  return concept.endsWith('-percent') || input === 'spo2-target' ? '%' : another ? '' : (only?.display ?? '');
}

function measurementReader(
  target: Target,
  named: MeasureConcept,
  stated: string,
  decimal: DecimalMark,
  rules: ChartRules,
): CellReader {
  const { input, form } = target;
  // A cell with a unit of its own is still of the assay that the header names.
  const concept = named === 'd-dimer' ? (dDimerAssay(stated) ?? named) : named;
  const usual = usualUnit(concept, input, rules);
  return (cell, beside = '') => {
    const text = numberText(cell, target, concept);
    const written = parseNumber(text, decimal);
    if (!written && (text === '' || saysNoValue(text))) return undefined;
    const {
      value = NaN,
      upTo,
      comparator,
      unit: own,
    } = typeof written === 'object' ? written : ({} as Partial<Written>);
    const unit = own || beside || stated || (form === 'either-scale' && value > BETWEEN_SCALES ? '°F' : usual);
    const measured = measure(concept, { value, upTo, comparator, unit }, rules);
    return { input, value: measured, problem: written === 'ambiguous' ? AMBIGUOUS : measured.problem };
  };
}

export function cellReader(target: Target, unit: string, decimal: DecimalMark, rules: ChartRules): CellReader {
  const { concept, form } = target;
  if (concept) return measurementReader(target, concept, unit, decimal, rules);
  const input = target.input as InputId;
  if (input === 'on-oxygen') return oxygenReader(rules);
  return INPUTS[input].question ? answerReader(input, form === 'letters') : wholeNumberReader(input, decimal);
}

/** What is wrong with the unit that a column is said to be in, in words that follow its name. */
export function unitFault({ input, concept }: Target, stated: string, rules: ChartRules): string | undefined {
  if (!concept) return input === 'age' && !YEARS.test(stated) ? 'must be in years' : undefined;
  if (rules.units.find(concept, stated || usualUnit(concept, input, rules))) return undefined;
  const known = rules.units.listFor(concept).map(({ display }) => display || 'none');
  const fault = stated === '' ? 'has no unit' : `has the unit "${stated}", which is not known for ${concept}`;
  return `${fault}. Give one in brackets in its header, or in a --columns file: ${known.join(', ')}`;
}
