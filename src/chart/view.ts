import { type Calendar, DAY, HOUR, isVague, type Span } from '../common/calendar.js';
import type { Topic } from './chart.js';
import type { Concept } from './concepts.js';
import { CLOCK_SKEW, type Clock, type Episode, isResolved } from './episode.js';
import type { FactIndex } from './fact-index.js';
import { type ConditionFact, type Evidence, type ProcedureFact, UNDATED } from './facts.js';
import { NONE_RECORDED, NOT_KNOWN, type Reading, recordedYes } from './reading.js';

export const VITAL_HOURS = 24;
export const LABORATORY_HOURS = 48;

/** A Condition or Procedure as it stood at the clock, dated by its beginning. */
export interface Entry extends Evidence {
  /** `new` began on or after the day of diagnosis. `unsure` was only recorded since, so it counts as history too. */
  readonly age: 'old' | 'new' | 'unsure';
  readonly active: boolean;
}

export interface ProcedureEntry extends Entry {
  /** When it was last going on: its end, or the clock while it runs. */
  readonly last: Span;
  readonly hasEnded: boolean;
}

export const isHistory = (entry: Entry): boolean => entry.age !== 'new';

export const newestStart = (items: readonly Span[]): number =>
  items.reduce((newest, { start }) => (start > newest ? start : newest), -Infinity);
const oldestEnd = (items: readonly Span[]): number =>
  items.reduce((oldest, { end }) => (end < oldest ? end : oldest), Infinity);

/** Those that no other item certainly follows. More than one means that they cannot be ordered. */
export function latest<Item extends Span>(items: readonly Item[]): readonly Item[] {
  if (items.length < 2) return items;
  const newest = newestStart(items);
  return items.filter((item) => item.end >= newest);
}

function first<Item extends Span>(items: readonly Item[]): readonly Item[] {
  const oldest = oldestEnd(items);
  return items.filter((item) => item.start <= oldest);
}

const NONE: readonly never[] = [];

/** The record as seen from the clock. All that differs between "now" and "at presentation" is in here. */
export class View {
  readonly atPresentation: boolean;
  readonly dayOfDiagnosis: number;
  /** Conditions and Procedures that begin after this are ignored. */
  readonly horizon: number;

  constructor(
    readonly index: FactIndex,
    readonly episode: Episode,
    clock: Clock,
    calendar: Calendar,
  ) {
    this.atPresentation = clock === 'presentation';
    this.dayOfDiagnosis = calendar.startOfDay(episode.diagnosis.start);
    this.horizon = this.window(VITAL_HOURS).end;
  }

  window(hours: number): Span {
    const { at, presentation } = this.episode;
    if (!this.atPresentation) return { start: at - hours * HOUR, end: at + CLOCK_SKEW };
    if (hours === Infinity) return { start: -Infinity, end: presentation.end + DAY };
    return { start: presentation.start - DAY, end: presentation.end + hours * HOUR };
  }

  within<Item extends Span>(items: readonly Item[], hours: number): readonly Item[] {
    if (items.length === 0) return items;
    const { start, end } = this.window(hours);
    return items.filter((item) => item.end >= start && item.start <= end && (hours === Infinity || !isVague(item)));
  }

  /** The items that decide an input: the latest in the window, or at presentation the first. */
  choose<Item extends Span>(items: readonly Item[], hours: number): readonly Item[] {
    const current = this.within(items, hours);
    return this.atPresentation && hours !== Infinity ? first(current) : latest(current);
  }

  /** The last item before the window. */
  stale<Item extends Span>(items: readonly Item[], hours: number): Item | undefined {
    const { start } = this.window(hours);
    return latest(items.filter((item) => item.end < start))[0];
  }

  /** The items in the window that would have been chosen over `chosen`, or beside it. */
  rivals<Item extends Span>(items: readonly Item[], chosen: readonly Span[], hours: number): readonly Item[] {
    const current = this.within(items, hours);
    if (current.length === 0) return current;
    const [newest, oldest] = [newestStart(chosen), oldestEnd(chosen)];
    return current.filter((item) => (this.atPresentation ? item.start <= oldest : item.end >= newest));
  }

  conditions(concept: Concept, certainty: 'present' | 'refuted' = 'present'): readonly Entry[] {
    const facts = this.index.conditions(concept);
    if (facts.length === 0) return NONE;
    return facts
      .filter((fact) => (fact.certainty === 'refuted') === (certainty === 'refuted'))
      .map((fact) => this.conditionEntry(fact))
      .filter((entry) => !(entry.start > this.horizon));
  }

  procedures(concept: Concept): readonly ProcedureEntry[] {
    const facts = this.index.procedures(concept);
    if (facts.length === 0) return NONE;
    return facts.map((fact) => this.procedureEntry(fact)).filter((entry) => !(entry.start > this.horizon));
  }

  /** Yes with any evidence; no when the topic's sources were read in full; else unknown. */
  verdict(topic: Topic, evidence: readonly Evidence[]): Reading {
    if (evidence.length > 0) return recordedYes(evidence);
    return this.index.isUnread(topic) ? NOT_KNOWN : NONE_RECORDED;
  }

  private conditionEntry(fact: ConditionFact): Entry {
    const { onset, source } = fact;
    const noted = this.index.noted(fact);
    let age: Entry['age'] = 'old';
    if (onset && onset.start >= this.dayOfDiagnosis) age = 'new';
    else if (onset ? onset.end >= this.dayOfDiagnosis : noted) {
      age = noted && noted.end < this.dayOfDiagnosis ? 'old' : 'unsure';
    }
    // An export made later shows nearly everything as resolved; without a date, that was after presentation.
    const active = (this.atPresentation && !fact.abated && age !== 'old') || !isResolved(fact, this.episode.at);
    const { start, end } = (fact.certainty === 'refuted' ? (noted ?? onset) : (onset ?? noted)) ?? UNDATED;
    return { start, end, source, age, active };
  }

  private procedureEntry({ began, ended, running, source }: ProcedureFact): ProcedureEntry {
    const { at } = this.episode;
    const { start, end } = began ?? UNDATED;
    const active = running || (ended !== undefined && ended.start > at);
    const moment = this.atPresentation && start > at ? start : at;
    const last = active ? { start: moment, end: moment } : (ended ?? { start, end });
    const age = (began ? start >= this.dayOfDiagnosis : running) ? 'new' : 'old';
    return { start, end, source, age, active, last, hasEnded: !active && ended !== undefined && ended.start > start };
  }
}
