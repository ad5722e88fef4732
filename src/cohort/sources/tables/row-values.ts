// What the cells of a row say, with each problem reported where it is.
import type { Measurement } from '../../../chart/facts.js';
import type { Span } from '../../../common/calendar.js';
import type { Range } from '../../../common/range.js';
import type { CohortOptions } from '../options.js';
import type { CellValue } from './cells.js';
import type { InputColumn } from './input-columns.js';
import { type PatientRow, placeOf } from './rows.js';
import { isGarbled, NOT_UTF_8 } from './sheet.js';
import type { TimeColumn } from './time-column.js';

export interface RowValue extends CellValue {
  readonly column: InputColumn;
}

export const isMeasured = (value: Measurement | Range): value is Measurement => 'written' in value;

export function reportAt(row: PatientRow, message: string, { onProblem }: CohortOptions, lost = false): void {
  onProblem({ place: placeOf(row), message, lost });
}

function causeOf(text: string, problem: string): string {
  if (isGarbled(text)) return NOT_UTF_8;
  if (text === '#FORMULA') return 'its formula has no saved result; open the workbook and save it again';
  return /^#[A-Z]/.test(text) ? 'it holds a spreadsheet error' : problem;
}

export function valuesOf(row: PatientRow, options: CohortOptions): RowValue[] {
  const { layout, cells } = row;
  const { inputs, measurements } = layout;
  const values: RowValue[] = [];
  for (const column of measurements ? [...inputs, ...measurements.columnsIn(cells)] : inputs) {
    const text = column.text(cells);
    const unit = column.unit?.(cells);
    const cell = text === '' ? undefined : column.read(text, unit);
    if (!cell) continue;
    const { input, value, problem, device } = cell;
    if (problem && !(column.lacksUnit && problem.endsWith('unit')))
      reportAt(row, `${column.name} is not used: ${causeOf(text + (unit ?? ''), problem)}`, options);
    if (options.onMeasurement && isMeasured(value)) options.onMeasurement(value);
    values.push({ input, value, problem, device, column });
  }
  return values;
}

/** `origin` is what hours or days are counted from. */
export function timeIn(
  row: PatientRow,
  column: TimeColumn | undefined,
  options: CohortOptions,
  origin?: number,
): Span | undefined {
  const time = column?.read(row.cells, options.site.rules.calendar, origin);
  if (!column || time !== 'unreadable') return time as Span | undefined;
  const expected = column.counts ? 'a number' : 'a date such as 2021-03-04 08:30';
  reportAt(row, `${column.name} is not used: ${causeOf(column.text(row.cells), `it is not ${expected}`)}`, options);
  return undefined;
}
