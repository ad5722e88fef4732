import { randomUUID } from 'node:crypto';
import { type AuditEntry, readAudit } from '../../src/store/audit/entries.js';
import type { AuditFilter } from '../../src/store/audit/filter.js';
import type { CardRecord } from '../../src/store/cards.js';
import { openDatabase } from '../../src/store/database.js';
import type { FeedbackItem } from '../../src/store/feedback.js';

export const hour = 60 * 60 * 1000;
export const noon = Date.parse('2024-03-01T12:00:00Z');
export const caller = { client: 'https://ehr.example.org' };

export function cardRecord(changes: Partial<CardRecord> = {}): CardRecord {
  const uuid = changes.uuid ?? randomUUID();
  return {
    ...caller,
    uuid,
    time: noon,
    requestId: randomUUID(),
    service: 'covid-19-prognosis',
    userId: 'Practitioner/u1',
    patientId: 'p1',
    indicator: 'warning',
    delivery: 'shown',
    severity: { level: 1 },
    cardJson: JSON.stringify({ uuid, summary: 'A summary' }),
    inputs: [],
    versions: { software: '0.1.0' },
    ...changes,
  };
}

export function override(card: string, changes: Partial<FeedbackItem> = {}): FeedbackItem {
  return { card, outcome: 'overridden', outcomeTime: noon, acceptedSuggestions: [], ...changes };
}

export async function storedEntries(location: string, filter: AuditFilter = {}): Promise<AuditEntry[]> {
  const database = await openDatabase(location, { mustExist: true });
  const entries: AuditEntry[] = [];
  for await (const page of readAudit(database, filter)) entries.push(...page);
  await database.destroy();
  return entries;
}
