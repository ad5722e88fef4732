// Values that a program already holds. A mistake in the call throws; a value that is only implausible is reported.
import { type InputId, INPUTS, isInputId } from '../chart/catalogue.js';
import { type MeasureConcept, MEASURES, quantityOf } from '../chart/concepts.js';
import type { Measurement } from '../chart/facts.js';
import { measure } from '../chart/measure.js';
import type { ChartRules } from '../chart/rules.js';
import type { Entered } from '../chart/situation.js';
import { fieldsOf, isAbsent, isJson } from '../common/json.js';
import { exactly, NO, type Range, YES } from '../common/range.js';

/** Other ways in which an input is measured. */
const VARIANTS = ['urea-nitrogen', 'd-dimer-feu', 'd-dimer-ddu'] as const satisfies MeasureConcept[];
type Variant = (typeof VARIANTS)[number];

/** A laboratory result needs its unit. Any other number is taken to be in the usual one. */
export type PlainInputs = {
  readonly [Name in Exclude<InputId, 'sex'> | Variant]?: boolean | number | { value: number; unit: string } | undefined;
} & { readonly sex?: 'female' | 'male' | undefined };

const isVariant = (name: string): name is Variant => VARIANTS.includes(name as Variant);
const isMeasured = (name: string): name is MeasureConcept => Object.hasOwn(MEASURES, name);

function answerOf(id: InputId, given: unknown): Range {
  const answers: readonly unknown[] = id === 'sex' ? ['female', 'male'] : [false, true];
  if (answers.includes(given)) return given === answers[1] ? YES : NO;
  throw new TypeError(`${id} must be ${answers.map((answer) => JSON.stringify(answer)).join(' or ')}.`);
}

function countOf(id: InputId, given: unknown): Range {
  const { high } = INPUTS[id].plausible;
  if (typeof given === 'number' && given >= 0 && given <= high) return exactly(Math.floor(given));
  throw new TypeError(`${id} must be a number from 0 to ${high}.`);
}

function measurementOf(name: MeasureConcept, id: InputId, given: unknown, rules: ChartRules): Measurement {
  const usual = INPUTS[id].kind === 'laboratory' ? undefined : INPUTS[id].unit;
  const { value, unit } = isJson(given) ? given : { value: given, unit: usual };
  if (typeof value === 'number' && typeof unit === 'string') {
    const measured = measure(name, { value, unit }, rules);
    if (measured.problem !== 'unknown unit' && measured.problem !== 'no unit') return measured;
  }
  const units = rules.units.listFor(name).map(({ ucum }) => ucum);
  const forms = usual === undefined ? '{ value, unit }' : 'a number or { value, unit }';
  throw new TypeError(`${name} must be ${forms}, with a unit from: ${units.join(', ')}.`);
}

export function enteredFrom(inputs: unknown, rules: ChartRules): { entered: Entered; problems: string[] } {
  if (!isJson(inputs)) throw new TypeError('Expected an object of inputs, such as { age: 67, spo2: 93 }.');
  const entered: Entered = {};
  const problems: string[] = [];
  for (const [name, given] of Object.entries(inputs)) {
    const id = isVariant(name) ? quantityOf(name) : name;
    if (!isInputId(id)) throw new TypeError(`No input is called ${JSON.stringify(name)}.`);
    if (isAbsent(given)) continue;
    if (entered[id]) throw new TypeError(`${id} is given twice.`);
    if (INPUTS[id].question) entered[id] = answerOf(id, given);
    else if (!isMeasured(name)) entered[id] = countOf(id, given);
    else {
      const { problem } = (entered[id] = measurementOf(name, id, given, rules));
      if (problem) problems.push(`${name} is not used: ${problem}`);
    }
  }
  return { entered, problems };
}

export const isChild = ({ age }: Entered): boolean => Number(fieldsOf(age).high) < INPUTS.age.plausible.low;
