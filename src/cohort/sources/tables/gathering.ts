// Sorts the rows of any number of tables, in any order, by patient.
import { GroupedStore, type Room } from '../fhir/grouped-store.js';
import type { CohortOptions } from '../options.js';
import { type Layout, refusal } from './layout.js';
import { areAlike } from './repeats.js';
import type { OnLoss, OwnedRow, PatientRow } from './rows.js';
import type { Row } from './sheet.js';

type Stored = readonly [table: number, number: number, cells: Row];

export interface Gathered {
  readonly id: string;
  readonly rows: [PatientRow, ...PatientRow[]];
  /** One of their rows was left out, or may have been. */
  readonly hasLoss: boolean;
}

const ROOM: Room = { items: 100_000, bytes: 96 * 1024 * 1024 };

export const idOf = ({ id, number }: OwnedRow): string => id ?? `row ${number}`;

export class Gathering {
  private readonly store = new GroupedStore<Stored>(ROOM);
  private readonly ids: string[] = [];
  private readonly groups = new Map<string, number>();
  private readonly lost = new Set<string>();
  private hasLostAnyone = false;
  private hasSeveralRows = false;
  /** The patients that each table holds. */
  private readonly members: ReadonlyMap<Layout, Set<number>>;

  constructor(
    private layouts: readonly Layout[],
    private readonly options: CohortOptions,
  ) {
    this.members = new Map(layouts.map((layout) => [layout, new Set()]));
  }

  readonly onLoss: OnLoss = (ids) => {
    if (ids === 'anyone') this.hasLostAnyone = true;
    else for (const id of ids) this.lost.add(id);
  };

  add(row: OwnedRow): void {
    const { layout, id, number, cells } = row;
    let group = id === undefined ? undefined : this.groups.get(id);
    this.hasSeveralRows ||= group !== undefined;
    group ??= this.ids.push(idOf(row)) - 1;
    if (id !== undefined) this.groups.set(id, group);
    this.members.get(layout)?.add(group);
    for (const column of layout.timeColumns) column.note(cells, number);
    layout.measurements?.columnsIn(cells);
    this.store.add(group, [this.layouts.indexOf(layout), number, cells]);
  }

  /** Call once every row is in. Throws when it cannot be told what a column's dates mean. */
  settle(): readonly Layout[] {
    this.warnOfStrangers();
    return (this.layouts = this.layouts.map((layout) => this.withDatesSettled(layout)));
  }

  *patients(): Generator<Gathered> {
    let group = 0;
    for (const stored of this.store.drain(this.ids.length)) {
      this.options.onProgress?.('Scoring', group / this.ids.length);
      const id = this.ids[group++] ?? '';
      const rows = stored.map(([table, number, cells]) => ({ layout: this.layouts[table] as Layout, number, cells }));
      yield { id, rows: rows as Gathered['rows'], hasLoss: this.hasLostAnyone || this.lost.has(id) };
    }
  }

  close(): void {
    this.store.close();
  }

  private withDatesSettled(layout: Layout): Layout {
    const { timeColumns, table } = layout;
    const [doubt] = timeColumns.flatMap((column) => column.settle(this.options.dateOrder, timeColumns) ?? []);
    if (doubt === undefined) return layout;
    if (this.hasSeveralRows) throw refusal(table, `${doubt}.`);
    // With one row a patient, the scores do not depend on when it was.
    this.options.onProblem({ place: table.sheet.place, message: `its dates are not used: ${doubt}`, lost: false });
    return { ...layout, times: {}, timeColumns: [] };
  }

  /** An id that is written in two ways, as with and without its zeros, would make two patients of one. */
  private warnOfStrangers(): void {
    for (const [layout, own] of this.members) {
      const others = [...this.members].filter(([other]) => other.id && !areAlike(layout, other));
      const strangers = [...own].filter((group) => !others.some(([, theirs]) => theirs.has(group))).length;
      if (!layout.id || others.length === 0 || strangers === 0) continue;
      const message = `${strangers} of its ${own.size} ids are in none of the tables that it is joined to`;
      this.options.onProblem({ place: layout.table.sheet.place, message, lost: false });
    }
  }
}
