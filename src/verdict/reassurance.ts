// "Low" is earned: it is said only when each of a short list of conditions is shown to hold.
import { type InputId, type Inputs, isNo, isYes } from '../chart/catalogue.js';
import { knownValue } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { HOUR } from '../common/calendar.js';
import { exceeds } from '../common/range.js';
import type { Evaluation } from '../scores/evaluate.js';
import { CRITICAL_EVENTS } from '../scores/leoss-phase.js';
import type { Findings } from './findings.js';
import type { Thresholds } from './service-definition.js';
import { CORE_VITAL_SIGNS } from './signs.js';
import { type ConditionForLow, CONDITIONS_FOR_LOW } from './verdict.js';

/** Patients whom the scores' cohorts hardly held. */
export const VULNERABILITIES: readonly InputId[] = ['immunosuppression', 'transplant', 'active-cancer', 'pregnancy'];

export const COMPLICATIONS: readonly InputId[] = [
  ...CRITICAL_EVENTS,
  'intensive-care',
  'acute-diagnosis',
  'cardiac-complication',
];

/** Known, and from the last few hours. A value that was typed in or came in a table has no time, and is taken as current. */
export function isCurrent({ readings, at = NaN }: Situation, id: InputId, { currentHours }: Thresholds): boolean {
  const { basis, evidence } = readings[id];
  return basis !== 'unknown' && !evidence.some(({ start }) => start < at - currentHours * HOUR);
}

export interface Known {
  readonly situation: Situation;
  readonly inputs: Inputs;
  readonly findings: Findings;
  readonly evaluations: readonly Evaluation[];
  readonly thresholds: Thresholds;
}

const HOLDS: Record<ConditionForLow, (known: Known) => boolean> = {
  'nothing-alarming': ({ inputs, findings: { signs, course, results, veryLow } }) =>
    signs.length + results.length + veryLow.length === 0 &&
    course.trend !== 'worse' &&
    course.dip === undefined &&
    !COMPLICATIONS.some((id) => isYes(inputs, id)),
  saturation: ({ situation, thresholds }) =>
    exceeds(knownValue(situation.readings.spo2)?.low ?? NaN, thresholds.reassuringSpo2),
  'on-air': ({ inputs }) => isNo(inputs, 'on-oxygen'),
  alert: ({ inputs }) => isNo(inputs, 'confusion'),
  'not-vulnerable': ({ inputs }) => VULNERABILITIES.every((id) => isNo(inputs, id)),
  'current-observations': ({ situation, thresholds }) =>
    CORE_VITAL_SIGNS.every((id) => isCurrent(situation, id, thresholds)),
  'read-in-full': ({ findings: { losses } }) => losses.gaps.length === 0,
  'nothing-unread': ({ findings: { losses } }) =>
    losses.unusable.length + losses.skipped + losses.diagnoses + losses.procedures === 0,
  // Ours: youth may outvote one high score, but not two.
  'at-most-one-high-score': ({ evaluations }) =>
    evaluations.filter(({ score, lowBand }) => !score.pool && lowBand?.level === 'high').length < 2,
};

export const unmetConditions = (known: Known): ConditionForLow[] =>
  CONDITIONS_FOR_LOW.filter((condition) => !HOLDS[condition](known));

const ANSWERED_BY: Partial<Record<ConditionForLow, InputId>> = { 'on-air': 'on-oxygen', alert: 'confusion' };

/** The bedside answers that would earn "low", when nothing else is lacking and the record does not speak against them. */
export function answersForLow(unmet: readonly ConditionForLow[], { readings }: Situation, inputs: Inputs): InputId[] {
  const isOpen = (id: InputId | undefined): id is InputId =>
    id !== undefined && readings[id].basis === 'unknown' && !readings[id].doubt && inputs.lastKnown?.[id]?.high !== 1;
  const answers = unmet.map((condition) => ANSWERED_BY[condition]);
  return answers.every(isOpen) ? answers : [];
}
