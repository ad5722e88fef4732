// Plain SQL, which both databases take as it is. It runs on every call, so it is not built anew each time.
import { CompiledQuery } from './kysely.js';
import { packed } from './packed-cards.js';
import type { CardRow, Database } from './tables.js';

const COLUMNS = [
  'uuid',
  'created_at',
  'request_id',
  'service',
  'hook_instance',
  'client',
  'tenant',
  'fhir_server',
  'user_id',
  'patient_id',
  'encounter_id',
  'indicator',
  'delivery',
  'audience',
  'severity_json',
  'versions_json',
] as const satisfies (keyof CardRow)[];

const PARAMETERS = COLUMNS.length + 1;

/** By the number of rows. */
const statements: string[] = [];

function statementFor(count: number): string {
  const places = (row: number) => Array.from({ length: PARAMETERS }, (_, at) => `$${row * PARAMETERS + at + 1}`);
  const rows = Array.from({ length: count }, (_, row) => `(${places(row).join(', ')}, '', '')`);
  const columns = [...COLUMNS, 'packed_json', 'card_json', 'chart_json'];
  // A write that was given up on may have succeeded, so a card can come twice.
  return `insert into cards (${columns.join(', ')}) values ${rows.join(', ')} on conflict (uuid) do nothing`;
}

export function insertCards(database: Database, rows: readonly CardRow[]): Promise<unknown> {
  const parameters: unknown[] = [];
  for (const row of rows) {
    for (const column of COLUMNS) parameters.push(row[column]);
    parameters.push(packed(row));
  }
  return database.executeQuery(CompiledQuery.raw((statements[rows.length] ??= statementFor(rows.length)), parameters));
}
