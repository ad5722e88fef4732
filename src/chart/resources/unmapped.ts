// Observations that no mapping covers, and that still must not pass in silence.
import { fieldsOf, isAbsent, type Json, listOf, textOf } from '../../common/json.js';
import type { MeasureConcept } from '../concepts.js';
import type { Fact } from '../facts.js';
import { measure, type Provenance } from '../measure.js';
import type { ChartRules } from '../rules.js';
import { addCodedFact, addCodedFacts, alertnessIn, answersIn } from './coded-facts.js';
import { writtenPressures, writtenValue } from './quantity.js';

/** The categories are checked again for each component, so only the first few are read, to bound the work. */
const MOST_CATEGORIES = 5;
const firstFew = (list: unknown): readonly unknown[] => listOf(list).slice(0, MOST_CATEGORIES);

function isInCategory({ category }: Json, name: RegExp): boolean {
  for (const entry of firstFew(category)) {
    const { coding, text } = fieldsOf(entry);
    for (const one of firstFew(coding)) if (name.test(textOf(fieldsOf(one).code) ?? '')) return true;
    if (name.test(textOf(text) ?? '')) return true;
  }
  return false;
}

export const isVitalSign = (observation: Json): boolean => isInCategory(observation, /^vital.?signs?$/i);

export const isLaboratoryResult = (observation: Json): boolean => isInCategory(observation, /^laboratory$/i);

/** Whether an unknown code may be a bedside entry. A standard code may be one only if it is filed as a vital sign. */
export const mayBeBedside = (code: unknown, observation: Json, { terminology }: ChartRules): boolean =>
  isVitalSign(observation) || !(terminology.knowsSystemOf(code) || isLaboratoryResult(observation));

/** Ours. A matching name only makes the input doubtful. The value itself is never used. */
const NAMES: readonly (readonly [MeasureConcept, RegExp])[] = [
  ['spo2', /\b(?:s[ap]o2|sats?\b|(?:o2|oxygen) saturation|pulse ox)/i],
  ['respiratory-rate', /\b(?:rr|resps?|respirations?|respirat\w+ rate)\b/i],
  ['pulse', /\b(?:^hr|pulse(?! ox)|heart rate)\b/i],
  ['systolic', /\b(?:s?bp|nibp|systolic|blood pressure)\b/i],
  ['temperature', /\btemp(?:erature)?\b/i],
  ['oxygen-flow', /\b(?:o2|oxygen) \(?(?:flow|l\b|lpm|lit)/i],
  ['fio2', /\bfio2\b/i],
  ['charted-news2', /\b(?:[nm]ews ?2?|early warning)\b/i],
  ['gcs', /\b(?:gcs|glasgow coma)\b/i],
];
/** A percentage or a bare score could be anything, so these are known by their name alone. */
const BY_NAME_ONLY: readonly MeasureConcept[] = ['fio2', 'gcs', 'charted-news2'];
const DEVICE_NAME = /\b(?:o2|oxygen) (?:device|delivery|therapy)\b/i;
/** The whole name, since its answer is believed when that is a level of consciousness too. */
const ALERTNESS_NAME = /^(?:ac?vpu|level of consciousness|conscious(?:ness)? level)(?: scale| score)?$/i;
/** Words in a standard code's name that show it is not the patient's present value, as in "maximum heart rate". */
const LOOK_ALIKE =
  /\b(?:mean|diastolic|fo?etal|max|min(?:imum)?\b|target|goal|set\b|venous|pulmonary|exercise|difference)/i;
const LONGEST_NAME = 100;

export const namesIn = (code: unknown): string[] =>
  [...listOf(fieldsOf(code).coding).map((coding) => fieldsOf(coding).display), fieldsOf(code).text].filter(
    (name) => typeof name === 'string',
  );

/**
 * Guesses which vital sign an unmapped entry may be, from its name or from its unit and size, and adds an unusable
 * measurement of that sign. The card can then say that vital signs could not be read.
 */
export function addUnmappedBedsideEntry(
  facts: Fact[],
  holder: Json,
  observation: Json,
  about: Provenance,
  rules: ChartRules,
): void {
  const isStandard = rules.terminology.knowsSystemOf(holder.code);
  const goesByUnit = !isStandard && isVitalSign(observation);
  const names = namesIn(holder.code).filter(({ length }) => length <= LONGEST_NAME);
  const isNamed = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  if (isStandard && isNamed(LOOK_ALIKE)) return;
  const written = writtenPressures(holder)?.[0] ?? writtenValue(holder);
  if (!written || Number.isNaN(written.value)) {
    const isInWords = !isAbsent(holder.valueString ?? holder.valueCodeableConcept);
    if (isInWords && isNamed(DEVICE_NAME) && answersIn(holder, rules.terminology).length === 0)
      addCodedFact(facts, about, 'oxygen-therapy', undefined);
    if (isInWords && isNamed(ALERTNESS_NAME)) {
      const answers = alertnessIn(holder, answersIn(holder, rules.terminology), rules.terminology);
      if (answers.includes('alert') || answers.includes('not-alert'))
        addCodedFacts(facts, holder, ['acvpu'], answers, about, rules);
    }
    return;
  }
  for (const [concept, name] of NAMES) {
    const isOfThatName = isNamed(name);
    if (!isOfThatName && (!goesByUnit || written.unit === '' || BY_NAME_ONLY.includes(concept))) continue;
    const guess = measure(concept, written, rules, about);
    if (!guess.problem || guess.problem === 'no unit')
      facts.push({ ...guess, low: NaN, high: NaN, problem: 'unmapped code' });
  }
}

// It goes on a card, so it must be no more than a test's name.
const PLAIN_NAME = /^[A-Za-z][A-Za-z0-9 ,+/-]{0,39}$/;
const PLAIN_CODE = /^\d[\d.-]{0,19}$/;

/** What to call a test that we have no name for: its display name, without LOINC's qualifiers, or else its code. */
export function testName(code: unknown): string | undefined {
  const names = namesIn(code).map((name) => name.split(/ \[|\.| \(/, 1)[0]);
  const number = listOf(fieldsOf(code).coding)
    .map((coding) => textOf(fieldsOf(coding).code))
    .find((text) => PLAIN_CODE.test(text ?? ''));
  return names.find((name) => PLAIN_NAME.test(name ?? '')) ?? (number && `test ${number}`);
}
