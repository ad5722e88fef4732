// Results and vital signs that are no input of ours. We need not know what they are to see that they are abnormal.
import { fieldsOf, type Json, listOf, textOf } from '../../common/json.js';
import type { Meaning } from '../concepts.js';
import type { Distance, Fact, Measurement, OtherObservation, Written } from '../facts.js';
import { isOtherTest, LABORATORY_TESTS, OTHER_TESTS } from '../inputs/laboratory-tests.js';
import type { Provenance } from '../measure.js';
import { wordsOf } from '../medication/dosage.js';
import { QUANTITIES } from '../quantities.js';
import type { ChartRules } from '../rules.js';
import { displayOf } from '../units.js';
import { hasValue, isCovidTest } from './coded-facts.js';
import { type Ends, referenceRanges, writtenValue } from './quantity.js';
import { inTypicalUnit, testNamedBy, typicalTestOf } from './typical-intervals.js';
import { testName } from './unmapped.js';

/** It goes on a card, so it must be no more than a unit. */
const PLAIN_UNIT = /^[A-Za-z0-9%/µ×^⁹³]{1,14}$/;

function shownValue(holder: Json): Written | undefined {
  const written = writtenValue(holder);
  if (!written || !Number.isFinite(written.value)) return undefined;
  const unit = displayOf(written.unit.slice(0, 40).replace(/\{.*\}/, ''));
  return { ...written, unit: PLAIN_UNIT.test(unit) ? unit : '' };
}

/** "2 of 2 bottles" begins with a number, and is none. */
function isNumber(holder: Json): boolean {
  const { value, unit = '' } = writtenValue(holder) ?? {};
  return Number.isFinite(value) && (holder.valueQuantity !== undefined || !unit.includes(' '));
}

/** A key for the test, so that a later result of the same test can replace this one. */
function codeOf({ code }: Json): string {
  const { coding, text } = fieldsOf(code);
  const first = fieldsOf(listOf(coding)[0]);
  return `${textOf(first.system) ?? ''}|${String(textOf(first.code) ?? textOf(text))}`;
}

const WITHIN: Distance = { widths: 0, isNarrow: false, shareOfLowerLimit: 1 };
const NOT_MEASURABLE: Distance = { ...WITHIN, widths: Infinity };

/** Of several intervals, such as one for each sex, the nearest counts. Undefined when there is none to compare with. */
function distanceOf(written: Written | undefined, ranges: readonly Ends[]): Distance | undefined {
  const { value = NaN, upTo = value, comparator, unit } = written ?? {};
  let nearest: Distance | undefined;
  for (const ends of ranges) {
    if ([ends.low, ends.high].some((end) => end?.unit && unit && end.unit.toLowerCase() !== unit.toLowerCase()))
      continue;
    const [low = 0, high = Infinity] = [ends.low?.value, ends.high?.value];
    const below = comparator?.startsWith('>') ? 0 : low - upTo;
    const above = comparator?.startsWith('<') ? 0 : value - high;
    const outside = Math.max(below, above, 0);
    if (outside === 0) return WITHIN;
    // An interval such as "over 60" has no width, so its limit stands for one.
    const widths = outside / (high === Infinity ? low : high - low);
    if (widths >= 0 && !(nearest && nearest.widths <= widths))
      nearest = {
        widths,
        isNarrow: low >= high / 2 || low < 0,
        shareOfLowerLimit: below > 0 && low > 0 ? upTo / low : 1,
      };
  }
  return nearest;
}

/** Ours: the drugs whose toxic level is close to the one that treats. Many laboratories give their range no type. */
const DRUG_NAME =
  /\b(?:lithium|digoxin|digitoxin|phenytoin|carbamazepine|valpro\w+|phenobarbit\w+|theophylline|tacrolimus|c[iy]closporine?|vancomycin|gentamicin|tobramycin|amikacin)\b/i;
/** A difference between large numbers that the body holds closely, so its interval is narrower than it looks. */
const GAP_NAME = /\banion gap\b/i;

/** Ours: a ferritin of 2,000 is part of COVID-19, and one of 40,000 is not. */
export const FERRITIN_WIDTHS = 25;

/** Whether a result is above every one of these ranges. A drug level that is too low poisons nobody. */
function isAboveAll(holder: Json, ranges: readonly Ends[]): boolean {
  const tops = ranges.map(({ high }) => ({ high }));
  return (distanceOf(writtenValue(holder), tops)?.widths ?? 0) > 0;
}

/** How far a result lies outside its own interval, allowing for the tests that cannot be judged by its width. */
function judgedDistance(holder: Json, questions: readonly Meaning[]): Distance | undefined {
  const isUnmapped = questions.length === 0;
  if (isUnmapped && isAboveAll(holder, referenceRanges(holder, 'therapeutic'))) return NOT_MEASURABLE;
  const ranges = referenceRanges(holder, 'normal');
  const distance = distanceOf(writtenValue(holder), ranges);
  if (questions.includes('ferritin')) return distance && distance.widths > FERRITIN_WIDTHS ? distance : WITHIN;
  if (!distance || distance === WITHIN || !isUnmapped) return distance;
  // Our limit cannot be applied to a haemoglobin under a local code, so any that is outside its interval is a doubt.
  if (testNamedBy(holder.code)?.isLimited) return NOT_MEASURABLE;
  const name = testName(holder.code) ?? '';
  if (DRUG_NAME.test(name) && isAboveAll(holder, ranges)) return NOT_MEASURABLE;
  return GAP_NAME.test(name) ? { ...distance, isNarrow: true } : distance;
}

/** For a number with no interval of its own. Undefined when there is no number, or it may be of another test. */
function typicalDistance(holder: Json, questions: readonly Meaning[], rules: ChartRules): Distance | undefined {
  const test = typicalTestOf(holder, questions, rules);
  const written = test && writtenValue(holder);
  if (!written || !isNumber(holder)) return undefined;
  const converted = inTypicalUnit(test, written, rules);
  // Under a local code, "Neutrophils" in % is not the count. Under a known code, an unknown unit may hide any value.
  if (!converted) return questions.length > 0 ? NOT_MEASURABLE : undefined;
  const [low, high] = test.typical.map((value) => ({ value, unit: '' }));
  const distance = distanceOf(converted, [{ low, high }]);
  return test.isLimited && distance !== WITHIN ? NOT_MEASURABLE : distance;
}

function add(
  facts: Fact[],
  concept: OtherObservation['concept'],
  test: string,
  { source, start, end, specimen, corrected }: Provenance,
  detail: OtherObservation['detail'],
  isConclusive = true,
): void {
  const fact: OtherObservation = {
    kind: 'coded',
    concept,
    present: isConclusive || undefined,
    source,
    start,
    end,
    specimen,
    corrected,
    test,
    detail,
  };
  facts.push(fact);
}

/** We read these numbers, but no score weighs them, so their own interval counts too. */
const JUDGED_BY_INTERVAL: readonly unknown[] = ['leukocytes', 'inr', 'pco2', 'troponin'];

/** A positive test is why the card exists, and some laboratories mark every one as critical. */
const isAboutTheVirus = (meaning: Meaning): boolean => isCovidTest(meaning) || meaning === 'not:sars-cov-2-test';

const VIRUS_NAME = /\bsars.?cov|\bcovid/i;

const BLOOD_CULTURE = /^(?:blood cultures?|culture,? blood|bacteria identified in blood)\b/i;
const NO_ORGANISM = /\b(?:no|not|none|neg\w*|sterile|ng\w{0,2}|pending|progress|incubat\w+|received|follow|see)\b/i;

/** A culture's result is the name of an organism, and often has no flag. */
function hasGrownInBlood(holder: Json): boolean {
  if (holder.valueQuantity !== undefined) return false;
  const answer = textOf(holder.valueString) ?? wordsOf(holder.valueCodeableConcept);
  return /[a-z]/i.test(answer) && !NO_ORGANISM.test(answer) && BLOOD_CULTURE.test(testName(holder.code) ?? '');
}

export function addOtherResult(
  facts: Fact[],
  holder: Json,
  questions: readonly Meaning[],
  flagsAndAnswers: readonly Meaning[],
  about: Provenance,
  measured: Measurement | undefined,
  isPreliminary: boolean,
  rules: ChartRules,
): void {
  const known = questions.find(isOtherTest);
  const isJudged = measured
    ? JUDGED_BY_INTERVAL.includes(measured.quantity)
    : questions.every((question) => question === known || question === 'ferritin' || question.startsWith('not:'));
  // For our own tests the critical flag stays on the measurement. A pO2 is the exception: it is dropped if it proves
  // venous, so its flag is kept here.
  const isOurs = measured !== undefined && measured.quantity in LABORATORY_TESTS && measured.concept !== 'po2';
  const isCritical = flagsAndAnswers.includes('critical-result') && !isOurs;
  const isAbnormal =
    flagsAndAnswers.some((meaning) => meaning === 'abnormal-result' || meaning === 'positive') ||
    (!measured && flagsAndAnswers.length === 0 && hasGrownInBlood(holder));
  const isComparable =
    isAbnormal || flagsAndAnswers.length > 0 || (holder.interpretation ?? holder.referenceRange) !== undefined;
  const isLeftToOurRules = isOurs && !isJudged;
  const own = isJudged ? judgedDistance(holder, questions) : WITHIN;
  const typical = own || isAbnormal ? undefined : typicalDistance(holder, questions, rules);
  // A normal result is kept too, because it takes the place of an abnormal one.
  const isWorthKeeping = !isLeftToOurRules && (isComparable || known || measured || typical) && hasValue(holder);
  if (!isCritical && !isWorthKeeping) return;
  if (questions.some(isAboutTheVirus) || flagsAndAnswers.includes('sars-cov-2-detected')) return;
  const distance = own ?? typical ?? (isAbnormal ? NOT_MEASURABLE : WITHIN);
  const isNamed = isCritical || distance !== WITHIN;
  const label = (known && OTHER_TESTS[known].label) ?? (measured && QUANTITIES[measured.quantity].label);
  const name = isNamed ? (label ?? testName(holder.code)) : undefined;
  if (VIRUS_NAME.test(name ?? '')) return;
  const written = isNamed ? shownValue(holder) : undefined;
  const detail = { name, written, isNumber: isNumber(holder), isCritical, reported: about.reported, distance };
  // "Haemolysed", "pending" and "no growth so far" do not show that the patient is any better.
  const isConclusive = detail.isNumber || isNamed || (flagsAndAnswers.includes('normal-result') && !isPreliminary);
  add(facts, 'other-result', measured?.quantity ?? codeOf(holder), about, detail, isConclusive);
}

/** Ours: what flowsheets file among the vital signs, and is no sign of illness. */
const HARMLESS_NAME =
  /\b(?:weight|height|length|bmi|body mass|bsa|body surface|circumference|pain|source|site|position|cuff|method|location)\b/i;
const HARMLESS_UNIT = /^(?:kg|g|cm|m|m2|kg\/m2|\[?(?:lbs?|oz|in)(?:_av|_i)?\]?)$/i;

/** For an entry among the vital signs whose code and answer both mean nothing to us. */
export function addUnknownVitalSign(facts: Fact[], holder: Json, about: Provenance): void {
  const name = testName(holder.code);
  if (!hasValue(holder) || HARMLESS_NAME.test(name ?? '') || HARMLESS_UNIT.test(writtenValue(holder)?.unit ?? ''))
    return;
  add(facts, 'unknown-vital-sign', codeOf(holder), about, {
    name,
    written: shownValue(holder),
    isNumber: isNumber(holder),
    isCritical: false,
    distance: WITHIN,
  });
}
