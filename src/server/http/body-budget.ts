import { MEGABYTE } from '../../fhir/body-limits.js';

/** Bodies above a megabyte may fill only this much of the budget, so that they cannot shut out ordinary calls. */
const SHARE_FOR_LARGE_BODIES = 0.75;
const STALLED_AFTER_MS = 2000;

/** One body's part of the budget. */
export interface Share {
  bytes: number;
  grewAt: number;
  /** Set while the body is arriving. It stops the upload and lets go of its bytes. */
  evict: (() => void) | undefined;
}

/** The bytes of all the bodies that are held at once. Only bytes that have arrived count: a length is easy to declare. */
export class BodyBudget {
  bytesInFlight = 0;
  /** The oldest first. */
  readonly #shares = new Set<Share>();

  constructor(private readonly budget: number) {}

  open(): Share {
    const share = { bytes: 0, grewAt: 0, evict: undefined };
    this.#shares.add(share);
    return share;
  }

  /** Whether a share could grow to this size. Room is taken from uploads that began earlier and have not finished. */
  makeRoom(share: Share, bytes: number): boolean {
    const isLarge = bytes > MEGABYTE;
    const fits = () => this.bytesInFlight - share.bytes + bytes <= this.budget * (isLarge ? SHARE_FOR_LARGE_BODIES : 1);
    for (const older of this.#shares) {
      if (older === share || fits()) break;
      if (!older.evict || older.bytes === 0) continue;
      if (isLarge && performance.now() - older.grewAt < STALLED_AFTER_MS) continue;
      older.evict();
      this.close(older);
    }
    return fits();
  }

  grow(share: Share, bytes: number): boolean {
    if (!this.makeRoom(share, share.bytes + bytes)) return false;
    share.bytes += bytes;
    share.grewAt = performance.now();
    this.bytesInFlight += bytes;
    return true;
  }

  close(share: Share): void {
    if (this.#shares.delete(share)) this.bytesInFlight -= share.bytes;
  }
}
