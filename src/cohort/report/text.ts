import { textTable } from '../output/text-table.js';
import { count, listed, patients, percent } from '../validation/figures.js';
import type { Validation } from '../validation/validate.js';
import { exclusionsOf, findingsOf } from './findings.js';
import {
  bandTable,
  calibrationTable,
  comparisonTable,
  cutOffTable,
  FEW_EVENTS_NOTE,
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
  return `${text}\n${text.includes('†') ? `\n${FEW_EVENTS_NOTE}\n` : ''}`;
}

export function cohortText({ outcome, cohort }: Pick<Validation, 'outcome' | 'cohort'>): string {
  const exclusions = exclusionsOf(cohort);
  return [
    `${patients(cohort.n)}; ${count(cohort.events)} (${percent(cohort.events / cohort.n)}) with the outcome: ${outcome.description}.`,
    ...(exclusions.length > 0 ? [`Left out: ${listed(exclusions)}.`] : []),
    ...cohort.assumptions,
  ].join('\n');
}

/** The summary alone for several scores, and every table as well for a single one. */
export function validationText(validation: Validation): string {
  const detailed = validation.scores.length === 1;
  return paragraphs([
    cohortText(validation),
    tableText(summaryTable(validation)),
    'Complete: every input is known well enough to give one result. As charted: everyone, at the low end of their range.',
    ...validation.scores.flatMap((score) => [
      [`── ${score.name} ──`, ...findingsOf(score), cautions(score.caveats)].filter(Boolean).join('\n'),
      tableText(calibrationTable(score)),
      ...(detailed ? [bandTable(score), cutOffTable(score, 'all'), subgroupTable(score)].map(tableText) : []),
      detailed ? missingInputs(score) : '',
    ]),
    tableText(comparisonTable(validation, 'complete')),
    tableText(comparisonTable(validation, 'asCharted')),
    detailed ? '' : 'For bands, cut-offs and subgroups, add --report FILE, or name one score with --score.',
  ]);
}
