// Plain SQL, which both databases take as it is. It runs on every call, so it is not built anew each time.
import { CompiledQuery } from './kysely.js';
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
  'card_json',
  'chart_json',
] as const satisfies (keyof CardRow)[];

/** By the number of rows. */
const statements: string[] = [];

function statementFor(count: number): string {
  const places = (row: number) => COLUMNS.map((_, column) => `$${row * COLUMNS.length + column + 1}`).join(', ');
  const rows = Array.from({ length: count }, (_, row) => `(${places(row)})`);
  // A write that was given up on may have succeeded, so a card can come twice.
  return `insert into cards (${COLUMNS.join(', ')}) values ${rows.join(', ')} on conflict (uuid) do nothing`;
}

export function insertCards(database: Database, rows: readonly CardRow[]): Promise<unknown> {
  const parameters: unknown[] = [];
  for (const row of rows) for (const column of COLUMNS) parameters.push(row[column]);
  return database.executeQuery(CompiledQuery.raw((statements[rows.length] ??= statementFor(rows.length)), parameters));
}
