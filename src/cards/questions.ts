// What would settle an open band: bedside questions first, with the answer that each would give.
import type { Reading } from '../chart/reading.js';
import { boundsAfter } from '../scores/evaluate.js';
import { type InputId, INPUTS, isLaboratory } from '../chart/catalogue.js';
import { NO, YES } from '../common/range.js';
import { type Assessment, isPrognostic } from './assessment.js';
import { capitalised, listText } from '../common/text.js';
import { boundsText } from './verdict.js';

/** Each score that the input could move, as it would stand after this answer. */
export function consequences(assessment: Assessment, id: InputId, answer: boolean): string[] {
  const inputs = { ...assessment.inputs, [id]: answer ? YES : NO };
  const mayReassure = assessment.objection === undefined && !(answer && (id === 'on-oxygen' || id === 'confusion'));
  const moved = assessment.verdicts.filter(
    ({ score, result, stance }) =>
      !score.advisory && stance !== 'lacking' && result.status === 'bounded' && result.decisive?.includes(id),
  );
  // NEWS2 turns on nearly every answer, so it is named only when nothing else does.
  const named = moved.some(isPrognostic) ? moved.filter(isPrognostic) : moved;
  return named.map((verdict) => {
    const { score } = verdict;
    if (score.notApplicable?.(inputs) !== undefined) return `${score.name} would not apply`;
    if (score.outcomeMet?.(inputs)) return `${score.name} outcome met`;
    return `${score.name} ${boundsText(score, boundsAfter(verdict, id, inputs), mayReassure)}`;
  });
}

function questionLine(assessment: Assessment, id: InputId): string {
  const { question = '', answers = ['no', 'yes'] } = INPUTS[id];
  const { doubt } = assessment.situation.readings[id];
  const outcomes = answers.map((word, index) => {
    const effects = consequences(assessment, id, index === 1).join('; ');
    return effects && ` ${capitalised(word)}: ${effects}.`;
  });
  return `${question}${doubt ? ` (${capitalised(doubt)}.)` : ''}${outcomes.join('')}`;
}

/** What to do about a number that could change a band. */
function remedy({ situation, tests }: Assessment, id: InputId, { basis, value, unusable }: Reading): string {
  if (id === 'age' || id === 'comorbidities') return 'Confirm';
  if (basis !== 'unknown') {
    const limit = value?.limits?.upper;
    return limit && limit.low < limit.high ? 'Check the assay’s reference range for' : 'Needs an exact value of';
  }
  if (!isLaboratory(id)) return 'Measure';
  if (situation.pending?.has(id)) return 'Awaiting';
  if (value || unusable) return 'Look up';
  return tests.includes(id) ? 'No result in the last 48 hours for' : '';
}

export function questionLines(assessment: Assessment): string[] {
  const lines: string[] = [];
  const numbers = new Map<string, string[]>();
  for (const id of assessment.open) {
    if (INPUTS[id].question) {
      lines.push(questionLine(assessment, id));
    } else {
      const action = remedy(assessment, id, assessment.situation.readings[id]);
      numbers.set(action, [...(numbers.get(action) ?? []), INPUTS[id].label]);
    }
  }
  for (const [action, labels] of numbers) {
    if (action) lines.push(`${action} ${listText(labels)}.`);
    // A short list of tests is information. A long one, where testing is not advised, would read as advice.
    else if (labels.length <= 3 && !assessment.isLate) lines.push(`Not measured: ${listText(labels)}.`);
  }
  return lines;
}
