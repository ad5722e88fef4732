// The coded statements in an Observation or one of its components.
import type { Concept, Meaning } from '../concepts.js';
import type { Evidence, Fact } from '../facts.js';
import { isAbsent, type Json, listOf } from '../../common/json.js';
import type { ChartRules } from '../rules.js';

/** Codes that are a statement in themselves, as Observation.code, with no value or with a yes or a no. */
const STATEMENTS: ReadonlySet<Meaning> = new Set<Concept>([
  'room-air',
  'oxygen-therapy',
  'invasive-ventilation',
  'non-invasive-ventilation',
  'sars-cov-2-detected',
  'dyspnoea',
  'confusion',
  'smoker',
  'never-smoker',
]);

/** Answers that mean the same under any question, such as a local flowsheet row. */
const BREATHING_SUPPORT: readonly Concept[] = [
  'room-air',
  'oxygen-therapy',
  'invasive-ventilation',
  'non-invasive-ventilation',
  'cpap',
];

const ANSWERS_TO: ReadonlyMap<Meaning, readonly Concept[]> = new Map<Concept, Concept[]>([
  ['acvpu', ['alert', 'not-alert']],
  ['smoking-status', ['smoker', 'never-smoker']],
  ['pregnancy-status', ['pregnancy']],
]);

// The whole text must match: "NOT DETECTED" contains "DETECTED".
const POSITIVE_TEXT = /^\s*(detected|positive)\s*$/i;

const hasValue = (holder: Json): boolean =>
  Object.keys(holder).some((key) => key.startsWith('value') && !isAbsent(holder[key]));

function verdict(holder: Json, answers: readonly Meaning[]): boolean | undefined {
  if (typeof holder.valueBoolean === 'boolean') return holder.valueBoolean;
  if (answers.includes('not:positive')) return false;
  if (answers.includes('positive')) return true;
  return typeof holder.valueString === 'string' && POSITIVE_TEXT.test(holder.valueString) ? true : undefined;
}

function isPositiveTest(holder: Json, answers: readonly Meaning[], { terminology }: ChartRules): boolean {
  const flagged = (): boolean =>
    listOf(holder.interpretation).some((flag) => terminology.resolve(flag)?.includes('positive'));
  return verdict(holder, answers) ?? (answers.includes('sars-cov-2-detected') || flagged());
}

export function addFinding(facts: Fact[], evidence: Evidence, concept: Concept, present: boolean | undefined): void {
  facts.push({ kind: 'finding', concept, present, source: evidence.source, start: evidence.start, end: evidence.end });
}

export function addFindings(
  facts: Fact[],
  holder: Json,
  questions: readonly Meaning[],
  answers: readonly Meaning[],
  evidence: Evidence,
  rules: ChartRules,
): void {
  const support = BREATHING_SUPPORT.filter((concept) => answers.includes(concept));
  for (const concept of support) addFinding(facts, evidence, concept, true);

  for (const question of questions) {
    if (question === 'sars-cov-2-test') {
      if (isPositiveTest(holder, answers, rules)) addFinding(facts, evidence, 'sars-cov-2-detected', true);
    } else if (question === 'oxygen-delivery') {
      if (support.length === 0 && hasValue(holder)) addFinding(facts, evidence, 'oxygen-therapy', undefined);
    } else if (question === 'news2-scale-2') {
      // Someone scored the saturation on scale 2, whatever the points were.
      if (isAbsent(holder.dataAbsentReason)) addFinding(facts, evidence, question, holder.valueBoolean !== false);
    } else if (STATEMENTS.has(question)) {
      const stated = !hasValue(holder) && isAbsent(holder.dataAbsentReason);
      if (support.length === 0) addFinding(facts, evidence, question as Concept, stated || verdict(holder, answers));
    } else {
      const expected = ANSWERS_TO.get(question)?.filter((concept) => answers.includes(concept));
      for (const concept of expected ?? []) addFinding(facts, evidence, concept, true);
      if (question === 'acvpu' && expected?.length === 0 && hasValue(holder)) {
        addFinding(facts, evidence, 'not-alert', undefined);
      }
    }
  }
}
