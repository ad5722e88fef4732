/** Some 20 MB in all. Each half holds five minutes of tokens at 300 calls a second. */
const MAX_IN_HALF = 100_000;

const emptyHalf = () => ({ ids: new Set<string>(), lastExpiry: -Infinity });

/** The tokens that this replica has admitted, so that it can refuse a replay without the database. */
export class SeenTokens {
  #newer = emptyHalf();
  #older = emptyHalf();

  /** True for the first use of a token. */
  claim(id: string, expiryTime: number): boolean {
    if (this.#newer.ids.has(id) || this.#older.ids.has(id)) return false;
    if (this.#older.lastExpiry < Date.now() || this.#newer.ids.size >= MAX_IN_HALF) {
      [this.#older, this.#newer] = [this.#newer, emptyHalf()];
    }
    this.#newer.ids.add(id);
    this.#newer.lastExpiry = Math.max(this.#newer.lastExpiry, expiryTime);
    return true;
  }
}
