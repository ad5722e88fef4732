// A chart as it stood at rising times, cut down to what a card could rest on, so that a replay is linear in the stay.
import type { Fact } from '../../../chart/facts.js';
import { DAY, isVague } from '../../../common/calendar.js';

/** No rule looks further back than this, except for the last values of an input. */
const WINDOW = 3 * DAY;
/** The last values, with room for a few that share a time. A creatinine's baseline takes a week of them and one more. */
const OLDER_KEPT = 3;
const KEPT_OF: Partial<Record<string, number>> = { creatinine: 50, 'sars-cov-2-detected': Infinity };

interface Entry {
  readonly fact: Fact;
  /** When it is certain to have been charted, and when it was last true. */
  readonly from: number;
  readonly until: number;
  /** Entries of one kind take each other's place. */
  readonly kind: string;
  readonly kept: number;
}

/** `always` is history, a stay or the like. An observation with no time cannot be shown to precede anything. */
function entryOf(fact: Fact): Entry | 'always' | undefined {
  if (fact.kind === 'measurement' || fact.kind === 'finding') {
    if (Number.isNaN(fact.end) || isVague(fact)) return undefined;
    const [name, answer] =
      fact.kind === 'finding' ? [fact.concept, fact.present] : [fact.quantity, fact.problem === undefined];
    const kind = `${fact.concept} ${String(answer)}`;
    return { fact, from: fact.end, until: fact.end, kind, kept: KEPT_OF[name] ?? OLDER_KEPT };
  }
  if (fact.kind === 'procedure' && fact.began) {
    const until = fact.running ? Infinity : (fact.ended ?? fact.began).end;
    return { fact, from: fact.began.start, until, kind: `procedure ${fact.concept}`, kept: OLDER_KEPT };
  }
  // An order changes what a card suggests, and never whether it is raised.
  return fact.kind === 'order' ? undefined : 'always';
}

export class RecentFacts {
  private readonly always: Fact[] = [];
  private readonly entries: Entry[] = [];
  private readonly older = new Map<string, Fact[]>();
  private recent: Entry[] = [];
  private next = 0;

  constructor(facts: readonly Fact[]) {
    for (const fact of facts) {
      const entry = entryOf(fact);
      if (entry === 'always') this.always.push(fact);
      else if (entry) this.entries.push(entry);
    }
    this.entries.sort((a, b) => a.from - b.from);
  }

  /** When each entry was charted, in order. */
  get times(): number[] {
    return this.entries.map(({ from }) => from);
  }

  /** Each call must be for a later time than the last. */
  at(time: number): Fact[] {
    for (let entry; (entry = this.entries[this.next]) && entry.from <= time; this.next++) this.recent.push(entry);
    for (const { fact, until, kind, kept } of this.recent) {
      if (until >= time - WINDOW) continue;
      const older = this.older.get(kind) ?? [];
      this.older.set(kind, older);
      // The first is kept too, as it may be what dates the illness or a treatment.
      if (older.push(fact) > kept + 1) older.splice(1, 1);
    }
    this.recent = this.recent.filter(({ until }) => until >= time - WINDOW);
    return this.always.concat(
      ...this.older.values(),
      this.recent.map(({ fact }) => fact),
    );
  }
}
