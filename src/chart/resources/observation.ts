import { type Calendar, DAY, isUndated, isVague, type Span } from '../../common/calendar.js';
import { fieldsOf, isAbsent, isJson, isList, type Json, listOf } from '../../common/json.js';
import {
  GCS_ANSWERS,
  isMeasureConcept,
  type Meaning,
  type MeasureConcept,
  measureOf,
  quantityOf,
} from '../concepts.js';
import { type Fact, type Measurement, UNDATED, type Written } from '../facts.js';
import { isOtherTest, LABORATORY_TESTS } from '../inputs/laboratory-tests.js';
import { measure, type Provenance } from '../measure.js';
import { wordsOf } from '../medication/dosage.js';
import { idIn, referenceIn, sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';
import { isConcept, withoutVetoed } from '../terminology.js';
import { addOxygenBesideSpo2, addOxygenInWords, gcsInWords, palpatedSystolic, typedValue } from './bedside-words.js';
import { addCodedFact, addCodedFacts, answersIn, flagsOf, hasValue, isBreathingSupport } from './coded-facts.js';
import { openOrder } from './order.js';
import { addOtherResult, addUnknownVitalSign } from './other-observations.js';
import { heldThrough } from './periods.js';
import { ownLimits, writtenPressures, writtenValue } from './quantity.js';
import { specimenOf } from './referents.js';
import { addTargetOfReading, writtenTarget } from './target.js';
import { typicalTestOf } from './typical-intervals.js';
import { addUnmappedBedsideEntry, isLaboratoryResult, isVitalSign, mayBeBedside } from './unmapped.js';

// Statuses are listed to accept, not to reject: real data has misspelt ones.
const RESULTED: ReadonlySet<unknown> = new Set(['final', 'amended', 'corrected', 'preliminary']);
const NONE: readonly Meaning[] = [];
const HARMLESS: readonly Meaning[] = ['harmless-observation'];

export const isWithdrawn = (status: unknown): boolean =>
  status !== 'final' && typeof status === 'string' && /^\s*(?:cancell?ed|entered.in.error)\s*$/i.test(status);

export function clinicalTime(observation: Json, calendar: Calendar): Span | undefined {
  const { end, start } = fieldsOf(observation.effectivePeriod);
  // `issued` stands in only for an absent time. An old result may be issued again today.
  return calendar.parse(
    observation.effectiveDateTime ?? observation.effectiveInstant ?? end ?? start ?? observation.issued,
  );
}

/**
 * Of several codes for one number, the specific one wins. Two that contradict each other, such as "SpO2 on air" and
 * "SpO2 on oxygen", give the general one.
 */
function candidateMeasures(questions: readonly Meaning[]): readonly MeasureConcept[] {
  const measures = questions.every(isMeasureConcept) ? questions : questions.filter(isMeasureConcept);
  if (measures.length < 2) return measures;
  if (measures.includes('pao2')) return ['pao2'];
  const specific = measures.filter((concept) => concept !== quantityOf(concept));
  const general = specific.map(quantityOf).filter(isMeasureConcept);
  if (specific.length > 0) return specific.length === 1 ? specific : general;
  return measures;
}

const isAirOrOxygen = (answer: Meaning): boolean =>
  isBreathingSupport(answer) || answer === 'positive' || answer.startsWith('not:');

function numberIn(holder: Json, concept: MeasureConcept, answers: readonly Meaning[]): Written | undefined {
  const isOxygen = concept === 'oxygen-flow' || concept === 'fio2';
  // "Room air" in place of a flow is an answer, and no unreadable number.
  if (isOxygen && (answers.some(isAirOrOxygen) || typeof holder.valueBoolean === 'boolean')) return undefined;
  const points = concept.startsWith('gcs-') ? GCS_ANSWERS.findIndex((answer) => answers.includes(answer)) + 1 : 0;
  if (points > 0) return { value: points, unit: '' };
  const inWords = concept === 'gcs' ? gcsInWords(holder) : undefined;
  const written = inWords ?? (concept === 'spo2-target' ? writtenTarget(holder) : writtenValue(holder));
  return written ?? (wasNotMeasured(holder) ? undefined : NO_VALUE);
}

const NO_VALUE: Written = { value: NaN, unit: '' };

/** These reasons say that there is a value, which we have not been given. */
const VALUE_WITHHELD = /^(?:error|masked|as-text|unsupported|not-a-number|(?:negative|positive)-infinity)$/;

/** A pressure or an SpO2 that cannot be obtained may be too low to measure. */
const wasTriedInVain = ({ dataAbsentReason: reason }: Json): boolean =>
  !isAbsent(reason) &&
  /\b(?:unable|un(?:obtain|record|detect|read)able|not? (?:obtain|record)able|no signal)/i.test(wordsOf(reason));

const wasNotMeasured = (holder: Json): boolean =>
  !isAbsent(holder.dataAbsentReason) &&
  !wasTriedInVain(holder) &&
  !listOf(fieldsOf(holder.dataAbsentReason).coding).some((coding) =>
    VALUE_WITHHELD.test(String(fieldsOf(coding).code)),
  );

function bestMeasurement(
  holder: Json,
  candidates: readonly MeasureConcept[],
  answers: readonly Meaning[],
  about: Provenance,
  rules: ChartRules,
): Measurement | undefined {
  let best: Measurement | undefined;
  for (const concept of candidates) {
    const written = numberIn(holder, concept, answers);
    // A panel holds its numbers in its parts.
    if (!written || (written === NO_VALUE && !isAbsent(holder.component ?? holder.hasMember))) return undefined;
    const hasRange = holder.referenceRange !== undefined && rules.limits.has(concept);
    const limits = hasRange ? ownLimits(holder, concept, written.unit, rules) : undefined;
    const measurement = measure(concept, written, rules, about, limits);
    if (written === NO_VALUE) return { ...measurement, problem: 'no value' };
    // A count and a percentage may be coded together; the unit tells which this is.
    if (!best || (best.problem && !measurement.problem)) best = measurement;
  }
  return best && dated(best);
}

function dated(measurement: Measurement): Measurement {
  const mayBeVague = measurement.quantity === 'barthel' || measurement.quantity === 'creatinine';
  const isPlaced = !isUndated(measurement) && (mayBeVague || !isVague(measurement));
  return isPlaced || measurement.problem ? measurement : { ...measurement, problem: 'no usable date' };
}

/** True when the holder is a blood pressure given as one value, which is then read or marked as unreadable. */
function addPressures(
  facts: Fact[],
  holder: Json,
  questions: readonly Meaning[],
  about: Provenance,
  rules: ChartRules,
): boolean {
  const isPanel = questions.includes('blood-pressure-panel');
  if (!isPanel && !(questions.includes('systolic') && holder.valueQuantity === undefined)) return false;
  const [systolic, diastolic] = writtenPressures(holder) ?? [];
  if (systolic && diastolic) {
    facts.push(
      dated(measure('systolic', systolic, rules, about)),
      dated(measure('diastolic', diastolic, rules, about)),
    );
    return true;
  }
  const felt = palpatedSystolic(holder);
  if (!felt && (questions.some(isMeasureConcept) || !(hasValue(holder) || wasTriedInVain(holder)))) return false;
  // One number under the panel's code may be any of three pressures.
  facts.push(dated(measure('systolic', felt ?? NO_VALUE, rules, about)));
  return true;
}

const isResult = ({ quantity }: Measurement): boolean =>
  quantity in LABORATORY_TESTS || quantity === 'leukocytes' || quantity.endsWith('-percent');

/** Ours: a culture takes up to this long. A later `issued`, or that of a correction, is no first report. */
const SLOWEST_RESULT = 7 * DAY;

function firstReported({ issued }: Json, { end, corrected }: Provenance, calendar: Calendar): number | undefined {
  const time = calendar.parse(issued)?.start ?? NaN;
  return corrected === undefined && time > end && time <= end + SLOWEST_RESULT ? time : undefined;
}

function addStatement(
  facts: Fact[],
  holder: Json,
  questions: readonly Meaning[],
  given: Provenance,
  observation: Json,
  rules: ChartRules,
): void {
  const answers = answersIn(holder, rules.terminology);
  const flags = holder.interpretation === undefined ? NONE : flagsOf(holder, rules.terminology);
  const about = flags.includes('critical-result')
    ? { ...given, isCritical: true, reported: firstReported(observation, given, rules.calendar) }
    : given;
  const isWhole = holder.component === undefined || wasTriedInVain(holder);
  if (isWhole && addPressures(facts, holder, questions, about, rules)) return;
  const isUnreadDevice = answers.length === 0 && questions.includes('oxygen-delivery');
  if (isUnreadDevice && addOxygenInWords(facts, typedValue(holder), about, rules)) return;
  // UK Core gives the flow as the value of "patient on oxygen".
  const isFlow = questions.includes('oxygen-therapy') && isJson(holder.valueQuantity);
  const candidates = isFlow ? (['oxygen-flow'] as const) : candidateMeasures(questions);
  const measured = bestMeasurement(holder, candidates, answers, about, rules);
  const isUnknown = questions.length === 0 && !answers.some(isBreathingSupport);
  // A vital sign that we read is judged by its value, whatever its flag says. Bedside tests are filed among them too.
  const isBedsideTest = questions.some(isOtherTest) || (isUnknown && about.isCritical === true && hasValue(holder));
  if (measured ? isResult(measured) : isBedsideTest || !isVitalSign(observation)) {
    // A "yes" on a questionnaire is not a positive blood culture.
    const said = answers.length > 0 && isLaboratoryResult(observation) ? [...flags, ...answers] : flags;
    addOtherResult(facts, holder, questions, said, about, measured, observation.status === 'preliminary', rules);
  } else if (isUnknown) {
    // A component in words, such as the cuff's size, only describes how its Observation was made.
    if (holder === observation || holder.valueQuantity !== undefined) addUnknownVitalSign(facts, holder, about);
  }
  if (measured) {
    facts.push(measured);
    if (measured.quantity === 'spo2') addOxygenBesideSpo2(facts, holder, about, rules);
    if (measured.quantity === 'spo2' && holder.referenceRange !== undefined)
      addTargetOfReading(facts, holder, about, rules);
    for (const question of measured.problem === 'no value' ? NONE : questions) {
      const implied = measureOf(question)?.implies;
      if (implied) addCodedFact(facts, about, implied, true);
    }
  }
  if (isFlow) addCodedFact(facts, about, 'oxygen-therapy', fieldsOf(holder.valueQuantity).value !== 0);
  else if (!measured || answers.length > 0) addCodedFacts(facts, holder, questions, answers, about, rules);
}

const OF_THE_PATIENT = /(?:^|\/)(?:Condition|Procedure|Encounter)\//;

/** An Observation with a `focus` may be about someone or something else, such as a fetus. */
function isAboutAnother({ focus, subject }: Json, questions: readonly Meaning[]): boolean {
  const patientId = idIn(subject, 'Patient');
  const isSetting = questions.some((question) => question === 'oxygen-flow' || question === 'fio2');
  return listOf(focus).some((target) => {
    const reference = referenceIn(target) ?? '';
    if (reference === referenceIn(subject) || (patientId && idIn(target, 'Patient') === patientId)) return false;
    // What a ventilator is set to is what its patient breathes.
    return !OF_THE_PATIENT.test(reference) && !(isSetting && idIn(target, 'Device'));
  });
}

function provenanceOf(observation: Json, { calendar, terminology }: ChartRules): Provenance {
  const { start, end } = clinicalTime(observation, calendar) ?? UNDATED;
  const isCorrection = observation.status === 'corrected' || observation.status === 'amended';
  return {
    start,
    end,
    source: sourceOf(observation, 'Observation'),
    specimen: specimenOf(observation, terminology),
    corrected: isCorrection ? (calendar.parse(observation.issued)?.start ?? 0) : undefined,
  };
}

export function readObservation(observation: Json, facts: Fact[], rules: ChartRules): boolean {
  const { code, component: components, status } = observation;
  const questions = rules.terminology.resolveObserved(code);
  if (!questions || isAbsent(code) || !(isAbsent(components) || isList(components))) return false;
  const mayMatter =
    questions.length > 0 ||
    observation.valueQuantity === undefined ||
    (observation.interpretation ?? observation.referenceRange) !== undefined ||
    typicalTestOf(observation, questions, rules) !== undefined;
  const isUnmapped = questions.length === 0 && mayBeBedside(code, observation, rules);
  if ((!mayMatter && !isUnmapped && isAbsent(components)) || isWithdrawn(status)) return true;
  if (observation.focus !== undefined && isAboutAnother(observation, questions)) return true;
  if (status === 'registered') {
    if (questions.length > 0) facts.push(openOrder(observation, questions, clinicalTime(observation, rules.calendar)));
    return true;
  }

  const about = provenanceOf(observation, rules);
  const period = observation.effectivePeriod;
  const own: Fact[] = RESULTED.has(status) && period === undefined ? facts : [];
  if (isUnmapped) addUnmappedBedsideEntry(own, observation, observation, about, rules);
  if (mayMatter || isUnmapped) addStatement(own, observation, questions, about, observation, rules);
  let isWhole = true;
  for (const component of listOf(components)) {
    const meanings = isJson(component) ? rules.terminology.resolveObserved(component.code) : undefined;
    if (!meanings || !isJson(component)) {
      isWhole = false;
      continue;
    }
    if (meanings.length === 0 && questions.every(isConcept) && mayBeBedside(component.code, observation, rules))
      addUnmappedBedsideEntry(own, component, observation, about, rules);
    // The components of a look-alike, such as a pulmonary artery pressure, are harmless and not unknown vital signs.
    const asked = withoutVetoed(meanings, questions);
    const isSetAside =
      asked.length === 0 && questions.some((meaning) => !isConcept(meaning) || meaning === HARMLESS[0]);
    addStatement(own, component, isSetAside ? HARMLESS : asked, about, observation, rules);
  }
  if (own === facts) return isWhole;
  for (const fact of heldThrough(period, own, rules.calendar)) {
    if (RESULTED.has(status)) facts.push(fact);
    // An Observation of unknown status may be true, so its facts are kept, but marked as unusable.
    else if (fact.kind === 'measurement') facts.push({ ...fact, problem: 'unknown status' });
    else if (fact.kind === 'coded') facts.push({ ...fact, present: undefined });
  }
  return RESULTED.has(status) ? isWhole : typeof status === 'string';
}
