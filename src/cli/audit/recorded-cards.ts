import { readAudit } from '../../store/audit/entries.js';
import type { AuditFilter } from '../../store/audit/filter.js';
import type { Database } from '../../store/tables.js';
import type { Snapshot } from '../../verdict/dismissal.js';
import { type ExportedEntry, exportedEntry } from './entry.js';

/** The cards in order of time, without the feedback that matches none. The snapshot is what a dismissal would keep. */
export async function* recordedCards(
  database: Database,
  filter: AuditFilter = {},
): AsyncGenerator<readonly [entry: ExportedEntry, snapshot: Snapshot]> {
  for await (const page of readAudit(database, filter)) {
    for (const entry of page) {
      if (!entry.card) return;
      yield [exportedEntry(entry), JSON.parse(entry.card.severity_json) as Snapshot];
    }
  }
}
