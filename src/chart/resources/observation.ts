import { type Calendar, isVague, type Span } from '../../common/calendar.js';
import { GCS_ANSWERS, isMeasureConcept, type Meaning, type MeasureConcept, measureOf, MEASURES } from '../concepts.js';
import { type Evidence, type Fact, type Measurement, UNDATED, type Written } from '../facts.js';
import { fieldsOf, isAbsent, isJson, isList, type Json, listOf } from '../../common/json.js';
import { measure } from '../measure.js';
import { sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';
import { withoutVetoed } from '../terminology.js';
import { addFinding, addFindings } from './findings.js';
import { addPendingTests } from './order.js';
import { ownLimits, writtenEnds, writtenValue } from './quantity.js';

// Statuses are listed to accept, not to reject: real data has misspelt ones.
const RESULTED: ReadonlySet<unknown> = new Set(['final', 'amended', 'corrected', 'preliminary']);

export function clinicalTime(observation: Json, calendar: Calendar): Span | undefined {
  const { end, start } = fieldsOf(observation.effectivePeriod);
  // `issued` stands in only for an absent time. An old result may be issued again today.
  return calendar.parse(
    observation.effectiveDateTime ?? observation.effectiveInstant ?? end ?? start ?? observation.issued,
  );
}

/** Of several codes for one number, the specific one wins; two that contradict each other leave the general one. */
function candidateMeasures(questions: readonly Meaning[]): readonly MeasureConcept[] {
  const measures = questions.filter(isMeasureConcept);
  if (measures.length < 2) return measures;
  const specific = measures.filter((concept) => concept !== MEASURES[concept].quantity);
  const general = specific.map((concept) => MEASURES[concept].quantity).filter(isMeasureConcept);
  if (specific.length > 0) return specific.length === 1 ? specific : general;
  return measures;
}

function numberIn(holder: Json, concept: MeasureConcept, answers: readonly Meaning[]): Written | undefined {
  if (answers.length === 0) return writtenValue(holder);
  const points = concept.startsWith('gcs-') ? GCS_ANSWERS.findIndex((answer) => answers.includes(answer)) + 1 : 0;
  if (points > 0) return { value: points, unit: '' };
  // "Room air" in place of a flow is an answer, and no unreadable number.
  return concept === 'oxygen-flow' || concept === 'fio2' ? undefined : writtenValue(holder);
}

function addMeasurement(
  facts: Fact[],
  holder: Json,
  candidates: readonly MeasureConcept[],
  answers: readonly Meaning[],
  evidence: Evidence,
  rules: ChartRules,
): void {
  let best: Measurement | undefined;
  for (const concept of candidates) {
    const written = numberIn(holder, concept, answers);
    if (!written) return;
    const hasRange = holder.referenceRange !== undefined && rules.limits.has(concept);
    const limits = hasRange ? ownLimits(holder, concept, written.unit, rules) : undefined;
    const measurement = measure(concept, written, rules, evidence, limits);
    // A count and a percentage may be coded together; the unit tells which this is.
    if (!best || (best.problem && !measurement.problem)) best = measurement;
  }
  if (!best) return;
  const isPlaced = !Number.isNaN(evidence.start) && (!isVague(evidence) || best.quantity === 'barthel');
  const keepsOld = best.quantity === 'creatinine' && !Number.isNaN(evidence.start);
  facts.push(isPlaced || keepsOld || best.problem ? best : { ...best, problem: 'no usable date' });
  if (best.quantity === 'spo2' && holder.referenceRange !== undefined) addTarget(facts, holder, evidence, rules);
}

/** A prescribed saturation target often travels as the reading's reference range. */
function addTarget(facts: Fact[], holder: Json, evidence: Evidence, rules: ChartRules): void {
  for (const range of listOf(holder.referenceRange)) {
    const { low, high } = writtenEnds(fieldsOf(range));
    if (low && high)
      facts.push(measure('spo2-target', { value: low.value, upTo: high.value, unit: '%' }, rules, evidence));
  }
}

function addStatement(
  facts: Fact[],
  holder: Json,
  questions: readonly Meaning[],
  evidence: Evidence,
  rules: ChartRules,
): void {
  const answers = rules.terminology.resolve(holder.valueCodeableConcept) ?? [];
  // UK Core gives the flow as the value of "patient on oxygen".
  const isFlow = questions.includes('oxygen-therapy') && isJson(holder.valueQuantity);
  const candidates = isFlow ? (['oxygen-flow'] as const) : candidateMeasures(questions);
  addMeasurement(facts, holder, candidates, answers, evidence, rules);
  for (const question of questions) {
    const implied = measureOf(question)?.implies;
    if (implied && writtenValue(holder)) addFinding(facts, evidence, implied, true);
  }
  if (isFlow) addFinding(facts, evidence, 'oxygen-therapy', fieldsOf(holder.valueQuantity).value !== 0);
  else if (candidates.length === 0 || answers.length > 0)
    addFindings(facts, holder, questions, answers, evidence, rules);
}

export function readObservation(observation: Json, facts: Fact[], rules: ChartRules): boolean {
  const { terminology, calendar } = rules;
  const questions = terminology.resolve(observation.code);
  const components = observation.component;
  if (!questions || !(isAbsent(components) || isList(components))) return false;
  const saysSomething = questions.length > 0 || observation.valueCodeableConcept !== undefined;
  if (!saysSomething && isAbsent(components)) return true;

  const { status } = observation;
  if (status === 'registered') addPendingTests(facts, questions, clinicalTime(observation, calendar));
  if (!RESULTED.has(status)) return typeof status === 'string';

  const { start, end } = clinicalTime(observation, calendar) ?? UNDATED;
  const evidence = { start, end, source: sourceOf(observation, 'Observation') };
  if (saysSomething) addStatement(facts, observation, questions, evidence, rules);
  for (const component of listOf(components)) {
    if (!isJson(component)) continue;
    const own = terminology.resolve(component.code);
    if (own) addStatement(facts, component, withoutVetoed(own, questions), evidence, rules);
  }
  return true;
}
