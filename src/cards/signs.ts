// The patient comes before the score: what the vital signs say, whatever any score does.
import type { Readings } from '../chart/reading.js';
import { contributions, type Evaluation } from '../scores/evaluate.js';
import { type InputId, type Inputs, isYes, rangeOf } from '../chart/catalogue.js';
import { certainQsofa } from '../scores/qsofa.js';
import { exceeds, reaches } from '../common/range.js';
import type { Indicator } from './cds-hooks.js';
import { readingText } from './phrases.js';
import type { Thresholds } from './service-definition.js';

export interface Signs {
  readonly indicator: Indicator;
  /** Worst first, such as "SpO2 86%" and "NEWS2 7". Empty when the indicator is `info`. */
  readonly findings: readonly string[];
}

const RED_SCORE = 3;

export function readSigns(readings: Readings, inputs: Inputs, news2: Evaluation, thresholds: Thresholds): Signs {
  const hasLowTarget = isYes(inputs, 'spo2-target-88-92') || isYes(inputs, 'long-term-oxygen');
  const critical: InputId[] = [];
  const spo2Floor = hasLowTarget ? thresholds.criticalSpo2WithTarget : thresholds.criticalSpo2;
  if (!reaches(rangeOf(inputs, 'spo2').high, spo2Floor)) critical.push('spo2');
  if (!exceeds(rangeOf(inputs, 'systolic').high, thresholds.criticalSystolic)) critical.push('systolic');
  const qsofa = certainQsofa(inputs);

  const red = new Set(critical);
  const conflicting: string[] = [];
  const mayBeRed = news2.explored.some(({ most }) => most.peak >= RED_SCORE);
  for (const { term, low, high } of mayBeRed ? contributions(news2.score, inputs) : []) {
    const id = term.axes[0]?.input;
    if (!id || high < RED_SCORE) continue;
    const { value, evidence } = readings[id];
    if (low >= RED_SCORE) red.add(id);
    // One of two simultaneous readings is alarming. It is not certain, but it must not pass in silence.
    else if (value && value.low < value.high && evidence.length > 1)
      conflicting.push(`${readingText(id, readings[id])} (readings differ)`);
  }

  const findings = [...red].map((id) => (id === 'confusion' ? 'confused or not alert' : readingText(id, readings[id])));
  findings.push(...conflicting);
  if (qsofa >= 2) findings.push(`qSOFA ${qsofa}`);
  const { result } = news2;
  if (result.status !== 'not-applicable' && result.low >= thresholds.warningNews2) {
    findings.push(`NEWS2 ${result.low}${result.high > result.low ? ' or more' : ''}`);
  }
  if (findings.length === 0) return { indicator: 'info', findings };
  const isCritical = (critical.length > 0 || qsofa >= 2) && !isYes(inputs, 'invasive-ventilation');
  return { indicator: isCritical ? 'critical' : 'warning', findings };
}
