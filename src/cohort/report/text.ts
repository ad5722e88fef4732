import { printable, textTable } from '../output/text-table.js';
import { count, patients, percent } from '../validation/figures.js';
import type { Validation } from '../validation/validate.js';
import { said } from './answer.js';
import { breakdownTable, firstCardTable, reasonTable, stayTable } from './card-tables.js';
import { findingsOf } from './findings.js';
import { bandTable, cutOffTable, missingInputs, performanceTable, rankingTable } from './score-tables.js';
import { answersOf, cautionsOf, leftOutText } from './summary.js';
import type { Table } from './table.js';

/** A user's words are among these, and must not steer the terminal. */
const lines = (...all: readonly (string | undefined)[]): string =>
  said(...all)
    .map(printable)
    .join('\n');

export function tableText({ title, head, labels, rows, notes = [] }: Table): string {
  if (rows.length === 0) return '';
  return lines(title, ...[...textTable([head, ...rows], labels), ...notes].map((line) => `  ${line}`));
}

export const cautions = (notes: readonly string[]): string => lines(...notes.map((note) => `! ${note}`));

export const paragraphs = (blocks: readonly (string | undefined)[]): string => `${said(...blocks).join('\n\n')}\n`;

export function cohortText({ outcome, cohort }: Pick<Validation, 'outcome' | 'cohort'>): string {
  return lines(
    `${patients(cohort.n)}; ${count(cohort.events)} (${percent(cohort.events / cohort.n)}) with the outcome: ${outcome.description}.`,
    leftOutText(cohort),
    ...cohort.assumptions,
  );
}

/** The answers come last, where a terminal leaves them in view. A score's own tables are given when it is the only one. */
export function validationText(validation: Validation): string {
  const { scores } = validation;
  const ranked = tableText(rankingTable(validation));
  const isAlone = scores.length === 1;
  return paragraphs([
    ...scores.flatMap((score) => [
      lines(
        `── ${score.name} ──`,
        ...findingsOf(score),
        ...score.caveats.map((note) => `! ${note}`),
        missingInputs(score),
      ),
      ...(isAlone ? [performanceTable(score), bandTable(score), cutOffTable(score)].map(tableText) : []),
    ]),
    ...(isAlone || !ranked ? [] : ['── The scores ranked (--score ID prints one score’s tables) ──', ranked]),
    '── The card ──',
    ...[firstCardTable, stayTable, reasonTable, breakdownTable].map((table) => tableText(table(validation))),
    '── Summary ──',
    cohortText(validation),
    ...answersOf(validation).map(({ question, headline, sentences }) =>
      lines(question, ...[headline, ...sentences].map((sentence) => `  ${sentence}`)),
    ),
    cautions(cautionsOf(validation)),
  ]);
}
