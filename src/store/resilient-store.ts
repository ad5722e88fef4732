// The store as a hook call uses it. A warning matters more than its record, so no failure here fails or stalls a call.
import { setTimeout } from 'node:timers/promises';
import { type CardRecord, cardRow } from './cards.js';
import { codeOf, isAboutTheData, NO_ANSWER, StoreUnavailableError } from './errors.js';
import { MAX_GROUP_SIZE } from './grouped.js';
import { HeldCards } from './held-cards.js';
import { SeenTokens } from './seen-tokens.js';
import type { Store } from './store.js';
import type { CardRow } from './tables.js';
import { tokenKey } from './tokens.js';

/** Waits are counted in ticks, so that a pause of our own, such as to parse a large body, is not blamed on the store. */
const TICK_MS = 50;
const TICKS = { working: 10, failing: 1 };
const RETRY_MS = 500;
const MAX_UNSHARED_TOKENS = 50_000;

export interface StoreObserver {
  /** An operation failed or was given up on. */
  onFailure(): void;
  /** `reason` is the driver's code, or undefined once the store works again and all that was held is written. */
  onChange(reason: string | undefined): void;
  onLost(rows: readonly CardRow[]): void;
}

export interface StoreHealth {
  /** Undefined while the store works. */
  readonly failure: string | undefined;
  readonly heldCards: number;
}

export class ResilientStore {
  readonly #seenTokens = new SeenTokens();
  /** Admitted without the database, so the other replicas have yet to hear of them. */
  readonly #unsharedTokens: Parameters<Store['claimToken']>[] = [];
  readonly #closing = new AbortController();
  #failure: string | undefined;
  #recovery: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    private readonly observer: StoreObserver,
    private readonly held = new HeldCards(),
  ) {}

  /** `stored` is durable. `held` is in memory until the store returns. */
  async recordCard(record: CardRecord): Promise<'stored' | 'held'> {
    const write = () => this.store.recordCard(record).then(() => true);
    if (this.#failure === undefined && (await this.#promptly(write()))) return 'stored';
    const dropped = this.held.add(cardRow(record));
    if (dropped.length > 0) this.observer.onLost(dropped);
    return 'held';
  }

  /** A dismissal that cannot be read quiets nothing. */
  readonly dismissals: Store['dismissals'] = async (...query) =>
    (await this.#promptly(this.store.dismissals(...query))) ?? [];

  readonly claimToken: Store['claimToken'] = async (issuer, tokenId, expiryTime) => {
    if (!this.#seenTokens.claim(tokenKey(issuer, tokenId), expiryTime)) return false;
    const isFirstUse = await this.#promptly(this.store.claimToken(issuer, tokenId, expiryTime));
    if (isFirstUse === undefined && this.#unsharedTokens.length < MAX_UNSHARED_TOKENS) {
      this.#unsharedTokens.push([issuer, tokenId, expiryTime]);
    }
    return isFirstUse ?? true;
  };

  /** Never held: its sender can try again, and nobody is waiting for it. */
  readonly recordFeedback: Store['recordFeedback'] = (...feedback) =>
    this.store.recordFeedback(...feedback).catch((error: unknown) => {
      this.#noteFailure(error);
      throw error;
    });

  readonly purge: Store['purge'] = (options) => this.store.purge(options);

  /** Tries a write, unless the store is already known to be failing. */
  async health(): Promise<StoreHealth> {
    if (this.#failure === undefined) await this.#promptly(this.store.check());
    return { failure: this.#failure, heldCards: this.held.count };
  }

  /** Makes a last attempt to write what is held. */
  async close(): Promise<void> {
    this.#closing.abort();
    await this.#recovery;
    if (this.held.count > 0) this.observer.onLost(this.held.next(Infinity));
    await this.store.close();
  }

  /** Undefined if the operation failed, or is taking longer than a clinician should wait. It may yet succeed. */
  #promptly<Result>(operation: Promise<Result>): Promise<Result | undefined> {
    return new Promise((resolve) => {
      let ticks = 0;
      let isSettled = false;
      const settle = (result?: Result, failure?: unknown): void => {
        if (isSettled) return;
        isSettled = true;
        clearInterval(timer);
        if (failure) this.#noteFailure(failure);
        resolve(result);
      };
      const timer = setInterval(() => {
        if (++ticks < TICKS[this.#failure === undefined ? 'working' : 'failing']) return;
        // An answer that has already arrived is read first.
        setImmediate(() => settle(undefined, new StoreUnavailableError(undefined)));
      }, TICK_MS);
      operation.then(settle, (error: unknown) => settle(undefined, error));
    });
  }

  #noteFailure(error: unknown): void {
    this.observer.onFailure();
    if (this.#failure !== undefined) return;
    this.#become(codeOf(error) ?? NO_ANSWER);
    this.#recovery = this.#recover();
  }

  #become(failure: string | undefined): void {
    if (failure !== this.#failure) this.observer.onChange((this.#failure = failure));
  }

  async #recover(): Promise<void> {
    const { signal } = this.#closing;
    for (let isLastTry = false; !isLastTry && this.#failure !== undefined;) {
      isLastTry = signal.aborted;
      try {
        await this.store.check();
        await this.#catchUp();
        return;
      } catch (error) {
        this.#become(codeOf(error) ?? NO_ANSWER);
        await setTimeout(RETRY_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  async #catchUp(): Promise<void> {
    while (this.held.count > 0 || this.#unsharedTokens.length > 0) {
      await this.#write(this.held.next(MAX_GROUP_SIZE));
      const tokens = this.#unsharedTokens.slice(0, MAX_GROUP_SIZE);
      await Promise.all(tokens.map((token) => this.store.claimToken(...token)));
      this.#unsharedTokens.splice(0, tokens.length);
    }
    this.#become(undefined);
  }

  /** A row that the database will never take must not hold up the rest. */
  async #write(rows: CardRow[]): Promise<void> {
    try {
      if (rows.length > 0) await this.store.recordLateCards(rows);
    } catch (error) {
      if (!isAboutTheData(error)) throw error;
      if (rows.length === 1) this.observer.onLost(rows);
      else for (const row of rows) await this.#write([row]);
    }
    for (const row of rows) this.held.remove(row);
  }
}
