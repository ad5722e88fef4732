import type { CardRow } from './tables.js';

/** Thousands of cards, and a small part of the memory that the service is given. */
const MAX_CHARACTERS = 32 * 1024 * 1024;

const sizeOf = (row: CardRow): number =>
  (Object.values(row) as (string | null)[]).reduce((sum, value) => sum + (value?.length ?? 0), 0);

/** Cards that wait in memory for the database. The alerts that someone saw are written first and dropped last. */
export class HeldCards {
  readonly #alerts = new Set<CardRow>();
  readonly #others = new Set<CardRow>();
  #characters = 0;

  constructor(private readonly maxCharacters = MAX_CHARACTERS) {}

  get count(): number {
    return this.#alerts.size + this.#others.size;
  }

  /** Gives the rows that were dropped to make room, the oldest first. */
  add(row: CardRow): CardRow[] {
    (row.delivery === 'shown' && row.indicator !== 'info' ? this.#alerts : this.#others).add(row);
    this.#characters += sizeOf(row);
    const dropped: CardRow[] = [];
    for (const rows of [this.#others, this.#alerts]) {
      for (const oldest of rows) {
        if (this.#characters <= this.maxCharacters) return dropped;
        this.remove(oldest);
        dropped.push(oldest);
      }
    }
    return dropped;
  }

  /** The rows to write next. They stay held until they are removed. */
  next(count: number): CardRow[] {
    return [...this.#alerts, ...this.#others].slice(0, count);
  }

  remove(row: CardRow): void {
    if (this.#alerts.delete(row) || this.#others.delete(row)) this.#characters -= sizeOf(row);
  }
}
