import { FILE_GONE } from '../../store/errors.js';
import type { StoreObserver } from '../../store/resilient-store.js';
import type { Log } from './log.js';
import type { Metrics } from './metrics.js';

const FAILING = 'The database is failing. Cards are still sent, and their records held in memory until it returns.';
const GONE = 'The SQLite file was deleted, moved or replaced. Recording goes on in the file at its path, or a new one.';

export function storeObserver(log: Log, metrics: Metrics): StoreObserver {
  return {
    onFailure: metrics.countStoreFailure,
    onChange(reason) {
      if (reason === undefined) log.warn({}, 'The database works again, and no record is still held.');
      else log.error({ reason }, reason === FILE_GONE ? GONE : FAILING);
    },
    onLost(rows) {
      metrics.countLostCards(rows.length);
      for (const { request_id: requestId, service, indicator, delivery } of rows) {
        log.error({ requestId, service, indicator, delivery }, 'The record of this card is lost.');
      }
    },
  };
}
