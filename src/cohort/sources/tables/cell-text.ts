// What people write in a cell for yes, no, nothing and a number.
import type { Written } from '../../../chart/facts.js';
import { parseWritten } from '../../../chart/measure.js';
import { NO, type Range, UNKNOWN, YES } from '../../../common/range.js';

const FULL_WIDTH = /[\uff01-\uff5e]/g;

/** Only full-width forms are normalised: NFKC on the whole would turn 10⁹ into 109. */
export const cellText = (cell: string): string =>
  cell.search(FULL_WIDTH) < 0 ? cell.trim() : cell.trim().replace(FULL_WIDTH, (wide) => wide.normalize('NFKC'));

// prettier-ignore
const NO_VALUE = new Set([
  'na', 'n/a', '#n/a', 'n.a.', 'nan', 'null', '\\n', 'nd', '-', '--', '–', '—', '.', '?',
  'unknown', 'missing', 'not done', 'not measured', 'not recorded',
]);

export const isBlank = (text: string): boolean => text === '' || saysNoValue(text);

export const saysNoValue = (text: string): boolean => NO_VALUE.has(text.toLowerCase());

const ANSWERS: ReadonlyMap<string, Range> = new Map([
  ...['yes', 'y', 'true', 't', '1', '1.0', '1,0', '1.00', '1,00'].map((word) => [word, YES] as const),
  ...['no', 'n', 'false', 'f', '0', '0.0', '0,0', '0.00', '0,00'].map((word) => [word, NO] as const),
  ...[...NO_VALUE].map((word) => [word, UNKNOWN] as const),
]);

/** Yes, no, or said to be unknown. Undefined for anything else, an empty cell included. */
export const parseAnswer = (text: string): Range | undefined => ANSWERS.get(text.toLowerCase());

/** `either` reads what needs no guess. `likely-point` also takes 1.200 for 1.2, as nothing in the file says otherwise. */
export type DecimalMark = '.' | ',' | 'either' | 'likely-point';

const PLAIN = /^\d+(?:\.\d\d?)?$/;
const NUMBER = /(?:\d+(?:[.,'’ ]\d+)*|[.,]\d+)(?:e[+-]?\d+)?/i;
const RANGE_TAIL = /^\s*(?:\p{Pd}|to)\s*(?=\d)/u;
const ONE_MARK = /^\d*([.,]?)\d*(?:e[+-]?\d+)?$/i;
export const MAY_GROUP = /^[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;
const LONGEST_CELL = 80;

function numberFrom(digits: string, decimal: DecimalMark): number | 'ambiguous' {
  const mark = ONE_MARK.exec(digits)?.[1];
  if (MAY_GROUP.test(digits)) {
    if (decimal === 'either' || (decimal === 'likely-point' && mark === ',')) return 'ambiguous';
    if (decimal !== 'likely-point' && mark !== decimal) return Number(digits.replace(/[.,]/, ''));
  }
  if (mark !== undefined) return Number(digits.replace(',', '.'));
  const separator = GROUPED.exec(digits)?.[1];
  return separator ? Number(digits.replaceAll(separator, '').replace(',', '.')) : NaN;
}

/** Reads "12", "<0,5", "1 200 ng/mL", "60-69" or "90+". The unit is empty unless the cell has its own. */
export function parseNumber(cell: string, decimal: DecimalMark): Written | 'ambiguous' | undefined {
  if (PLAIN.test(cell)) return { value: Number(cell), unit: '' };
  // A spreadsheet marks text with a leading apostrophe.
  const text = cell.length > LONGEST_CELL ? '' : cell.replace(/\s/g, ' ').replace(/^['+]/, '');
  const found = NUMBER.exec(text);
  if (!found) return undefined;
  const value = numberFrom(found[0], decimal);
  if (value === 'ambiguous') return value;
  const [before, after] = [text.slice(0, found.index), text.slice(found.index + found[0].length)];
  if (before === '' && after === '+') return { value, comparator: '>=', unit: '' };
  if (before === '' && RANGE_TAIL.test(after)) {
    const end = parseNumber(after.replace(RANGE_TAIL, ''), decimal);
    if (typeof end !== 'object') return end;
    return end.upTo === undefined && !end.comparator ? { value, upTo: end.value, unit: end.unit } : undefined;
  }
  // The chart's own reader knows the comparators and where a unit begins; it is shown a number that it cannot mistake.
  const frame = parseWritten(`${before}1 ${after}`);
  return frame && !Number.isNaN(value) ? { ...frame, value: frame.value * value } : undefined;
}

const CONVINCING = 3;
const showsMark = (mark: string): RegExp => new RegExp(`^[<>≤≥= ]*\\d+[${mark}](?:\\d\\d?|\\d{4,})$`);

/** The decimal mark that a file's first cells show. `mayBeComma`, as when semicolons separate them, rules out a guess. */
export function decimalMarkOf(cells: readonly string[], mayBeComma: boolean): DecimalMark {
  const [points = 0, commas = 0] = [showsMark('.'), showsMark(',')].map(
    (shows) => cells.filter((cell) => shows.test(cell)).length,
  );
  if (points >= CONVINCING && commas === 0) return '.';
  if (commas >= CONVINCING && points === 0) return ',';
  return commas > 0 || (mayBeComma && points === 0) ? 'either' : 'likely-point';
}
