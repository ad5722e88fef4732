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

export interface CardRecord extends Audience {
  time: number;
  requestId: string;
  hookInstance?: string;
  encounterId?: string;
  uuid: string;
  indicator: string;
  delivery: Delivery;
  /** What a later card is compared with, should this one be dismissed. */
  severity: unknown;
  /** The card, exactly as it is sent. */
  cardJson: string;
  inputs: unknown;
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
  return {
    uuid: record.uuid,
    created_at: timestamp(record.time),
    request_id: record.requestId,
    service: record.service,
    hook_instance: storableText(record.hookInstance),
    ...callerColumns(record),
    fhir_server: storableText(record.fhirServer),
    user_id: storableText(record.userId),
    patient_id: indexableText(record.patientId),
    encounter_id: storableText(record.encounterId),
    indicator: record.indicator,
    delivery: record.delivery,
    audience: audienceKey(record),
    severity_json: JSON.stringify(record.severity),
    versions_json: JSON.stringify(record.versions),
    card_json: record.cardJson,
    inputs_json: JSON.stringify(record.inputs),
  };
}

export async function insertCards(database: Database, rows: CardRow[]): Promise<void> {
  await database.insertInto('cards').values(rows).execute();
}
