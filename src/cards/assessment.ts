// From a chart to all that is decided about it. The card and the app only put this into words.
import { HOUR } from '../common/calendar.js';
import type { Topic } from '../chart/chart.js';
import type { ChartReading } from '../chart/read-chart.js';
import { inputsOf, type Readings } from '../chart/reading.js';
import { boundsAfter, evaluate, type Evaluation } from '../scores/evaluate.js';
import { INPUT_IDS, type InputId, type Inputs, isLaboratory, isYes } from '../chart/catalogue.js';
import { CRITICAL_EVENTS } from '../scores/leoss-phase.js';
import type { Score } from '../scores/score.js';
import type { Indicator } from './cds-hooks.js';
import { criticalIllnessOf, objectionToLowRisk, VULNERABILITIES } from './reassurance.js';
import type { ServiceDefinition } from './service-definition.js';
import { readSigns, type Signs } from './signs.js';
import { type Verdict, verdictOn } from './verdict.js';

/** A service with its scores loaded. Every service checks NEWS2, and PRIORITY decides whether tests are worth suggesting. */
export interface Panel {
  readonly definition: ServiceDefinition;
  readonly scores: readonly Score[];
  readonly news2: Score;
  readonly priority: Score;
  /** From `inputsRead`. */
  readonly inputs: readonly InputId[];
}

/** A chart reading, or for a calculator the readings alone. */
export type Situation = { readonly readings: Readings } & Partial<ChartReading>;

export interface Assessment {
  readonly panel: Panel;
  readonly situation: Situation;
  readonly inputs: Inputs;
  /** In the order of the panel's scores. */
  readonly verdicts: readonly Verdict[];
  readonly news2: Verdict;
  readonly signs: Signs;
  readonly indicator: Indicator;
  /** Why nothing may be called low risk, if so. */
  readonly objection: string | undefined;
  /** Past the stage at which the scores were validated. */
  readonly isLate: boolean;
  /** The inputs that could change a band, bedside ones first. */
  readonly open: readonly InputId[];
  /** Those of them that it is worth ordering a test for. */
  readonly tests: readonly InputId[];
}

/** What a card with these scores reads, in the catalogue's order. */
export function inputsRead(scores: readonly Score[], news2: Score): InputId[] {
  const read = new Set<InputId>([
    ...[...scores, news2].flatMap((score) => [...score.inputs, ...(score.alsoReads ?? [])]),
    ...VULNERABILITIES,
    ...CRITICAL_EVENTS,
    ...(['gcs', 'long-term-oxygen', 'chronic-dialysis', 'intensive-care'] as const),
  ]);
  return INPUT_IDS.filter((id) => read.has(id));
}

export const topicsOf = ({ inputs }: Pick<Panel, 'inputs'>): Topic[] =>
  inputs.some(isLaboratory) ? [...inputs, 'pending-tests'] : [...inputs];

export const isInHospital = ({ setting }: Situation): boolean => setting === 'emergency' || setting === 'inpatient';

/** A published prognosis: the only kind that sets the indicator. */
export const isPrognostic = ({ score }: Evaluation): boolean => !score.advisory && !score.earlyWarning;

/** On chronic dialysis urea is always raised, so a score must be high without it. */
export function isHighOnItsMerits(evaluation: Evaluation, inputs: Inputs): boolean {
  if (evaluation.lowBand?.level !== 'high') return false;
  if (!isYes(inputs, 'chronic-dialysis')) return true;
  return boundsAfter(evaluation, 'urea', { ...inputs, urea: undefined }).lowBand?.level === 'high';
}

function openInputs(verdicts: readonly Verdict[]): InputId[] {
  const decisive = new Set<InputId>();
  for (const { score, result } of verdicts) {
    if (score.advisory || result.status === 'not-applicable' || result.outcomeMet) continue;
    for (const id of result.decisive ?? []) decisive.add(id);
  }
  return decisive.size === 0 ? [] : OPEN_ORDER.filter((id) => decisive.has(id));
}

const BEDSIDE_FIRST: readonly InputId[] = ['on-oxygen', 'dyspnoea', 'confusion'];
const OPEN_ORDER = [...new Set([...BEDSIDE_FIRST, ...INPUT_IDS.filter((id) => !isLaboratory(id)), ...INPUT_IDS])];

/** Tests that were not done. One that exists but could not be read or used is to be looked up, not repeated. */
function untested(open: readonly InputId[], { readings, pending }: Situation): InputId[] {
  return open.filter((id) => isLaboratory(id) && readings[id].value === undefined && !pending?.has(id));
}

export function assess(situation: Situation, panel: Panel): Assessment {
  const { readings, at, presentation } = situation;
  const { thresholds } = panel.definition;
  const inputs = inputsOf(readings);
  const evaluations = panel.scores.map((score) => evaluate(score, inputs));
  const evaluationOf = (score: Score): Evaluation =>
    evaluations.find((known) => known.score === score) ?? evaluate(score, inputs);

  const earlyWarning = evaluationOf(panel.news2);
  const signs = readSigns(readings, inputs, earlyWarning, thresholds);
  const objection = objectionToLowRisk(situation, inputs, signs, thresholds);
  const isLate =
    at !== undefined && presentation !== undefined && at - presentation.end > thresholds.validatedHours * HOUR;
  const circumstances = {
    readings,
    mayReassure: objection === undefined,
    isCriticallyIll: criticalIllnessOf(inputs) !== undefined,
    isLate,
  };
  const judge = (evaluation: Evaluation): Verdict => verdictOn(evaluation, circumstances);
  const verdicts = evaluations.map(judge);
  const isHigh = verdicts.some((verdict) => isPrognostic(verdict) && isHighOnItsMerits(verdict, inputs));

  const open = openInputs(verdicts);
  const candidates = isLate ? [] : untested(open, situation);
  const isWorthTesting = (): boolean =>
    isInHospital(situation) || evaluationOf(panel.priority).lowBand?.level !== 'low';
  return {
    panel,
    situation,
    inputs,
    verdicts,
    news2: verdicts.find(({ score }) => score === panel.news2) ?? judge(earlyWarning),
    signs,
    indicator: signs.indicator === 'info' && isHigh ? 'warning' : signs.indicator,
    objection,
    isLate,
    open,
    tests: candidates.length > 0 && isWorthTesting() ? candidates : [],
  };
}
