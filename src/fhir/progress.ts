import type { Calendar, Span } from '../chart/calendar.js';
import type { Gap, Topic } from '../chart/chart.js';
import type { Fact } from '../chart/facts.js';
import { fieldsOf, type Json } from '../chart/json.js';
import { clinicalTime } from '../chart/resources/observation.js';
import { type Page, resourceOf } from './page.js';
import type { Query } from './queries.js';

/** The stretch of time that a query has to cover. */
export interface Reach {
  readonly since: number;
  /** With a clock, the latest value before it settles an input, and older pages are not needed. */
  readonly latestBefore: number | undefined;
}

const ALSO_ANSWERS: Readonly<Record<string, Topic>> = {
  'oxygen-flow': 'on-oxygen',
  fio2: 'on-oxygen',
  'room-air': 'on-oxygen',
  'oxygen-therapy': 'on-oxygen',
  gcs: 'confusion',
  alert: 'confusion',
  'not-alert': 'confusion',
};

function sortedTime(resource: Json, calendar: Calendar): Span | undefined {
  if (resource.resourceType === 'Encounter') return calendar.parse(fieldsOf(resource.period).start);
  return resource.resourceType === 'Observation' ? clinicalTime(resource, calendar) : undefined;
}

/** How far the pages of one search have got, and whether the rest can still matter. */
export class Progress {
  pages = 0;
  next: string | undefined;
  private failed = false;
  private hasMore = false;
  private descending = true;
  private newest: Span | undefined;
  private oldest: Span | undefined;
  private readonly facts: Fact[] = [];

  constructor(
    private readonly query: Query | undefined,
    private readonly reach: Reach,
    private readonly calendar: Calendar,
  ) {}

  /** `facts` gives what the page added to the chart. It is only asked for when there is more than one page. */
  add(page: Page, facts: () => readonly Fact[]): void {
    this.failed ||= page.failed;
    this.next = page.next;
    // On a later page, the total counts the earlier ones too.
    this.hasMore = this.pages === 0 ? page.hasMore : page.next !== undefined;
    this.pages++;
    if (!this.hasMore) return;
    for (const fact of facts()) this.facts.push(fact);
    for (const entry of page.entries) {
      const time = sortedTime(resourceOf(entry), this.calendar);
      if (!time) continue;
      if (this.oldest && time.start > this.oldest.end) this.descending = false;
      this.newest ??= time;
      this.oldest = time;
    }
  }

  /** A later page could not be had, so the search stays cut short. */
  stop(): void {
    this.next = undefined;
  }

  get isOrdered(): boolean {
    return this.descending;
  }

  get isComplete(): boolean {
    return (
      this.pages > 0 && !this.failed && (!this.hasMore || (this.query !== undefined && this.openTopics().length === 0))
    );
  }

  /** Values that cannot be trusted, since a newer one may be on a page that was not read. */
  get untrusted(): readonly Fact[] {
    if (!this.hasMore || this.descending) return [];
    const standsAlone = (fact: Fact): boolean =>
      fact.kind === 'finding'
        ? fact.concept === 'sars-cov-2-detected' || fact.concept === 'smoker'
        : fact.kind !== 'measurement';
    return this.facts.filter((fact) => !standsAlone(fact));
  }

  gap(query: Query): Gap {
    const { key, source, topics } = query;
    const isCutShort = this.hasMore && !this.failed;
    return {
      key,
      label: source.label,
      reason: isCutShort ? 'cut-short' : 'failed',
      topics: isCutShort ? this.openTopics() : topics,
    };
  }

  private openTopics(): readonly Topic[] {
    const { newest, oldest, reach } = this;
    const topics = this.query?.topics ?? [];
    // Entries of one time show nothing about the order of the pages.
    if (!this.descending || !newest || !oldest || newest.start <= oldest.end) return topics;
    if (oldest.end < reach.since) return [];
    const settled = new Set<string | undefined>();
    for (const fact of this.facts) {
      if (fact.kind !== 'measurement' && fact.kind !== 'finding') continue;
      const isUsable = fact.kind === 'measurement' ? !fact.problem : fact.present !== undefined;
      // A value as old as the end of the page may have a twin on the next.
      if (!isUsable || !(fact.start > oldest.end && fact.start <= (reach.latestBefore ?? -Infinity))) continue;
      const name = fact.kind === 'measurement' ? fact.quantity : fact.concept;
      settled.add(name).add(ALSO_ANSWERS[name]);
    }
    return topics.filter((topic) => !settled.has(topic));
  }
}
