import { randomUUID } from 'node:crypto';
import type { Snapshot } from '../../src/verdict/dismissal.js';
import { type AuditEntry, readAudit } from '../../src/store/audit/entries.js';
import type { AuditFilter } from '../../src/store/audit/filter.js';
import type { Audience, CardRecord } from '../../src/store/cards.js';
import { openDatabase } from '../../src/store/database.js';
import type { FeedbackItem } from '../../src/store/feedback.js';

export const noon = Date.parse('2024-03-01T12:00:00Z');
export const caller = { client: 'https://ehr.example.org' };

export const snapshot: Snapshot = { indicator: 'warning', bands: { priority: 2 } };

export function cardRecord(changes: Partial<CardRecord> = {}, audience: Partial<Audience> = {}): CardRecord {
  const uuid = changes.uuid ?? randomUUID();
  return {
    audience: { ...caller, service: 'covid-19-prognosis', userId: 'Practitioner/u1', patientId: 'p1', ...audience },
    uuid,
    time: noon,
    requestId: randomUUID(),
    delivery: 'shown',
    snapshot,
    cardJson: JSON.stringify({ uuid, summary: 'A summary' }),
    chart: { inputs: {} },
    versions: { software: '0.1.0' },
    ...changes,
  };
}

export function override(card: string, changes: Partial<FeedbackItem> = {}): FeedbackItem {
  return { card, outcome: 'overridden', outcomeTime: noon, acceptedSuggestions: [], ...changes };
}

export async function storedEntries(location: string, filter: AuditFilter = {}): Promise<AuditEntry[]> {
  const database = await openDatabase(location, { readOnly: true });
  const entries: AuditEntry[] = [];
  for await (const page of readAudit(database, filter)) entries.push(...page);
  await database.destroy();
  return entries;
}
