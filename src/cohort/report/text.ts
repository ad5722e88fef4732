import { textTable } from '../output/text-table.js';
import { count, listed, patients, percent } from '../validation/figures.js';
import type { Validation } from '../validation/validate.js';
import { exclusionsOf, findingsOf } from './findings.js';
import {
  bandTable,
  calibrationTable,
  comparisonTable,
  cutOffTable,
  footnotesTo,
  missingInputs,
  subgroupTable,
  summaryTable,
  type Table,
} from './tables.js';

export function tableText({ title, head, labels, rows }: Table): string {
  if (rows.length === 0) return '';
  return [title, ...textTable([head, ...rows], labels).map((line) => `  ${line}`)].join('\n');
}

export const cautions = (notes: readonly string[]): string => notes.map((note) => `! ${note}`).join('\n');

export function paragraphs(blocks: readonly (string | undefined)[]): string {
  const text = blocks.filter(Boolean).join('\n\n');
  return `${[text, ...footnotesTo(text)].join('\n\n')}\n`;
}

export function cohortText({ outcome, cohort }: Pick<Validation, 'outcome' | 'cohort'>): string {
  const exclusions = exclusionsOf(cohort);
  return [
    `${patients(cohort.n)}; ${count(cohort.events)} (${percent(cohort.events / cohort.n)}) with the outcome: ${outcome.description}.`,
    ...(exclusions.length > 0 ? [`Left out: ${listed(exclusions)}.`] : []),
    ...cohort.assumptions,
  ].join('\n');
}

/** The summary comes last, where a terminal leaves it in view. */
export function validationText(validation: Validation): string {
  const cutOffs = validation.scores.length === 1 ? 'all' : 'main';
  return paragraphs([
    cohortText(validation),
    ...validation.scores.flatMap((score) => [
      [`── ${score.name} ──`, ...findingsOf(score), cautions(score.caveats), missingInputs(score)]
        .filter(Boolean)
        .join('\n'),
      ...[calibrationTable(score), bandTable(score), cutOffTable(score, cutOffs), subgroupTable(score)].map(tableText),
    ]),
    '── Summary ──',
    ...[
      comparisonTable(validation, 'complete'),
      comparisonTable(validation, 'asCharted'),
      summaryTable(validation),
    ].map(tableText),
    'Complete: the inputs give one result. As charted: everyone, at the low end of their range.',
  ]);
}
