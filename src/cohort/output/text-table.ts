export type TextRow = readonly (string | number)[];

/** Text from a file or an EHR must not steer the terminal. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Cf}]/gu, ' ');

/** Lays rows out in columns as wide as those of `sample`. Columns from `figuresFrom` on are set to the right. */
export function columnLayout(sample: readonly TextRow[], figuresFrom = Infinity): (row: TextRow) => string {
  const widths: number[] = [];
  for (const row of sample)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, String(cell).length)));
  const pad = (cell: string | number, column: number): string =>
    printable(String(cell))[column < figuresFrom ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return (row) => row.map(pad).join('  ').trimEnd();
}

/** One line a row, the heading first. */
export const textTable = (rows: readonly TextRow[], figuresFrom?: number): string[] =>
  rows.map(columnLayout(rows, figuresFrom));
