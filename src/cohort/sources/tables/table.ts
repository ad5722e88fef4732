// Finding the table in a CSV file: its separator, its header and its rows.
import { pipeline } from 'node:stream';
import { type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { type InputFile, openFile } from '../files.js';
import { columnsOf, type ColumnsFile } from './columns-file.js';
import { headerKey, parseHeader, targetOf } from './headers.js';

export type Row = readonly string[];

export interface Table {
  readonly delimiter: string;
  readonly header: Row;
  /** Counted from 1, as a spreadsheet does. */
  readonly headerRow: number;
  /** Where the row under the header holds units, and so no patient. */
  readonly units: Row | undefined;
  /** The first rows under the header. */
  readonly sample: readonly Row[];
}

const DELIMITERS = [',', ';', '\t', '|'];
const SAMPLE_BYTES = 128 * 1024;
const ROWS_SEARCHED = 50;
const LONGEST_HEADER = 300;

const parserOptions = (delimiter: string): Options => ({
  delimiter,
  bom: true,
  ltrim: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  max_record_size: 1024 * 1024,
});

async function firstBytes(file: InputFile): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of openFile(file) as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    if ((length += chunk.length) >= SAMPLE_BYTES) break;
  }
  return Buffer.concat(chunks).subarray(0, SAMPLE_BYTES);
}

const NUMBER = /^[^\p{L}\d]*\d/u;
const UNIT = /^(?:%|years?|mm ?hg|°[cf]|kg|cm)$|^(?:\D*|[x×]?10[\^*e]?[\d⁰-⁹²³])\/\p{L}*(?:l|min)\b/iu;

const holdsUnits = (row: Row): boolean =>
  row.some((cell) => UNIT.test(cell)) && !row.some((cell) => NUMBER.test(cell) && !UNIT.test(cell));

/** The header is the row, under whichever separator, with the most names that we know. Titles above it have fewer. */
export async function findTable(file: InputFile, columns: ColumnsFile): Promise<Table | undefined> {
  const named = new Set([columns.id ?? 'id', ...Object.values(columns.inputs ?? {})].flatMap(columnsOf).map(headerKey));
  const isKnown = (cell: string): boolean =>
    cell.length <= LONGEST_HEADER && (named.has(headerKey(cell)) || targetOf(parseHeader(cell).name) !== undefined);

  const bytes = await firstBytes(file);
  const rowsOf = (delimiter: string, to?: number): Row[] =>
    parseAll(bytes, { ...parserOptions(delimiter), skip_records_with_error: true, ...(to && { to }) });
  let best: { delimiter: string; header: Row; headerRow: number } | undefined;
  let most = 0;
  for (const delimiter of DELIMITERS) {
    rowsOf(delimiter, ROWS_SEARCHED).forEach((header, index) => {
      const known = header.filter(isKnown).length;
      if (known > most) [best, most] = [{ delimiter, header, headerRow: index + 1 }, known];
    });
  }
  if (!best) return undefined;
  const rows = rowsOf(best.delimiter).slice(best.headerRow);
  const units = rows[0]?.map((cell) => cell.trim().replace(/^[[(](.*)[\])]$/s, '$1'));
  return units && holdsUnits(units)
    ? { ...best, units, sample: rows.slice(1) }
    : { ...best, units: undefined, sample: rows };
}

/** Every row of the file, titles and empty rows included. */
export function readRows(file: InputFile, { delimiter }: Table, onBytes: (count: number) => void): AsyncIterable<Row> {
  // Left to destroy itself on a fault, the parser would drop the good rows that it has not yet handed over.
  const parser = parse({ ...parserOptions(delimiter), autoDestroy: false } as Options);
  return pipeline(openFile(file, onBytes), parser, () => undefined);
}
