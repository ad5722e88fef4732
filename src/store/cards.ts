import type { CompiledQuery } from 'kysely';
import type { Severity } from '../cards/severity.js';
import { digest, indexableText, storableText, timestamp } from './column-values.js';
import type { CardRow, Database, Delivery } from './tables.js';

/** Who made a call: the token's `iss` and `tenant`. Both are absent when authentication is off. */
export interface Caller {
  client?: string;
  tenant?: string;
}

/** Who a card is for and whom it is about. Ids mean something only within one EHR, so that is part of it. */
export interface Audience extends Caller {
  service: string;
  fhirServer?: string;
  userId?: string;
  patientId: string;
}

export interface CardRecord {
  audience: Audience;
  time: number;
  requestId: string;
  hookInstance?: string;
  encounterId?: string;
  uuid: string;
  delivery: Delivery;
  /** What a later card is compared with, should this one be dismissed. */
  severity: Severity;
  /** The card, exactly as it is sent. */
  cardJson: string;
  /** The inputs and their sources. */
  chart: unknown;
  versions: unknown;
}

/** A card shown to an unnamed user has no key: its dismissal must not quiet anyone else's. */
export function audienceKey({ client, tenant, service, fhirServer, userId, patientId }: Audience): string | null {
  return userId ? digest(client, tenant, service, fhirServer, userId, patientId) : null;
}

export function callerColumns({ client = '', tenant = '' }: Caller): Pick<CardRow, 'client' | 'tenant'> {
  return { client, tenant: storableText(tenant) };
}

export function cardRow(record: CardRecord): CardRow {
  const { audience } = record;
  return {
    uuid: record.uuid,
    created_at: timestamp(record.time),
    request_id: record.requestId,
    service: audience.service,
    hook_instance: storableText(record.hookInstance),
    ...callerColumns(audience),
    fhir_server: storableText(audience.fhirServer),
    user_id: storableText(audience.userId),
    patient_id: indexableText(audience.patientId),
    encounter_id: storableText(record.encounterId),
    indicator: record.severity.indicator,
    delivery: record.delivery,
    audience: audienceKey(audience),
    severity_json: JSON.stringify(record.severity),
    versions_json: JSON.stringify(record.versions),
    card_json: record.cardJson,
    chart_json: JSON.stringify(record.chart),
  };
}

/** So that a kept statement holds no patient's data. */
const blank = (row: CardRow) =>
  Object.fromEntries(Object.keys(row).map((column) => [column, ''])) as unknown as CardRow;

/** Building the statement would cost as much as running it, so that is done once for each number of rows. */
export function cardInserter(database: Database): (rows: CardRow[]) => Promise<unknown> {
  const statements: CompiledQuery[] = [];
  return (rows) => {
    const statement = (statements[rows.length] ??= database.insertInto('cards').values(rows.map(blank)).compile());
    // Every row comes from cardRow, and so has the same columns in the same order.
    const parameters = ([] as unknown[]).concat(...rows.map((row): unknown[] => Object.values(row)));
    return database.executeQuery({ ...statement, parameters });
  };
}
