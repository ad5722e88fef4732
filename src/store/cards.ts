import type { Snapshot } from '../verdict/dismissal.js';
import { fieldsOf, textOf } from '../common/json.js';
import { digest, storableText, timestamp } from './column-values.js';
import type { CardRow, Delivery } from './tables.js';

/** It is repeated in every item of a list of feedback. */
const MAX_TENANT_CHARACTERS = 200;
const MAX_CARD_CHARACTERS = 100_000;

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
  snapshot: Snapshot;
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
  return { client, tenant: storableText(tenant, MAX_TENANT_CHARACTERS) };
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
    patient_id: storableText(audience.patientId),
    encounter_id: storableText(record.encounterId),
    indicator: record.snapshot.indicator,
    delivery: record.delivery,
    audience: audienceKey(audience),
    severity_json: JSON.stringify(record.snapshot),
    versions_json: JSON.stringify(record.versions),
    card_json: boundedCard(record.cardJson),
    chart_json: JSON.stringify(record.chart),
  };
}

/** No real card comes near the limit. Of one that passes it, the words are kept. */
function boundedCard(cardJson: string): string {
  if (cardJson.length <= MAX_CARD_CHARACTERS) return cardJson;
  const { uuid, indicator, summary, detail } = fieldsOf(JSON.parse(cardJson));
  const cut = (text: unknown) => storableText(textOf(text), MAX_CARD_CHARACTERS / 20);
  return JSON.stringify({ uuid, indicator, summary: cut(summary), detail: cut(detail), isCut: true });
}
