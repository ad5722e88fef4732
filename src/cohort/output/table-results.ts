// For a person to read, so it says of a score only what the card would.
import { assess, type Assessment, type Panel } from '../../cards/assessment.js';
import { listText } from '../../common/text.js';
import { resultText } from '../../cards/phrases.js';
import { vulnerabilitiesOf } from '../../cards/reassurance.js';
import type { Stance, Verdict } from '../../cards/verdict.js';
import { INPUTS } from '../../chart/catalogue.js';
import type { ResultFormat } from './format.js';
import { columnLayout, type TextRow } from './text-table.js';

/** The first rows decide the widths, so that the rest need not be held. */
const ROWS_MEASURED = 500;
const NAMED_INPUTS = 3;

const LEGEND =
  'A range spans all that the missing inputs could give. n/a: the score does not apply. --explain shows more.';

const IN_BRIEF: Partial<Record<Stance, string>> = {
  'outcome-met': 'outcome met',
  'could-be-high': 'could be high',
  lacking: 'lacks data',
};

function cellOf({ score, result, band, stance }: Verdict): string {
  if (result.status === 'not-applicable') return 'n/a';
  return [resultText(score, result), IN_BRIEF[stance] ?? band].filter(Boolean).join(' ');
}

function noteOf({ situation, signs, open, isLate, inputs }: Assessment): string {
  const needed = open.slice(0, NAMED_INPUTS).map((id) => INPUTS[id].label);
  const vulnerabilities = vulnerabilitiesOf(inputs);
  return [
    situation.gaps?.length && 'not read in full',
    signs.findings.join(', '),
    isLate && `day ${situation.dayOfIllness ?? 1}: not validated`,
    vulnerabilities.length > 0 && `may underestimate with ${listText(vulnerabilities)}`,
    open.length > 0 && `to settle: ${needed.join(', ')}${open.length > NAMED_INPUTS ? ', …' : ''}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function tableResults(panel: Panel): ResultFormat {
  type Line = TextRow | { readonly id: string; readonly skipped: string };
  const held: Line[] = [['Patient', ...panel.scores.map(({ name }) => name), 'Notes']];
  const counts = { scored: 0, skipped: 0 };
  let layOut: ((row: TextRow) => string) | undefined;

  function release(): string {
    const layout = (layOut ??= columnLayout(held.map((line) => ('skipped' in line ? [line.id] : line))));
    const textOf = (line: Line): string =>
      'skipped' in line ? layout([line.id, `skipped: ${line.skipped}`]) : layout(line);
    return held
      .splice(0)
      .map((line) => `${textOf(line)}\n`)
      .join('');
  }
  return {
    add(patient) {
      if ('skipped' in patient) {
        counts.skipped++;
        held.push({ id: patient.id, skipped: patient.skipped });
      } else {
        counts.scored++;
        const assessment = assess(patient.situation, panel);
        held.push([patient.id, ...assessment.verdicts.map(cellOf), noteOf(assessment)]);
      }
      return held.length < ROWS_MEASURED ? '' : release();
    },
    end: () =>
      `${release()}\n${counts.scored} scored, ${counts.skipped} skipped.${counts.scored > 0 ? ` ${LEGEND}` : ''}\n`,
  };
}
