// Entries outlive an expired session. The next launch for the same patient takes them: from this tab's storage, or from
// the expired view if that is still open in another tab.
import { HOUR } from '../common/calendar.js';
import { digest } from './digest.js';
import type { Entries } from './entries.js';
import type { Context } from './record.js';

const PREFIX = 'prognosis-cds.entries.';
const LIFETIME = HOUR;

interface Held {
  readonly until: number;
  readonly entries: Entries;
}

/** A view asks with a claim of its own, and is answered with that claim and what is held. */
interface Message {
  readonly claim: string;
  readonly held?: Held;
}

const keyOf = ({ session }: Context): string => PREFIX + digest([session.fhirServer, session.patientId]);

/** Undefined where the browser denies the page its storage. */
function storage(): Storage | undefined {
  try {
    return sessionStorage;
  } catch {
    return undefined;
  }
}

export const mayHoldEntries = (): boolean => storage() !== undefined;

/** Returns the way to stop holding them. */
export function holdEntries(context: Context, entries: Entries): () => void {
  const [key, held] = [keyOf(context), { until: context.clock() + LIFETIME, entries } satisfies Held];
  storage()?.setItem(key, JSON.stringify(held));
  const channel = new BroadcastChannel(key);
  function release(): void {
    channel.close();
    storage()?.removeItem(key);
  }
  channel.onmessage = ({ data: { claim } }: MessageEvent<Message>) => {
    channel.postMessage({ claim, held } satisfies Message);
    release();
  };
  return release;
}

/** Returns the way to stop listening. */
export function claimEntries(context: Context, take: (entries: Entries) => void): () => void {
  const [key, store] = [keyOf(context), storage()];
  const isCurrent = (held: Held | undefined): held is Held => held !== undefined && held.until > context.clock();
  for (const name of Object.keys(store ?? {}).filter((name) => name.startsWith(PREFIX))) {
    const held = JSON.parse(store?.getItem(name) ?? '') as Held;
    if (name === key || !isCurrent(held)) store?.removeItem(name);
    if (name === key && isCurrent(held)) take(held.entries);
  }
  const channel = new BroadcastChannel(key);
  const claim = crypto.randomUUID();
  channel.onmessage = ({ data }: MessageEvent<Message>) => {
    if (data.claim === claim && isCurrent(data.held)) take(data.held.entries);
  };
  channel.postMessage({ claim } satisfies Message);
  return () => channel.close();
}
