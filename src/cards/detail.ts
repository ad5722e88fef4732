import type { Assessment } from './assessment.js';
import { inputsText, unusedText } from './evidence.js';
import { narrativeOf } from './narrative.js';
import { questionLines } from './questions.js';
import { lackingText } from './summary.js';

const bullets = (lines: readonly string[]): string => `- ${lines.join('\n- ')}`;
const labelled = (label: string, text: string): string => text && `**${label}:** ${text}.`;

/** Markdown that reads as well unrendered: only lists, paragraphs and a little bold. */
export function detailOf(assessment: Assessment, narrative = narrativeOf(assessment)): string {
  const scores = narrative.scores.map(({ verdict, text }) => `**${verdict.score.name}** ${text}`);
  const lacking = assessment.verdicts.filter(({ stance }) => stance === 'lacking');
  if (lacking.length > 0) scores.push(`${lackingText(lacking)}.`);
  const questions = questionLines(assessment);
  return [
    labelled('Now', narrative.signs),
    bullets(scores),
    narrative.cautions,
    questions.length > 0 && `**To settle the band**\n\n${bullets(questions)}`,
    labelled('Could not be read', narrative.unread),
    labelled('Inputs', inputsText(assessment)),
    labelled('Not used', unusedText(assessment)),
    labelled('Assumed', narrative.assumptions),
    narrative.caveats,
  ]
    .filter(Boolean)
    .join('\n\n');
}
