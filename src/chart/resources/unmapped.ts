// Observations that no mapping covers, and that still must not pass in silence.
import { fieldsOf, isJson, type Json, listOf, textOf } from '../../common/json.js';
import type { Fact } from '../facts.js';
import { measure, type Provenance } from '../measure.js';
import type { ChartRules } from '../rules.js';
import { whyUnread } from './condition.js';
import { writtenValue } from './quantity.js';

export const isVitalSign = ({ category }: Json): boolean =>
  listOf(category).some((entry) =>
    listOf(fieldsOf(entry).coding).some((coding) => fieldsOf(coding).code === 'vital-signs'),
  );

const VITAL_SIGNS = ['spo2', 'respiratory-rate', 'pulse', 'systolic', 'temperature', 'oxygen-flow'] as const;

/** A vital sign in words or in a local code. Its unit and size tell which of ours it may be. */
export function addUnmappedVitalSign(facts: Fact[], observation: Json, about: Provenance, rules: ChartRules): void {
  const written = isJson(observation.valueQuantity) ? writtenValue(observation) : undefined;
  if (!written?.unit || whyUnread(observation.code, rules.terminology).length === 0) return;
  for (const concept of VITAL_SIGNS) {
    const guess = measure(concept, written, rules, about);
    if (!guess.problem) facts.push({ ...guess, low: NaN, high: NaN, problem: 'unmapped code' });
  }
}

// It goes on a card, so it must be no more than a test's name.
const PLAIN_NAME = /^[A-Za-z][A-Za-z0-9 ,+/-]{0,39}$/;
const PLAIN_CODE = /^\d[\d.-]{0,19}$/;

/** What to call a test that we have no name for: its display name, without LOINC's qualifiers, or else its code. */
export function testName(code: unknown): string | undefined {
  const codings = listOf(fieldsOf(code).coding).map(fieldsOf);
  const names = [...codings.map(({ display }) => display), fieldsOf(code).text].map(
    (name) => textOf(name)?.split(/ \[|\.| \(/, 1)[0],
  );
  const number = codings.map((coding) => textOf(coding.code)).find((text) => PLAIN_CODE.test(text ?? ''));
  return names.find((name) => PLAIN_NAME.test(name ?? '')) ?? (number && `test ${number}`);
}
