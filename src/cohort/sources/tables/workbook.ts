// The sheets of an .xlsx file, with each cell as the text that a person would have typed for it.
import { readFile } from 'node:fs/promises';
import { finished } from 'node:stream/promises';
import { type CellObject, read, type WorkBook, type WorkSheet } from '@e965/xlsx';
import { fromBufferPromise } from 'yauzl';
import { fieldsOf } from '../../../common/json.js';
import { errorCode, type InputFile } from '../files.js';
import { decimalMarkOf, MAY_GROUP } from './cell-text.js';
import { dateOfSerial } from './dates.js';
import { type Row, ROWS_SEARCHED, type Sheet } from './sheet.js';

const MB = 1024 * 1024;
/** A workbook is held in memory, where it takes several times this. */
const MOST_UNPACKED = 200 * MB;
const MOST_PARTS = 10_000;
const TOO_LARGE = `it is larger than ${MOST_UNPACKED / MB} MB once unpacked. Save it as CSV, which has no limit`;
const SIGN_OF_OLE = 'd0cf11e0';
const HEAD_ROWS = 2000;
const NOT_AVAILABLE = 0x2a;
const DAYS_TO_1904 = 1462;

class Refusal extends Error {}

/** Unpacks each part to nowhere. yauzl stops at the first byte past the size that a part declares. */
async function checkSize(bytes: Buffer): Promise<void> {
  const zip = await fromBufferPromise(bytes);
  if (zip.entryCount > MOST_PARTS) throw new Refusal(TOO_LARGE);
  let unpacked = 0;
  for await (const entry of zip.eachEntry()) {
    if ((unpacked += entry.uncompressedSize) > MOST_UNPACKED) throw new Refusal(TOO_LARGE);
    await finished((await zip.openReadStreamPromise(entry)).resume());
  }
}

async function load({ path, bytes: size }: InputFile): Promise<WorkBook> {
  if (size > MOST_UNPACKED) throw new Error(`${path}: ${TOO_LARGE}.`);
  const bytes = await readFile(path).catch((cause: unknown) => {
    throw new Error(`Cannot read ${path} (${errorCode(cause)}).`, { cause });
  });
  try {
    if (bytes.toString('hex', 0, 4) === SIGN_OF_OLE)
      throw new Refusal('it has a password, or is an old .xls file. Save it as .xlsx with no password');
    await checkSize(bytes);
    // Without stubs, a formula that has no saved result would pass for an empty cell.
    const book = read(bytes, { dense: true, cellNF: true, cellText: false, cellHTML: false, sheetStubs: true });
    if (book.SheetNames.some((name) => !Object.hasOwn(book.Sheets, name))) throw new Error('A sheet was not parsed.');
    return book;
  } catch (cause) {
    const why = cause instanceof Refusal ? cause.message : 'it is damaged, or is not an .xlsx workbook';
    throw new Error(`${path}: ${why}.`, { cause });
  }
}

/** Excel keeps 15 digits. A fourth decimal keeps 1.234 from being taken for thousands. */
function plainNumber(value: number): string {
  const text = String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  return MAY_GROUP.test(text) ? `${text}0` : text;
}

const LITERALS = /"[^"]*"|\\.|[_*].|\[[^\]]*\]/g;

function writerFor(format: string, epoch: number): (value: number) => string {
  const codes = format.replace(LITERALS, '');
  if (/[dmyhs]/i.test(codes)) {
    const showsClock = /[hs]/i.test(codes);
    return (value) =>
      value < 1 && showsClock ? dateOfSerial(value, true).slice(-8) : dateOfSerial(value + epoch, showsClock);
  }
  if (codes.includes('%')) return (value) => `${plainNumber(100 * value)}%`;
  // An id keeps the zeros that it is shown with.
  if (/^00+$/.test(codes)) return (value) => plainNumber(value).padStart(codes.length, '0');
  return plainNumber;
}

function cellWriter({ Workbook: properties }: WorkBook): (cell: CellObject | undefined) => string {
  const epoch = properties?.WBProps?.date1904 ? DAYS_TO_1904 : 0;
  // Programs that write formulas and cannot work them out save a 0, and ask for it to be replaced.
  const isUncalculated = ['1', 'true'].includes(String(fieldsOf(fieldsOf(properties).CalcPr).fullCalcOnLoad));
  const writers = new Map<CellObject['z'], (value: number) => string>();
  return (cell) => {
    if (!cell) return '';
    const { t: type, v: value, f: formula, z: format } = cell;
    if (formula && (type === 'z' || value === undefined || (isUncalculated && type === 'n' && value === 0)))
      return '#FORMULA';
    if (type === 'e') return value === NOT_AVAILABLE ? '#N/A' : '#ERROR';
    if (type === 'z' || value === undefined) return '';
    if (typeof value !== 'number') return String(value);
    let write = writers.get(format);
    if (!write) writers.set(format, (write = writerFor(String(format ?? ''), epoch)));
    return write(value);
  };
}

type Grid = ((CellObject | undefined)[] | undefined)[];

/** A merged cell holds for each row that it spans. It is not spread sideways, under other headers. */
function gridOf(sheet: WorkSheet): Grid {
  const grid: Grid = sheet['!data'] ?? [];
  for (const { s: first, e: last } of sheet['!merges'] ?? []) {
    for (const row of grid.slice(first.r + 1, last.r + 1)) if (row) row[first.c] = grid[first.r]?.[first.c];
  }
  return grid;
}

function sheetOf(place: string, grid: Grid, textOf: (cell: CellObject | undefined) => string): Sheet {
  // Formatting may run to the last of 16,384 columns, and nothing beyond the header is read.
  const top = grid.slice(0, ROWS_SEARCHED);
  const width = top.reduce((most, row = []) => Math.max(most, 1 + row.findLastIndex((cell) => textOf(cell) !== '')), 0);
  function* rowsOf(part: Grid): Generator<Row> {
    for (const cells of part) yield cells ? Array.from(cells.slice(0, width), textOf) : [];
  }
  const head = grid.slice(0, HEAD_ROWS);
  const typed = head.flatMap((cells = []) => cells.filter((cell) => cell?.t === 's').map(textOf));
  return { place, head: [...rowsOf(head)], decimal: decimalMarkOf(typed, true), rows: () => rowsOf(grid) };
}

/** The sheets that are named in `wanted`, or else those that are not hidden. */
export async function openWorkbook(file: InputFile, wanted: readonly string[] | undefined): Promise<Sheet[]> {
  const book = await load(file);
  const names = book.SheetNames;
  const chosen = wanted?.map((asked) => {
    const name = names.find((other) => other.toLowerCase() === asked.toLowerCase());
    if (name === undefined) throw new Error(`${file.path}: there is no sheet "${asked}".`);
    return name;
  });
  const textOf = cellWriter(book);
  return names
    .filter((name, index) => chosen?.includes(name) ?? !book.Workbook?.Sheets?.[index]?.Hidden)
    .map((name) => {
      const place = names.length > 1 ? `${file.path}, sheet "${name}"` : file.path;
      return sheetOf(place, gridOf(book.Sheets[name] ?? {}), textOf);
    });
}
