import { ASSESSMENT_EXTENSION } from '../../cards/cds-hooks.js';
import { type CsvCell, csvLines } from '../../cohort/output/csv-lines.js';
import { VERDICT_COLUMNS } from '../../cohort/output/verdict-columns.js';
import type { ExportedEntry } from './entry.js';

type Column = readonly [
  name: string,
  cell: (entry: ExportedEntry, item?: ExportedEntry['feedback'][number]) => CsvCell,
];

const OWN_FIELDS = ['uuid', 'time', 'service', 'delivery', 'patient', 'encounter', 'user', 'client', 'tenant'] as const;

function scoreColumns(id: string): Column[] {
  const resultIn = ({ card }: ExportedEntry) => {
    const result = card?.extension?.[ASSESSMENT_EXTENSION].scores.find((score) => score.id === id);
    return result?.status === 'not-applicable' ? undefined : result;
  };
  return (['low', 'high', 'band'] as const).map((field) => [`${id}_${field}`, (entry) => resultIn(entry)?.[field]]);
}

/** A row for each feedback item, or one for a card that has none. */
export function auditCsv(scoreIds: readonly string[]) {
  const columns: Column[] = [
    ...OWN_FIELDS.map((field): Column => [field, (entry) => entry[field]]),
    ['indicator', ({ card }) => card?.indicator],
    ['summary', ({ card }) => card?.summary],
    ...scoreIds.flatMap(scoreColumns),
    ['outcome', (_, item) => item?.outcome],
    ['outcome_time', (_, item) => item?.time],
    ['accepted', (_, item) => item?.acceptedSuggestions?.map(({ id, label }) => label ?? id).join('; ')],
    ['reason_code', (_, item) => item?.reason?.code],
    ['reason', (_, item) => item?.reason?.display],
    ['comment', (_, item) => item?.comment],
    ['software', ({ versions }) => versions?.software],
    ['mappings', ({ versions }) => versions?.mappings],
    ['settings', ({ versions }) => versions?.settings],
    ...VERDICT_COLUMNS.map(([name, cell]): Column => [name, ({ verdict }) => verdict && cell(verdict)]),
  ];
  const rowsOf = (entry: ExportedEntry): CsvCell[][] =>
    (entry.feedback.length > 0 ? entry.feedback : [undefined]).map((item) =>
      columns.map(([, cell]) => cell(entry, item)),
    );
  return {
    header: csvLines([columns.map(([name]) => name)]),
    rows: (entries: ExportedEntry[]) => csvLines(entries.flatMap(rowsOf)),
  };
}
