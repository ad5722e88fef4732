// The inputs that could change a band, and what each answer would give.
import { resultText } from '../cards/phrases.js';
import { bandWords } from '../cards/score-lines.js';
import { INPUT_IDS, type InputId, isInputId, isLaboratory } from '../chart/catalogue.js';
import { NO, YES } from '../common/range.js';
import { boundsAt } from '../scores/evaluate.js';
import type { Assessment } from '../verdict/assessment.js';
import { type Standing, stanceOf } from '../verdict/standing.js';

const BEDSIDE_FIRST = [...INPUT_IDS.filter((id) => !isLaboratory(id)), ...INPUT_IDS.filter(isLaboratory)];

export const decidedBy = ({ standings }: Assessment, id: InputId): Standing[] =>
  standings.filter(
    ({ score, result }) =>
      !score.advisory &&
      !score.pool &&
      result.status === 'bounded' &&
      !result.outcomeMet &&
      result.decisive?.includes(id),
  );

/** The verdict's own question comes first. */
export const openInputs = (assessment: Assessment): InputId[] => [
  ...new Set([
    ...assessment.ask.question.filter(isInputId),
    ...BEDSIDE_FIRST.filter((id) => decidedBy(assessment, id).length > 0),
  ]),
];

/** Each score that the input could move, as it would stand after this answer. */
export function consequences(assessment: Assessment, id: InputId, answer: boolean): string[] {
  const inputs = { ...assessment.inputs, [id]: answer ? YES : NO };
  const mayReassure = assessment.unmet.length === 0 || (!answer && assessment.lowIf.join() === id);
  const moved = decidedBy(assessment, id).filter(({ stance }) => stance !== 'lacking');
  // NEWS2 turns on nearly every answer, so it is named only when nothing else does.
  const prognostic = moved.filter(({ score }) => !score.earlyWarning);
  return (prognostic.length > 0 ? prognostic : moved).map(({ score }) => {
    if (score.notApplicable?.(inputs) !== undefined) return `${score.name} would not apply`;
    if (score.outcomeMet?.(inputs)) return `${score.name}: already hypoxaemic`;
    const bounds = boundsAt(score, inputs);
    const band = bandWords({ ...bounds, stance: stanceOf(bounds, mayReassure) });
    return `${score.name} ${resultText(score, bounds)}${band ? `, ${band}` : ''}`;
  });
}
