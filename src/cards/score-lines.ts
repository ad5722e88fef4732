// A line for each score: its result, its band and what it is a risk of.
import { exactly } from '../common/range.js';
import type { Assessment } from './assessment.js';
import { resultText } from './phrases.js';
import type { Verdict } from './verdict.js';

/** What follows the score's name. */
export function scoreText(verdict: Verdict, { objection }: Pick<Assessment, 'objection'>): string {
  const { score, result, stance, band, observed, localRisk } = verdict;
  if (result.status === 'not-applicable') return `does not apply: ${result.reason}.`;
  const outOf = score.unit === 'points' ? ` of ${score.scale.high}` : '';
  const { estimate, status } = result;
  const about =
    estimate !== undefined && status === 'bounded' ? ` (about ${resultText(score, exactly(estimate))})` : '';
  const figure = `${resultText(score, result)}${about}${outOf}${band ? `, ${band}` : ''}`;
  if (score.earlyWarning) return `${figure}.`;
  if (stance === 'outcome-met') return `${figure}: its outcome (${score.outcome}) has already been met.`;

  const cohort = score.cohort ? ` Fitted on ${score.cohort}.` : '';
  if (stance === 'withheld')
    return `${figure} for ${score.outcome}; not reassuring with ${objection ?? 'these findings'}.${cohort}`;
  const { calibration } = score;
  const local =
    calibration && localRisk
      ? ` Local risk of ${calibration.outcome}: ${localRisk} (${calibration.source}, ${calibration.patients} patients).`
      : '';
  return `${figure}: ${score.outcome}${observed && !local ? ` in ${observed} of this band` : ''}.${cohort}${local}`;
}

/** Whether the line holds a percentage from the score's own cohort. */
export const quotesPercentage = ({ score, stance, observed, localRisk }: Verdict): boolean =>
  stance !== 'not-applicable' &&
  stance !== 'lacking' &&
  (score.unit === 'percent' || (observed !== undefined && !localRisk));
