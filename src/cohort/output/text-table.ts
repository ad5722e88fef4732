export type TextRow = readonly (string | number)[];

/** A longer cell is printed whole and pushes the rest of its own row along, so that it cannot pad every other row. */
const MAX_COLUMN_WIDTH = 100;

/** Text from a file or an EHR must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, ' ');

// Controls other than a tab or a line's end, and the marks that reverse text. A lone return would overprint its line.
const STEERING = /[\p{Cc}\u202A-\u202E\u2066-\u2069](?<!\t|\n|\r(?=\n))/gu;

/** For data, which may be printed too: such a character is spelt as JSON would spell it, so nothing is lost. */
export const withControlsSpelt = (text: string): string =>
  text.replace(STEERING, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Lays rows out in columns as wide as those of `sample`. Columns from `figuresFrom` on are set to the right. */
export function columnLayout(sample: readonly TextRow[], figuresFrom = Infinity): (row: TextRow) => string {
  const widths: number[] = [];
  for (const row of sample) {
    row.forEach((cell, column) => {
      const { length } = String(cell);
      if (length <= MAX_COLUMN_WIDTH) widths[column] = Math.max(widths[column] ?? 0, length);
    });
  }
  const pad = (cell: string | number, column: number): string =>
    printable(String(cell))[column < figuresFrom ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return (row) => row.map(pad).join('  ').trimEnd();
}

/** One line a row, the heading first. */
export const textTable = (rows: readonly TextRow[], figuresFrom?: number): string[] =>
  rows.map(columnLayout(rows, figuresFrom));
