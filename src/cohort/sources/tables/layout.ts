// Which cells of a row give which inputs: from the headers, and from the columns file where there is one.
import type { ChartRules } from '../../../chart/rules.js';
import type { InputId } from '../../../chart/catalogue.js';
import { NO, UNKNOWN } from '../../../common/range.js';
import type { CohortOptions } from '../options.js';
import { cellText, type DecimalMark, parseAnswer } from './cell-text.js';
import { type CellReader, cellReader } from './cells.js';
import { columnsOf, type ColumnsFile, type Rule, spelledOut } from './columns-file.js';
import { headerKey, parseHeader, targetOf } from './headers.js';
import type { Row, Table } from './table.js';

type TextIn = (row: Row) => string;

export interface InputColumn {
  readonly input: InputId;
  /** As it is called in messages. */
  readonly name: string;
  readonly text: TextIn;
  readonly read: CellReader;
}

export interface Layout {
  readonly id: TextIn | undefined;
  readonly inputs: readonly InputColumn[];
  readonly extras: readonly (readonly [name: string, text: TextIn])[];
  readonly unread: readonly string[];
}

/** Stands for a combination of cells of which one cannot be read. No reader accepts it. */
const UNREADABLE = 'unreadable';

function count(parts: readonly TextIn[], row: Row): { yes: number; open: number; bad: number; empty: number } {
  const counts = { yes: 0, open: 0, bad: 0, empty: 0 };
  for (const part of parts) {
    const text = part(row);
    const answer = parseAnswer(text);
    if (text === '') counts.empty++;
    else if (!answer) counts.bad++;
    else if (answer === UNKNOWN) counts.open++;
    else if (answer !== NO) counts.yes++;
  }
  return counts;
}

class Header {
  readonly used = new Set<number>();

  constructor(readonly cells: Row) {}

  cellOf(index: number): TextIn {
    this.used.add(index);
    return (row) => cellText(row[index] ?? '');
  }

  indexOf(column: string): number {
    const matching = (same: (cell: string) => boolean): number[] =>
      this.cells.flatMap((cell, index) => (same(cell) ? index : []));
    const exact = matching((cell) => cell.trim() === column);
    const [index, another] = exact.length > 0 ? exact : matching((cell) => headerKey(cell) === headerKey(column));
    if (index === undefined) throw new Error(`there is no column "${column}".`);
    if (another !== undefined) throw new Error(`two columns are called "${column}".`);
    return index;
  }

  /** Every rule gives the text of a cell, so that one reader serves them all. */
  textOf(rule: Rule): TextIn {
    const { column, answers = {}, value, anyOf, countOf } = spelledOut(rule);
    if (column !== undefined) {
      const cell = this.cellOf(this.indexOf(column));
      const meanings = new Map(Object.entries(answers).map(([from, to]) => [from.trim().toLowerCase(), String(to)]));
      return meanings.size === 0 ? cell : (row) => meanings.get(cell(row).toLowerCase()) ?? cell(row);
    }
    const parts = (anyOf ?? countOf)?.map((part) => this.textOf(part));
    if (!parts) return () => String(value);
    return (row) => {
      const { yes, open, bad, empty } = count(parts, row);
      if (anyOf && yes > 0) return 'yes';
      if (bad > 0) return UNREADABLE;
      if (countOf) return open > 0 ? `${yes}-${yes + open}` : String(yes);
      return open > 0 ? 'unknown' : empty > 0 ? '' : 'no';
    };
  }
}

/** Throws when the headers do not fit the columns file, or a unit is missing or unknown. */
export function layoutOf(
  { header: cells, units }: Pick<Table, 'header' | 'units'>,
  file: ColumnsFile,
  { extraColumns = [], labelColumns = [] }: Pick<CohortOptions, 'extraColumns' | 'labelColumns'>,
  decimal: DecimalMark,
  rules: ChartRules,
): Layout {
  const header = new Header(cells);
  let id = file.id === undefined ? undefined : header.textOf(file.id);

  const inputs = Object.entries(file.inputs ?? {}).map(([key, rule]): InputColumn => {
    const target = targetOf(parseHeader(key).name);
    if (!target) throw new Error(`the columns file names "${key}", which is not an input.`);
    const { column, unit } = spelledOut(rule);
    const name = column === undefined ? `the input "${key}"` : `column "${column}"`;
    const stated = unit ?? (parseHeader(key).unit || parseHeader(column ?? '').unit);
    const read = cellReader(target, stated, name, decimal, rules);
    return { input: target.input, name, text: header.textOf(rule), read };
  });
  const mapped = new Set(inputs.map(({ input }) => input));

  const outcomes = Object.entries(file.outcomes ?? {});
  const ruleOf = (name: string) => outcomes.find(([outcome]) => headerKey(outcome) === headerKey(name))?.[1];
  const extras = extraColumns.map((name) => [name, header.textOf(ruleOf(name) ?? name)] as const);
  const labels = new Header(cells);
  for (const name of labelColumns) {
    if (ruleOf(name) ?? cells.some((cell) => headerKey(cell) === headerKey(name)))
      extras.push([name, labels.textOf(ruleOf(name) ?? name)]);
  }

  // An outcome such as "ventilation" came after the row's time, so it must not be read as the input of that name.
  const ignored = new Set([...(file.ignore ?? []), ...outcomes.flatMap(([, rule]) => columnsOf(rule))].map(headerKey));
  const unread: string[] = [];
  const seen = new Set<string>();
  cells.forEach((cell, index) => {
    if (header.used.has(index) || ignored.has(headerKey(cell)) || cell.trim() === '') return;
    const { name, unit } = parseHeader(cell);
    const target = targetOf(name);
    const column = `column "${cell.trim()}"`;
    if (name === 'id' && !id) {
      id = header.cellOf(index);
    } else if (target && !mapped.has(target.input)) {
      if (seen.has(headerKey(cell))) throw new Error(`two columns are called "${cell.trim()}".`);
      seen.add(headerKey(cell));
      const read = cellReader(target, unit || (units?.[index] ?? ''), column, decimal, rules);
      inputs.push({ input: target.input, name: column, text: header.cellOf(index), read });
    } else if (!labels.used.has(index)) {
      unread.push(cell.trim());
    }
  });
  return { id, inputs, extras, unread };
}
