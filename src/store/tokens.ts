import { digest } from './column-values.js';
import type { Database, Tables } from './tables.js';

type TokenRow = Tables['used_tokens'];

export const tokenKey = (issuer: string, tokenId: string): string => digest(issuer, tokenId);

/** The primary key decides which use of a token is the first, whichever replica it reaches. */
export async function claimTokens(database: Database, rows: TokenRow[]): Promise<(row: TokenRow) => boolean> {
  const inserted = await database
    .insertInto('used_tokens')
    // Replicas that insert the same keys in the same order cannot deadlock.
    .values(rows.toSorted((a, b) => (a.id < b.id ? -1 : 1)))
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .execute();
  const unclaimed = new Set(inserted.map(({ id }) => id));
  // Deleting admits only the first of several uses within this group.
  return ({ id }) => unclaimed.delete(id);
}
