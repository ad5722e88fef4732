import { stringify } from 'csv-stringify/sync';
import { withControlsSpelt } from './text-table.js';

export type CsvCell = string | number | boolean | null | undefined;

// A spreadsheet set up for another separator would start a new cell, and so perhaps a formula, in the middle of text.
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]{0,64}[=+\-@＝＋－＠])/g;

const OPTIONS = {
  cast: { string: (text: string) => withControlsSpelt(text).replace(FORMULA_START, "$1'"), boolean: String },
  quoted_match: /[;\t\r]/,
};

/** Rows of CSV, each with its line end. Text in them can neither become a formula nor steer a terminal; numbers stay numbers. */
export const csvLines = (rows: CsvCell[][]): string => stringify(rows, OPTIONS);
