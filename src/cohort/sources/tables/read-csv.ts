// One row a patient, read as a fully read chart of someone with COVID-19.
import { EMPTY_CHART, type Entered, inputsOf, withEntered } from '../../../chart/situation.js';
import type { ChartRules } from '../../../chart/rules.js';
import { type InputId, INPUTS } from '../../../chart/catalogue.js';
import { type Range, UNKNOWN } from '../../../common/range.js';
import type { SourcedPatient } from '../cohort-patient.js';
import { errorCode, type InputFile } from '../files.js';
import type { CohortOptions } from '../options.js';
import { decimalMarkOf } from './cell-text.js';
import { type ColumnsFile, readColumnsFiles } from './columns-file.js';
import { type Layout, layoutOf } from './layout.js';
import { findTable, readRows, type Row, type Table } from './table.js';

const ADULT = INPUTS.age.plausible.low;
const SUMMARY = /^(?:(?:grand |sub)?totals?|sum|mean|average|median):?$/i;

function readRow(
  id: string,
  row: Row,
  layout: Layout,
  rules: ChartRules,
  report: (message: string) => void,
): SourcedPatient {
  const entered: Entered = {};
  const given: Partial<Record<InputId, Range>> = {};
  for (const { input, name, text, read } of layout.inputs) {
    const written = text(row);
    const cell = written === '' ? undefined : read(written);
    if (!cell) continue;
    const { value } = cell;
    const earlier = given[input];
    const differs = earlier && (earlier.low !== value.low || earlier.high !== value.high);
    const problem = differs ? 'another column gives a different value' : cell.problem;
    given[input] = differs ? INPUTS[input].plausible : value;
    if (problem) report(`${name} is not used: ${problem}`);
    if (problem && (differs || !('written' in value))) entered[input] = 'unreadable';
    else entered[input] = value === UNKNOWN ? 'unknown' : value;
  }
  if (typeof entered.age === 'object') {
    if (entered.age.high < ADULT) return { id, skipped: `under ${ADULT}` };
    entered.age = { low: Math.max(entered.age.low, ADULT), high: entered.age.high };
  }

  const situation = withEntered(EMPTY_CHART, entered, rules);
  const columns = Object.fromEntries(layout.extras.map(([name, text]) => [name, text(row)]));
  return { id, inputs: inputsOf(situation), situation, columns };
}

/** Rows of dashes rule off a heading. */
const isEmpty = (cell: string): boolean => /^[\s\p{Pd}]*$/u.test(cell);

/** How many cells a row must have. One too many or too few would put the rest under the wrong headers. */
function widthsOf({ header, sample }: Table): ReadonlySet<number> {
  const named = header.findLastIndex((cell) => !isEmpty(cell)) + 1;
  const rows = sample.filter((row) => !row.every(isEmpty));
  // Some programs end every row but the header with a separator.
  const padded = rows.filter((row) => row.length === header.length + 1 && row.slice(named).every(isEmpty));
  return new Set([named, padded.length > 0.9 * rows.length ? header.length + 1 : header.length]);
}

function prepare(path: string, table: Table, columns: ColumnsFile, options: CohortOptions): Layout {
  const decimal = options.decimal ?? decimalMarkOf(table.sample.flat(), table.delimiter);
  try {
    const layout = layoutOf(table, columns, options, decimal, options.site.rules);
    if (layout.inputs.length === 0) throw new Error(NO_HEADER);
    return layout;
  } catch (cause) {
    throw new Error(`${path}: ${(cause as Error).message}`, { cause });
  }
}

const NO_HEADER =
  'no header names an input, such as age, SpO2 or "CRP [mg/L]". The file must be UTF-8; other headers need a --columns file.';

export async function* readCsv(
  file: InputFile,
  options: CohortOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<SourcedPatient> {
  const { path } = file;
  const { onProblem, site } = options;
  const columns = readColumnsFiles(options.columns ?? []);
  const table = await findTable(file, columns).catch((cause: unknown) => {
    throw new Error(`Cannot read ${path} (${errorCode(cause)}).`, { cause });
  });
  if (!table) throw new Error(`${path}: ${NO_HEADER}`);
  const { header } = table;
  const lastHeading = table.headerRow + (table.units ? 1 : 0);
  const layout = prepare(path, table, columns, options);
  // A misspelt history column would otherwise pass for "no history".
  if (layout.unread.length > 0 && !options.columns?.length) {
    onProblem({ place: path, message: `these columns name no input: ${layout.unread.join(', ')}`, lost: false });
  }

  const widths = widthsOf(table);
  const rowOfId = new Map<string, number>();
  let number = 0;
  const report = (message: string, lost = false): void => onProblem({ place: `${path}, row ${number}`, message, lost });
  try {
    for await (const row of readRows(file, table, onBytes)) {
      if (++number <= lastHeading || row.every(isEmpty) || header.every((cell, index) => cell === row[index])) continue;
      if (!widths.has(row.length)) {
        report(`left out: it has ${row.length} cells and the header has ${header.length}`, true);
        continue;
      }
      const id = layout.id?.(row) || `row ${number}`;
      if (SUMMARY.test(id) || SUMMARY.test(row[0] ?? '')) {
        report('passed over as a total or an average');
        continue;
      }
      const earlier = rowOfId.get(id);
      if (earlier === undefined) rowOfId.set(id, number);
      else report(`has the same id as row ${earlier}; both are read`);
      yield readRow(id, row, layout, site.rules, report);
    }
  } catch (error) {
    if (!(error instanceof Error && 'code' in error)) throw error;
    number++;
    const cause = /^CSV_(QUOTE|MAX)/.test(errorCode(error)) ? 'a quotation mark is never closed' : errorCode(error);
    report(`left out with all that follows (${cause})`, true);
  }
}
