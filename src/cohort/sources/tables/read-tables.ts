// Patients from CSV files and workbooks. Tables with different columns are joined by id.
import type { InputId } from '../../../chart/catalogue.js';
import type { SourcedPatient } from '../cohort-patient.js';
import { PART_FAILED } from '../fhir/gaps.js';
import type { InputFile } from '../files.js';
import type { CohortOptions } from '../options.js';
import { columnsOf, type ColumnsFile, framingRules, inputRules, readColumnsFiles, spelledOut } from './columns-file.js';
import { Gathering, idOf } from './gathering.js';
import { type Layout, layoutOf, refusal, ruleOfExtra } from './layout.js';
import { headerKey } from './names.js';
import { areAlike, Repeats } from './repeats.js';
import { rowsOf } from './rows.js';
import { patientFromRows } from './table-patient.js';
import { findTables, NO_HEADER } from './table.js';
import { absentFrom, absentText, warnOfUnread } from './unread.js';

const AT_LAST_ROW = 'each patient is judged at the time of their own last row; --as-of gives one time for all';

const hasInputs = ({ inputs, measurements }: Layout): boolean => inputs.length > 0 || measurements !== undefined;

/** Each rule must find its columns in some table. That of an input may name a measurement instead. */
function checkColumns(
  layouts: readonly [Layout, ...Layout[]],
  file: ColumnsFile,
  { extraColumns = [] }: CohortOptions,
): void {
  const hasMeasurements = layouts.some(({ measurements }) => measurements);
  const inputs = inputRules(file).flatMap(([, rule]) => (hasMeasurements && spelledOut(rule).column ? [] : [rule]));
  const rules = [...framingRules(file), ...inputs, ...extraColumns.map((name) => ruleOfExtra(name, file))];
  const unmet = rules.find((rule) => !layouts.some(({ header }) => header.has(rule)));
  const [{ table }] = layouts;
  if (unmet !== undefined) {
    const columns = columnsOf(unmet);
    const absent = columns.find((column) => !layouts.some(({ header }) => header.hasColumn(column)));
    throw refusal(
      table,
      absent ? `there is no column "${absent}".` : `no one table has all of "${columns.join('", "')}".`,
    );
  }
  const useless = layouts.some(hasInputs) ? layouts.find((layout) => !hasInputs(layout) && !layout.id) : layouts[0];
  if (useless) throw refusal(useless.table, useless.table.sheet.head.length > 0 ? `${NO_HEADER}.` : 'it is empty.');
}

function warnOfAbsentMeasurements(layouts: readonly Layout[], file: ColumnsFile, { onProblem }: CohortOptions): void {
  const [first] = layouts.filter(({ measurements }) => measurements);
  const seen = new Set(layouts.flatMap(({ measurements }) => [...(measurements?.seen.keys() ?? [])].map(headerKey)));
  for (const [, rule] of inputRules(file)) {
    const { column = '' } = spelledOut(rule);
    if (first && !seen.has(headerKey(column)) && !layouts.some(({ header }) => header.has(rule)))
      onProblem({
        place: first.table.sheet.place,
        message: `no column or measurement is called "${column}"`,
        lost: false,
      });
  }
}

function warnOfUselessBirths(layouts: readonly Layout[], { onProblem }: CohortOptions): void {
  const born = layouts.find(({ times }) => times.born);
  const hasAge = layouts.some(({ inputs }) => inputs.some(({ input }) => input === 'age'));
  const hasDates = layouts.some(({ times }) =>
    [times.time, times.presentation].some((column) => column && !column.counts),
  );
  const message = 'a date of birth gives no age without a "time" or "presentation" column of dates';
  if (born && !hasAge && !hasDates) onProblem({ place: born.table.sheet.place, message, lost: false });
}

/** Works out once, for each set of tables that patients are in, the history that they lack; and says so if it may be there unread. */
function absenceFinder(
  layouts: readonly Layout[],
  file: ColumnsFile,
  options: CohortOptions,
): (own: readonly Layout[]) => InputId[] {
  const partlyRead = layouts.filter((layout) => warnOfUnread(layout, file, options));
  const known = new Map<string, InputId[]>();
  const said = new Set<string>();
  return (own) => {
    const key = own.map((layout) => layouts.indexOf(layout)).join();
    const absent = known.get(key) ?? absentFrom(own);
    if (known.has(key)) return absent;
    known.set(key, absent);
    const place = own.find((layout) => partlyRead.includes(layout))?.table.sheet.place;
    const message = absentText(absent);
    if (options.onAbsent) options.onAbsent(absent);
    else if (place !== undefined && absent.length > 0 && !said.has(message)) {
      said.add(message);
      options.onProblem({ place, message, lost: false });
    }
    return absent;
  };
}

/** Where each row is a whole patient, none need be held. */
async function* rowByRow(
  layouts: readonly Layout[],
  file: ColumnsFile,
  options: CohortOptions,
): AsyncGenerator<SourcedPatient> {
  const repeats = new Repeats(layouts);
  const absentIn = absenceFinder(layouts, file, options);
  for (const layout of layouts) {
    const absent = absentIn([layout]);
    for await (const rows of rowsOf(layout, options, () => undefined)) {
      for (const row of rows) repeats.check(row);
      for (const row of rows) yield patientFromRows({ id: idOf(row), rows: [row], gaps: undefined, absent }, options);
    }
  }
}

/** Nobody can be scored until every row has been read, since any of them may be theirs. */
async function* gathered(
  found: readonly Layout[],
  file: ColumnsFile,
  options: CohortOptions,
): AsyncGenerator<SourcedPatient> {
  const repeats = new Repeats(found);
  const gathering = new Gathering(found, options);
  try {
    for (const layout of found) {
      for await (const rows of rowsOf(layout, options, gathering.onLoss)) {
        for (const row of rows) {
          repeats.check(row);
          gathering.add(row);
        }
      }
    }
    const layouts = gathering.settle();
    warnOfAbsentMeasurements(layouts, file, options);
    warnOfUselessBirths(layouts, options);
    const absentIn = absenceFinder(layouts, file, options);
    const timed = layouts.find(({ times }) => times.time);
    if (timed && options.atLastRow)
      options.onProblem({ place: timed.table.sheet.place, message: AT_LAST_ROW, lost: false });
    for (const { id, rows, hasLoss } of gathering.patients()) {
      const absent = absentIn([...new Set(rows.map(({ layout }) => layout))]);
      yield patientFromRows({ id, rows, gaps: hasLoss ? [PART_FAILED] : undefined, absent }, options);
    }
  } finally {
    gathering.close();
  }
}

export async function* readTables(
  files: readonly InputFile[],
  options: CohortOptions,
  onBytes: (count: number) => void,
): AsyncGenerator<SourcedPatient> {
  const file = readColumnsFiles(options.columns ?? []);
  const [first, ...others] = (await findTables(files, file, options, onBytes)).map((table) =>
    layoutOf(table, file, options),
  );
  if (!first) return;
  const layouts = [first, ...others] as const;
  checkColumns(layouts, file, options);
  const isRowAPatient = layouts.every(
    (layout) => layout.timeColumns.length === 0 && !layout.measurements && (!layout.id || areAlike(first, layout)),
  );
  const labelColumns = options.labelColumns?.filter((name) => layouts.some(({ labels }) => labels.has(name)));
  yield* (isRowAPatient ? rowByRow : gathered)(layouts, file, { ...options, labelColumns });
}
