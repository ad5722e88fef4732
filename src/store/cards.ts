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

export async function insertCards(database: Database, rows: CardRow[]): Promise<void> {
  await database.insertInto('cards').values(rows).execute();
}
