import type { Dismissal } from '../verdict/dismissal.js';
import { type Audience, audienceKey, type Caller, type CardRecord, cardRow } from './cards.js';
import { timestamp } from './column-values.js';
import { openDatabase } from './database.js';
import { codeOf, FILE_GONE, StoreUnavailableError } from './errors.js';
import { type DismissalQuery, findDismissals } from './dismissals.js';
import { applyEarlierFeedback, type FeedbackItem, feedbackRow, insertFeedback } from './feedback.js';
import { grouped, groupedWithoutResult } from './grouped.js';
import { insertCards } from './insert-cards.js';
import { probe } from './probe.js';
import { purge, type Purged, type PurgeOptions } from './purge.js';
import type { CardRow, FeedbackRow, Tables } from './tables.js';
import { claimTokens, tokenKey } from './tokens.js';

/** Feedback waits this long before its 503. A hook call stops waiting sooner. */
const TIMEOUT_MS = 1500;

/**
 * All that the service may do with the database; reading the audit trail is not among it. A write resolves once it
 * is durable, and every failure is a StoreUnavailableError.
 */
export interface Store {
  recordCard(record: CardRecord): Promise<void>;
  /** For cards that were sent while the database was failing. */
  recordLateCards(rows: CardRow[]): Promise<void>;
  recordFeedback(items: FeedbackItem[], caller: Caller, receivedTime: number): Promise<void>;
  /** What this user dismissed for this patient in the last 24 hours. */
  dismissals(audience: Audience, now: number): Promise<Dismissal[]>;
  /** True for the first use of a token, and false for every other. */
  claimToken(issuer: string, tokenId: string, expiryTime: number): Promise<boolean>;
  /** Resolves if the database takes a write. If its file has gone, the one at that path is opened for next time. */
  check(): Promise<void>;
  purge(options: PurgeOptions): Promise<Purged>;
  close(): Promise<void>;
}

function unavailable(failure: unknown): never {
  throw new StoreUnavailableError(failure);
}

export async function openStore(location: string): Promise<Store> {
  const open = () => openDatabase(location, { timeoutMs: TIMEOUT_MS });
  let database = await open();
  const writeCard = groupedWithoutResult((rows: CardRow[]) => insertCards(database, rows));
  const writeFeedback = groupedWithoutResult((calls: FeedbackRow[][]) => insertFeedback(database, calls.flat()));
  const readDismissals = grouped((queries: DismissalQuery[]) => findDismissals(database, queries));
  const claim = grouped((rows: Tables['used_tokens'][]) => claimTokens(database, rows));
  const check = groupedWithoutResult(() =>
    probe(database).catch(async (failure: unknown) => {
      if (codeOf(failure) !== FILE_GONE) throw failure;
      const gone = database;
      database = await open().catch(() => gone);
      if (database !== gone) await gone.destroy();
      // Reported all the same, since this may be the first that anyone hears of it.
      throw failure;
    }),
  );

  return {
    recordCard: (record) => writeCard(cardRow(record)),
    async recordLateCards(rows) {
      await insertCards(database, rows).catch(unavailable);
      await applyEarlierFeedback(
        database,
        rows.map(({ uuid }) => uuid),
      ).catch(unavailable);
    },
    recordFeedback: (items, caller, time) => writeFeedback(items.map((item) => feedbackRow(item, caller, time))),
    dismissals(audience, now) {
      const key = audienceKey(audience);
      return key === null ? Promise.resolve([]) : readDismissals({ audience: key, time: now });
    },
    claimToken: (issuer, tokenId, expiryTime) =>
      claim({ id: tokenKey(issuer, tokenId), expires_at: timestamp(expiryTime) }),
    check: () => check(undefined),
    purge: (options) => purge(database, options).catch(unavailable),
    close: () => database.destroy(),
  };
}
