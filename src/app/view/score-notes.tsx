import { capitalised } from '../../common/text.js';
import { percentText, resultText } from '../../cards/phrases.js';
import type { Standing } from '../../verdict/standing.js';
import { exactly, type Range } from '../../common/range.js';

interface Props {
  standing: Standing;
  before: Range | undefined;
}

/** The standing holds a percentage only where it may be said. */
export function ScoreNotes({ standing: { score, result, stance, observed, localRisk }, before }: Props) {
  const { calibration, cohort } = score;
  const risk =
    calibration && localRisk
      ? `Local risk of ${calibration.outcome}: ${percentText(localRisk)} (${calibration.source}, ${calibration.patients} patients)`
      : observed !== undefined && `${capitalised(score.outcome)} in ${percentText(exactly(observed))} of this band`;
  const notes = [
    result.status === 'not-applicable' && capitalised(result.reason),
    stance === 'outcome-met' && 'What it predicts has already happened',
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
