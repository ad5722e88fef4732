import type { Assessment } from './assessment.js';
import { cautionsOf, caveatsOf } from './cautions.js';
import { assumptionsText, inputsText, unreadText, unusedText } from './evidence.js';
import { questionLines } from './questions.js';
import { scoreText } from './score-lines.js';
import { lackingText } from './summary.js';

const bullets = (lines: readonly string[]): string => lines.map((line) => `- ${line}`).join('\n');

/** Markdown that reads as well unrendered: only lists, paragraphs and a little bold. */
export function detailOf(assessment: Assessment): string {
  const { verdicts, news2, signs } = assessment;
  const lacking = verdicts.filter(({ stance }) => stance === 'lacking');
  const shown = verdicts.filter(({ stance }) => stance !== 'lacking');
  if (!shown.includes(news2) && signs.findings.length > 0) shown.push(news2);
  const scores = shown.map((verdict) => `**${verdict.score.name}** ${scoreText(verdict, assessment)}`);
  if (lacking.length > 0) scores.push(`${lackingText(lacking)}.`);
  const questions = questionLines(assessment);
  const labelled = (label: string, text: string): string => text && `**${label}:** ${text}.`;
  return [
    labelled('Now', signs.findings.join(', ')),
    bullets(scores),
    cautionsOf(assessment).join(' '),
    questions.length > 0 && `**To settle the band**\n\n${bullets(questions)}`,
    labelled('Could not be read', unreadText(assessment)),
    labelled('Inputs', inputsText(assessment)),
    labelled('Not used', unusedText(assessment)),
    labelled('Assumed', assumptionsText(assessment)),
    caveatsOf(assessment).join(' '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
