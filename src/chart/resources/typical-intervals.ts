// What a result is compared with when its laboratory sends no reference interval, or we cannot apply our own limit.
import type { Json } from '../../common/json.js';
import type { Meaning } from '../concepts.js';
import type { Written } from '../facts.js';
import {
  isOtherTest,
  LABORATORY_TESTS,
  OTHER_TESTS,
  type OtherTest,
  type OtherTestId,
  type TestId,
  WHITE_COUNT,
} from '../inputs/laboratory-tests.js';
import type { ChartRules } from '../rules.js';
import { convert } from '../units.js';
import { namesIn } from './unmapped.js';

export interface TypicalTest {
  readonly id: OtherTestId | TestId | 'leukocytes';
  readonly typical: OtherTest['typical'];
  /** It is one for which we have limits of our own, which are nearer than an interval's. */
  readonly isLimited: boolean;
  readonly name: RegExp;
}

/** Ours: the whole names of the tests for which we have limits of our own. */
const LIMITED_NAMES = [
  ['haemoglobin', 'ha?emoglobin|hg?b'],
  ['lactate', 'lactate|lactic acid'],
  ['creatinine', 'creatinine'],
  ['sodium', 'sodium'],
  ['potassium', 'potassium'],
  ['platelets', 'platelets?|plt'],
  ['neutrophils', 'neutrophils?'],
  ['glucose', 'glucose'],
  ['blood-ph', 'ph'],
  ['troponin', '(?:hs.?)?troponin(?: [it])?'],
] as const;

const wholeName = (names: string): RegExp =>
  new RegExp(`^(?:(?:serum|plasma|blood) )?(?:${names})(?: count| level)?$`, 'i');

const OTHERS = [...Object.entries(OTHER_TESTS), ['leukocytes', WHITE_COUNT]] as [TypicalTest['id'], OtherTest][];

const TESTS: readonly TypicalTest[] = [
  ...OTHERS.map(([id, { typical, names }]) => ({ id, typical, isLimited: false, name: wholeName(names) })),
  ...LIMITED_NAMES.map(([id, names]) => ({
    id,
    typical: LABORATORY_TESTS[id].normal,
    isLimited: true,
    name: wholeName(names),
  })),
];

/** The test that an unmapped code is named like. A name can only make a result doubtful, and is never scored. */
export function testNamedBy(code: unknown): TypicalTest | undefined {
  const names = namesIn(code);
  return TESTS.find(({ name }) => names.some((text) => name.test(text)));
}

/** A standard code that we have not mapped is of some other specimen or kind, whatever its display says. */
export function typicalTestOf(holder: Json, questions: readonly Meaning[], rules: ChartRules): TypicalTest | undefined {
  if (questions.length === 0)
    return rules.terminology.knowsSystemOf(holder.code) ? undefined : testNamedBy(holder.code);
  const known = questions.find((question) => isOtherTest(question) || question === 'leukocytes');
  return known && TESTS.find(({ id }) => id === known);
}

/** The value in the unit of the typical interval. Undefined when its own unit is not one of that test's. */
export function inTypicalUnit({ id }: TypicalTest, written: Written, rules: ChartRules): Written | undefined {
  const unit = rules.units.find(id, written.unit);
  const { value, upTo = value, comparator } = written;
  return unit && { value: convert(value, unit), upTo: convert(upTo, unit), comparator, unit: '' };
}
