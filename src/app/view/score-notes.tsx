import { capitalised } from '../../common/text.js';
import { resultText } from '../../cards/phrases.js';
import type { Verdict } from '../../cards/verdict.js';
import { exactly, type Range } from '../../common/range.js';

interface Props {
  verdict: Verdict;
  objection: string | undefined;
  before: Range | undefined;
}

/** The verdict holds a percentage only where it may be said. */
export function ScoreNotes({
  verdict: { score, result, stance, band, observed, localRisk },
  objection,
  before,
}: Props) {
  const { calibration, cohort } = score;
  const risk =
    calibration && localRisk
      ? `Local risk of ${calibration.outcome}: ${localRisk} (${calibration.source}, ${calibration.patients} patients)`
      : observed && `${capitalised(score.outcome)} in ${observed} of this band`;
  const notes = [
    result.status === 'not-applicable' && capitalised(result.reason),
    stance === 'outcome-met' && `Its outcome (${score.outcome}) has already been met`,
    stance === 'withheld' && objection && `Not reassuring with ${objection}`,
    // The whole of it is too long for the tag.
    stance === 'could-be-high' && band?.includes(',') && capitalised(band),
    risk,
    result.status === 'bounded' &&
      result.estimate !== undefined &&
      stance !== 'lacking' &&
      `About ${resultText(score, exactly(result.estimate))}, by the model’s own rule for what is not measured`,
    cohort && `Fitted on ${cohort}`,
  ];
  return (
    <p class="notes small">
      {notes.flatMap((note) => (note ? `${note}. ` : []))}
      {before && <span class="was">From the chart alone: {resultText(score, before)}.</span>}
    </p>
  );
}
