// schemas/columns.schema.json: how a spreadsheet's own headers, units and answers become inputs.
import { readJson } from '../../../site/files.js';
import { checker } from '../../../site/schemas.js';

type Cell = string | number | boolean;

export interface ColumnRule {
  readonly column?: string;
  /** What to read in place of a cell. */
  readonly answers?: Readonly<Record<string, Cell>>;
  /** The same cell for every row. */
  readonly value?: Cell;
  readonly anyOf?: readonly Rule[];
  readonly countOf?: readonly Rule[];
  readonly unit?: string;
}

/** A bare string is a column's header. */
export type Rule = string | ColumnRule;

export interface ColumnsFile {
  readonly id?: string;
  readonly inputs?: Readonly<Record<string, Rule>>;
  readonly outcomes?: Readonly<Record<string, Rule>>;
  readonly ignore?: readonly string[];
}

const checkColumnsFile = checker<ColumnsFile>('columns');

export function readColumnsFiles(paths: readonly string[]): ColumnsFile {
  return paths
    .map((path) => checkColumnsFile(readJson(path), path))
    .reduce<ColumnsFile>(
      (earlier, later) => ({
        id: later.id ?? earlier.id,
        inputs: { ...earlier.inputs, ...later.inputs },
        outcomes: { ...earlier.outcomes, ...later.outcomes },
        ignore: [...(earlier.ignore ?? []), ...(later.ignore ?? [])],
      }),
      {},
    );
}

export const spelledOut = (rule: Rule): ColumnRule => (typeof rule === 'string' ? { column: rule } : rule);

export function columnsOf(rule: Rule): string[] {
  const { column, anyOf, countOf } = spelledOut(rule);
  return column === undefined ? (anyOf ?? countOf ?? []).flatMap(columnsOf) : [column];
}
