// When nothing may be called low risk.

import { type InputId, INPUTS, type Inputs, isYes } from '../chart/catalogue.js';
import { criticalPhaseSign } from '../scores/leoss-phase.js';
import { exceeds } from '../common/range.js';
import type { Situation } from './assessment.js';
import { readingText } from './phrases.js';
import type { Thresholds } from './service-definition.js';
import type { Signs } from './signs.js';

/** Patients whom the scores' cohorts hardly held. */
export const VULNERABILITIES: readonly InputId[] = ['immunosuppression', 'transplant', 'active-cancer', 'pregnancy'];

const VITAL_SIGNS: readonly InputId[] = ['spo2', 'respiratory-rate', 'systolic', 'pulse'];

export const vulnerabilitiesOf = (inputs: Inputs): string[] =>
  VULNERABILITIES.filter((id) => isYes(inputs, id)).map((id) => INPUTS[id].label);

export const criticalIllnessOf = (inputs: Inputs): string | undefined =>
  criticalPhaseSign(inputs) ?? (isYes(inputs, 'intensive-care') ? 'intensive care' : undefined);

/** The first thing that speaks against reassurance, worded to follow "COVID-19 with". */
export function objectionToLowRisk(
  { readings, unreadDiagnoses, skipped }: Situation,
  inputs: Inputs,
  signs: Signs,
  thresholds: Thresholds,
): string | undefined {
  const { spo2 } = readings;
  const isMeasured = spo2.basis !== 'unknown' && spo2.value !== undefined;
  if (signs.findings.length > 0) return 'abnormal vital signs';
  const criticalIllness = criticalIllnessOf(inputs);
  if (criticalIllness) return criticalIllness;
  if (isMeasured && !exceeds(spo2.value.low, thresholds.reassuringSpo2)) return readingText('spo2', spo2);
  if (isYes(inputs, 'on-oxygen')) return isYes(inputs, 'long-term-oxygen') ? 'long-term oxygen' : 'a need for oxygen';
  const vulnerability = vulnerabilitiesOf(inputs)[0];
  if (vulnerability) return vulnerability;
  if (!isMeasured) return 'no current SpO2';
  // An SpO2 of 25 may be a slip of the hand, or true.
  const doubtful = VITAL_SIGNS.find((id) => readings[id].unusable);
  if (doubtful) return `an unusable latest ${INPUTS[doubtful].label}`;
  const disputed = (['on-oxygen', 'confusion'] as const).find((id) => readings[id].doubt !== undefined);
  if (disputed) return `unclear entries on ${INPUTS[disputed].label}`;
  if (skipped?.malformed) return 'entries that could not be read';
  const isHistoryOpen = !!unreadDiagnoses?.unmapped || VULNERABILITIES.some((id) => inputs[id] === undefined);
  return isHistoryOpen ? 'an incomplete history' : undefined;
}
