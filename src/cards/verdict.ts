import type { Readings } from '../chart/reading.js';
import type { Bounds, Evaluation } from '../scores/evaluate.js';

import type { Band, Score } from '../scores/score.js';
import { bandText, percentText, resultText } from './phrases.js';

/** What may be said of one score. The JSON result keeps its band whatever the stance. */
export type Stance =
  | 'not-applicable'
  /** Too much is missing for its range to mean anything. */
  | 'lacking'
  /** Its outcome has already happened. */
  | 'outcome-met'
  /** It would reassure, and something about the patient forbids that. */
  | 'withheld'
  /** The band is open, and may be a high one. */
  | 'could-be-high'
  /** The band is open, and is not a high one. */
  | 'not-high'
  | 'unbanded'
  | Band['level'];

export interface Verdict extends Evaluation {
  readonly stance: Stance;
  /** The band in words, where it may be said. */
  readonly band: string | undefined;
  /** The paper's observed percentage and the site's own, where they may be said. */
  readonly observed: string | undefined;
  readonly localRisk: string | undefined;
}

/** Where a score without bands starts to read as good news. */
const REASSURING_PERCENT = 10;

const soundsReassuring = ({ id, level }: Band): boolean => level === 'low' || id.includes('low');

export function stanceOf({ lowBand, highBand }: Pick<Bounds, 'lowBand' | 'highBand'>, mayReassure: boolean): Stance {
  if (!lowBand || !highBand) return 'unbanded';
  if (lowBand.level === 'high') return 'high';
  if (highBand.level === 'high') return 'could-be-high';
  if (!mayReassure && soundsReassuring(lowBand)) return 'withheld';
  return lowBand.level === highBand.level ? lowBand.level : 'not-high';
}

function bandWords(stance: Stance, { lowBand, highBand }: Pick<Bounds, 'lowBand' | 'highBand'>): string | undefined {
  if (!lowBand || !highBand || stance === 'withheld' || stance === 'lacking') return undefined;
  if (stance === 'outcome-met' && lowBand.level !== 'high') return undefined;
  if (stance === 'could-be-high')
    return soundsReassuring(lowBand) ? 'could be high' : `at least ${bandText(lowBand)}, could be high`;
  return lowBand === highBand ? bandText(lowBand) : `${bandText(lowBand)} to ${bandText(highBand)}`;
}

export const boundsText = (score: Score, bounds: Bounds, mayReassure: boolean): string =>
  [resultText(score, bounds), bandWords(stanceOf(bounds, mayReassure), bounds)].filter(Boolean).join(', ');

/** Most of its laboratory inputs are missing, or its range covers most of its scale. */
function lacksTooMuch({ score, result, lowBand, highBand }: Evaluation, readings: Readings): boolean {
  if (result.status !== 'bounded' || (score.earlyWarning && lowBand?.level !== 'low')) return false;
  if (lowBand && (lowBand === highBand || lowBand.level === 'high')) return false;
  const { tests } = score;
  if (tests.filter((id) => readings[id].basis === 'unknown').length > tests.length / 2) return true;
  return result.high - result.low > 0.6 * (score.scale.high - score.scale.low);
}

export interface Circumstances {
  readonly readings: Readings;
  readonly mayReassure: boolean;
  /** Ventilated, in shock or the like: then even an intermediate band would mislead. */
  readonly isCriticallyIll: boolean;
  readonly isLate: boolean;
}

export function verdictOn(
  evaluation: Evaluation,
  { readings, mayReassure, isCriticallyIll, isLate }: Circumstances,
): Verdict {
  const { score, result, lowBand, highBand, explored } = evaluation;
  let stance = stanceOf(evaluation, mayReassure);
  if (result.status === 'not-applicable') stance = 'not-applicable';
  else if (result.outcomeMet) stance = 'outcome-met';
  else if (lacksTooMuch(evaluation, readings)) stance = 'lacking';
  else if (stance === 'intermediate' && isCriticallyIll && !score.earlyWarning) stance = 'withheld';
  else if (stance === 'unbanded' && !mayReassure && result.low < REASSURING_PERCENT) stance = 'withheld';

  const mayQuote = !isLate && !['withheld', 'outcome-met', 'lacking'].includes(stance);
  const observed = mayQuote && lowBand === highBand ? lowBand?.observed : undefined;
  const localRisk = mayQuote && result.status !== 'not-applicable' ? result.localRisk : undefined;
  return {
    score,
    result,
    lowBand,
    highBand,
    explored,
    stance,
    band: bandWords(stance, evaluation),
    observed: observed === undefined ? undefined : percentText({ low: observed, high: observed }),
    localRisk: localRisk && percentText(localRisk),
  };
}
