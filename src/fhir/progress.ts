import type { Calendar, Span } from '../common/calendar.js';
import type { Gap, Topic } from '../chart/chart.js';
import type { Fact } from '../chart/facts.js';
import { fieldsOf, type Json, listOf } from '../common/json.js';
import { clinicalTime } from '../chart/resources/observation.js';
import { type Page, resourceOf } from './page.js';
import type { Query } from './queries.js';

/** The stretch of time that a query has to cover. */
export interface Reach {
  readonly since: number;
  /** With a clock, the latest value before it settles an input, and older pages are not needed. */
  readonly latestBefore: number | undefined;
  /** At presentation the oldest value counts, so no page short of the last can be trusted. */
  readonly wantsFirst?: boolean;
}

const UNORDERED_PAGES = 3;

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

export const failedGap = ({ key, source, topics }: Query): Gap => ({
  key,
  label: source.label,
  reason: 'failed',
  topics,
});

/** How far the pages of one search have got, and whether the rest can still matter. */
export class Progress {
  pages = 0;
  next: string | undefined;
  private failed = false;
  private hasMore = false;
  private descending = true;
  /** Epic lists one flowsheet row after another, each newest first, so a page of one row only looks sorted. */
  private interleaves = false;
  private lastCode: unknown;
  private codes: Set<unknown> | undefined;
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
    this.codes ??= new Set();
    for (const entry of page.entries) {
      const resource = resourceOf(entry);
      const time = sortedTime(resource, this.calendar);
      if (!time) continue;
      const { code } = fieldsOf(listOf(fieldsOf(resource.code).coding)[0]);
      this.interleaves ||= code !== this.lastCode && this.codes.has(code);
      this.codes.add((this.lastCode = code));
      if (this.oldest && time.start > this.oldest.end) this.descending = false;
      this.newest ??= time;
      this.oldest = time;
    }
  }

  /** True when the next pages are likely to be a long way round: they are unsorted, or one row has left the window. */
  get isMeandering(): boolean {
    if (!Number.isFinite(this.reach.since)) return false;
    return this.descending
      ? this.oldest !== undefined && this.oldest.end < this.reach.since && this.isDescendingForCertain
      : this.pages >= UNORDERED_PAGES;
  }

  get isComplete(): boolean {
    return (
      this.pages > 0 && !this.failed && (!this.hasMore || (this.query !== undefined && this.openTopics().length === 0))
    );
  }

  /** Values that cannot be trusted, since the one that counts may be on a page that was not read. */
  get untrusted(): readonly Fact[] {
    if (!this.hasMore || (this.descending && !this.reach.wantsFirst)) return [];
    const standsAlone = (fact: Fact): boolean =>
      fact.kind === 'finding'
        ? fact.concept === 'sars-cov-2-detected' || fact.concept === 'smoker'
        : fact.kind !== 'measurement';
    return this.facts.filter((fact) => !standsAlone(fact));
  }

  gap(query: Query): Gap {
    const gap = failedGap(query);
    return this.hasMore && !this.failed ? { ...gap, reason: 'cut-short', topics: this.openTopics() } : gap;
  }

  /** Entries of one time show nothing about the order of the pages. */
  private get isDescendingForCertain(): boolean {
    return this.descending && (this.newest?.start ?? NaN) > (this.oldest?.end ?? NaN);
  }

  private openTopics(): readonly Topic[] {
    const { oldest, reach } = this;
    const topics = this.query?.topics ?? [];
    if (!oldest || !this.isDescendingForCertain) return topics;
    const hasLeftWindow = oldest.end < reach.since;
    if (hasLeftWindow && (this.interleaves || !this.query?.source.isFlowsheet)) return [];
    const settled = new Set<string | undefined>();
    for (const fact of this.facts) {
      if (fact.kind !== 'measurement' && fact.kind !== 'finding') continue;
      const isUsable = fact.kind === 'measurement' ? !fact.problem : fact.present !== undefined;
      // A value as old as the end of the page may have a twin on the next.
      const isLatest = isUsable && fact.start > oldest.end && fact.start <= (reach.latestBefore ?? -Infinity);
      const name = fact.kind === 'measurement' ? fact.quantity : fact.concept;
      if (isLatest && fact.end >= reach.since) settled.add(name).add(ALSO_ANSWERS[name]);
    }
    return topics.filter((topic) => !settled.has(topic));
  }
}
