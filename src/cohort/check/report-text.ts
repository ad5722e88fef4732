import { numberText } from '../../cards/phrases.js';
import { printable, type TextRow, textTable } from '../output/text-table.js';
import type { ScoreCoverage } from './coverage.js';
import { type CheckReport, type ListedCode, mostFrequent } from './survey.js';
import type { SuspectUnit } from './units.js';

const LONGEST_DISPLAY = 50;

const STAND_INS =
  'Nobody here is eligible. If some do have COVID-19, look for its codes among the unmapped ones, or try another --as-of.\n' +
  'The next two tables read each adult as if COVID-19 had been diagnosed at the last hospital visit.';

function section(title: string, head: TextRow, rows: readonly TextRow[], figuresFrom?: number): string {
  return rows.length === 0
    ? ''
    : [title, ...textTable([head, ...rows], figuresFrom).map((line) => `  ${line}`)].join('\n');
}

const counts = (record: Readonly<Record<string, number>>, separator = ', '): string =>
  Object.entries(record)
    .map(([name, count]) => `${count} ${name}`)
    .join(separator);

function overview({ patients, resources }: CheckReport): string {
  const { total, eligible, skipped, areStandIns } = patients;
  return [
    `Patients: ${total}, of whom ${eligible} can be scored.${eligible < total ? ` Skipped: ${counts(skipped, '; ')}.` : ''}`,
    counts(resources) && `Resources: ${counts(resources)}.`,
    areStandIns && STAND_INS,
  ]
    .filter(Boolean)
    .join('\n');
}

function coverage({ patients: { counted }, inputs, scores }: CheckReport): string[] {
  if (counted === 0) return [];
  // Neither a few nor all but a few may round to none or all.
  const share = (count: number): string => {
    const percent = Math.round((100 * count) / counted);
    if (count === 0) return '-';
    return percent === 0 ? '<1%' : percent === 100 && count < counted ? '>99%' : `${percent}%`;
  };
  const heldBackBy = ({ missing }: ScoreCoverage): string =>
    Object.entries(missing)
      .sort(([, a], [, b]) => b - a)
      .slice(0, 3)
      .map(([id, count]) => `${id} ${share(count)}`)
      .join(', ');
  return [
    section(
      `Scores, over ${counted} patients`,
      ['Score', 'Complete', 'Band certain', 'Does not apply', 'Most often missing'],
      scores.map((score) => [
        score.name,
        share(score.complete),
        score.banded === null ? '' : share(score.banded),
        share(score.notApplicable),
        heldBackBy(score),
      ]),
    ),
    section(
      'Inputs ("assumed" is a no from a silent record, or the site’s own assumption)',
      ['Input', 'Found', 'Assumed', 'Stale', 'Unusable', 'Missing'],
      inputs.map(({ id, found, assumed, stale, unusable, missing }) => [
        id,
        ...[found, assumed, stale, unusable, missing].map(share),
      ]),
      1,
    ),
  ];
}

function suspicionText({ count, implausible, spread, fits }: SuspectUnit): string {
  const finding = spread
    ? `median ${numberText(spread.median)} and 95th percentile ${numberText(spread.percentile95)} of ${count} values`
    : `${implausible} of ${count} values are implausible`;
  return fits === undefined ? finding : `${finding}; they would fit ${fits || 'a fraction'}`;
}

function codeRow({ count, usedIn, system, code, display = '', unit }: ListedCode): TextRow {
  const name = display.length > LONGEST_DISPLAY ? `${display.slice(0, LONGEST_DISPLAY - 1)}…` : display;
  return [count, usedIn, system.replace(/^https?:\/\/(?:.*\/(?=.{5}))?/, ''), code, unit ? `${name} [${unit}]` : name];
}

export function reportText(report: CheckReport, top: number): string {
  const codes = mostFrequent(report.unmappedCodes, top).sort((a, b) => a.usedIn.localeCompare(b.usedIn));
  const codeHead = ['Entries', 'In', 'System', 'Code', 'Display'];
  const blocks = [
    overview(report),
    ...coverage(report),
    section(
      'Values that suggest a wrong unit',
      ['Input', 'Unit', 'Finding'],
      report.suspectUnits.map((suspect) => [suspect.concept, suspect.unit, suspicionText(suspect)]),
    ),
    section(
      'Unknown units, whose values are not used',
      ['Values', 'Input', 'Unit', 'Known units'],
      report.unknownUnits
        .slice(0, top)
        .map(({ count, concept, unit, known }) => [count, concept, unit || '(none)', known.join(', ')]),
    ),
    section(
      'Unknown code systems, whose entries are not read',
      ['Entries', 'Codes', 'System', 'Looks like'],
      report.unknownSystems
        .slice(0, top)
        .map(({ entries, codes, system, looksLike }) => [
          ...[entries, codes, system],
          looksLike ? `${looksLike.title}: an alias would map ${looksLike.entries} entries` : '',
        ]),
    ),
    section(
      'Unmapped codes whose names suggest a concept (guesses: judge each)',
      [...codeHead, 'May be'],
      codes.flatMap((code) => (code.mayBe ? [[...codeRow(code), code.mayBe]] : [])),
    ),
    section(
      'Other frequent unmapped codes (most are of no use to any score)',
      codeHead,
      codes.filter(({ mayBe }) => !mayBe).map(codeRow),
    ),
    counts(report.uncoded) &&
      printable(`Entries with no system and code, which cannot be mapped: ${counts(report.uncoded)}.`),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
