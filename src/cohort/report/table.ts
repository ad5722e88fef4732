// A table as plain cells, which the terminal and the page both lay out.
export interface Table {
  readonly title: string;
  readonly head: readonly string[];
  /** How many columns, from the left, hold words. The rest hold figures. */
  readonly labels: number;
  readonly rows: readonly (readonly string[])[];
  /** Said under it. */
  readonly notes?: readonly string[];
}

export const TOO_FEW = '† Too few events to conclude anything.';

export const flagged = (text: string, { tooFewEvents }: { readonly tooFewEvents: boolean }): string =>
  tooFewEvents ? `${text} †` : text;

/** Runs of rows, each named on its first. */
export const inRuns = (runs: readonly (readonly [name: string, rows: readonly (readonly string[])[]])[]): string[][] =>
  runs.flatMap(([name, rows]) => rows.map((row, index) => [index === 0 ? name : '', ...row]));
