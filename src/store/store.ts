import type { Severity } from '../cards/severity.js';
import { type Audience, audienceKey, type Caller, type CardRecord, cardInserter, cardRow } from './cards.js';
import { digest, timestamp } from './column-values.js';
import { openDatabase } from './database.js';
import { StoreUnavailableError } from './errors.js';
import { type DismissalQuery, type FeedbackItem, feedbackRow, findDismissals, insertFeedback } from './feedback.js';
import { grouped, groupedWithoutResult } from './grouped.js';
import { purge, type PurgeOptions } from './purge.js';
import type { FeedbackRow, Tables } from './tables.js';
import { claimTokens } from './tokens.js';

/** An EHR gives up on a hook after a second or two, so a later answer is worth no more than a 503. */
const TIMEOUT_MS = 1500;

/**
 * All that the service may do with the database; reading the audit trail is not among it. A write resolves once it
 * is durable, and every failure is a StoreUnavailableError.
 */
export interface Store {
  recordCard(record: CardRecord): Promise<void>;
  recordFeedback(items: FeedbackItem[], caller: Caller, receivedTime: number): Promise<void>;
  /** The severities of the cards that this user dismissed for this patient in the last 24 hours. */
  dismissedSeverities(audience: Audience, now: number): Promise<Severity[]>;
  /** True for the first use of a token, and false for every other. */
  claimToken(issuer: string, tokenId: string, expiryTime: number): Promise<boolean>;
  /** Resolves if the database answers. */
  check(): Promise<void>;
  purge(options: PurgeOptions): Promise<number>;
  close(): Promise<void>;
}

export async function openStore(location: string): Promise<Store> {
  const database = await openDatabase(location, { timeoutMs: TIMEOUT_MS });
  const writeCard = groupedWithoutResult(cardInserter(database));
  const writeFeedback = groupedWithoutResult((calls: FeedbackRow[][]) => insertFeedback(database, calls.flat()));
  const readDismissals = grouped((queries: DismissalQuery[]) => findDismissals(database, queries));
  const claim = grouped((rows: Tables['used_tokens'][]) => claimTokens(database, rows));
  const probe = groupedWithoutResult(() => database.selectFrom('schema_version').select('version').execute());

  return {
    recordCard: (record) => writeCard(cardRow(record)),
    recordFeedback: (items, caller, time) => writeFeedback(items.map((item) => feedbackRow(item, caller, time))),
    dismissedSeverities(audience, now) {
      const key = audienceKey(audience);
      return key === null ? Promise.resolve([]) : readDismissals({ audience: key, time: now });
    },
    claimToken: (issuer, tokenId, expiryTime) =>
      claim({ id: digest(issuer, tokenId), expires_at: timestamp(expiryTime) }),
    check: () => probe(undefined),
    purge: (options) =>
      purge(database, options).catch((failure: unknown) => {
        throw new StoreUnavailableError(failure);
      }),
    close: () => database.destroy(),
  };
}
