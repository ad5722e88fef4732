// From a hook's prefetch, a FHIR server, or both, to one patient's chart. It runs in a browser too.
import { HOUR } from '../common/calendar.js';
import { type Chart, ChartBuilder, type Gap } from '../chart/chart.js';
import { type Clock, findEpisode } from '../chart/episode.js';
import { FactIndex } from '../chart/fact-index.js';
import type { Fact } from '../chart/facts.js';
import { fieldsOf, type Json } from '../common/json.js';
import { mayBearOnEligibility } from '../chart/resources/index.js';
import type { ChartRules } from '../chart/rules.js';
import { FAILED, type Page, readPage, resourceOf } from './page.js';
import { failedGap, Progress, type Reach } from './progress.js';
import { type Query, searchPath } from './queries.js';
import { looseKey, topicsAnswered } from './stand-ins.js';

export interface FhirServer {
  readonly base: string;
  /** The JSON at an absolute URL on the server. It rejects on any failure, and keeps its own deadline. */
  readonly get: (url: string) => Promise<unknown>;
  readonly maxPages?: number;
}

export interface ChartRequest {
  readonly patientId: string;
  readonly encounterId?: string | undefined;
  readonly queries: readonly Query[];
  readonly clock: Clock;
  readonly prefetch?: Json | undefined;
  readonly server?: FhirServer | undefined;
  /** Reads everything back to this time, not only what the clock needs: for the course of the illness. */
  readonly since?: number;
}

export interface Gathered extends Chart {
  readonly gaps: readonly Gap[];
  /** True when the only Patient on offer was someone else. */
  readonly wrongPatient: boolean;
}

const DEFAULT_MAX_PAGES = 20;

class Gathering {
  private readonly builder: ChartBuilder;
  private readonly progress = new Map<Query, Progress>();
  /** All of them, with those under stray keys and those that a later search replaced. */
  private readonly searches: Progress[] = [];
  private readonly supplied = new Map<Query, Page>();
  private readonly strays: Page[] = [];

  constructor(
    private readonly request: ChartRequest,
    private readonly rules: ChartRules,
  ) {
    this.builder = new ChartBuilder(request.patientId, rules);
    const { queries, prefetch = {} } = request;
    for (const key of Object.keys(prefetch)) {
      const value = prefetch[key];
      const query =
        queries.find((q) => q.key === key) ??
        queries.find((q) => looseKey(q.key) === looseKey(key) && !(q.key in prefetch));
      if (query && !this.supplied.has(query)) this.supplied.set(query, readPage(value));
      else this.strays.push(readPage(value));
    }
  }

  /** Most charts have no COVID-19, so nothing else is read or fetched until that is settled. */
  async run(): Promise<Gathered> {
    const { queries, server, clock } = this.request;
    for (const page of this.strays) this.ingest(page, this.start(undefined));
    const [first, rest] = [queries.filter((q) => q.settlesEligibility), queries.filter((q) => !q.settlesEligibility)];
    this.ingestSupplied(first);
    if (server) await this.fetchIncomplete(first, server);

    let eligibility = findEpisode(new FactIndex(this.chart()), clock, this.rules.calendar);
    if (eligibility.status !== 'eligible' && rest.some((query) => this.holdsStrayEvidence(query))) {
      this.ingestSupplied(rest);
      eligibility = findEpisode(new FactIndex(this.chart()), clock, this.rules.calendar);
    }
    if (
      eligibility.status === 'eligible' ||
      (eligibility.status === 'undetermined' && eligibility.topic === 'encounter')
    ) {
      this.ingestSupplied(rest);
      if (server) await this.fetchIncomplete(rest, server);
    }
    return this.chart();
  }

  private hasPatient(): boolean {
    return this.builder.facts.some((fact) => fact.kind === 'patient');
  }

  private holdsStrayEvidence(query: Query): boolean {
    return (
      this.supplied.get(query)?.entries.some((entry) => mayBearOnEligibility(resourceOf(entry), this.rules)) ?? false
    );
  }

  private reach(query: Query | undefined): Reach {
    const { clock, since } = this.request;
    if (clock === 'presentation') return { since: -Infinity, latestBefore: undefined, wantsFirst: true };
    const needed = clock - (query?.source.hours ?? Infinity) * HOUR;
    return since === undefined
      ? { since: needed, latestBefore: clock }
      : { since: Math.min(since, needed), latestBefore: undefined };
  }

  private start(query: Query | undefined): Progress {
    const progress = new Progress(query, this.reach(query), this.rules.calendar);
    this.searches.push(progress);
    if (query) this.progress.set(query, progress);
    return progress;
  }

  private ingest(page: Page, progress: Progress): Progress {
    const { builder } = this;
    const before = builder.facts.length;
    for (const entry of page.entries) {
      const { resource, fullUrl } = fieldsOf(entry);
      builder.add(resource, fullUrl);
    }
    progress.add(page, () => builder.facts.slice(before));
    return progress;
  }

  private ingestSupplied(queries: readonly Query[]): void {
    for (const query of queries) {
      const page = this.supplied.get(query);
      if (page && !this.progress.has(query)) this.ingest(page, this.start(query));
    }
  }

  private async fetchIncomplete(queries: readonly Query[], server: FhirServer): Promise<void> {
    const isAnswered = (query: Query): boolean | undefined =>
      (query.key === 'patient' && (this.hasPatient() || this.builder.sawOtherPatient)) ||
      this.progress.get(query)?.isComplete;
    const incomplete = queries.filter((query) => !isAnswered(query));
    await Promise.all(incomplete.map((query) => this.fetch(query, server)));
  }

  private async fetch(query: Query, server: FhirServer): Promise<void> {
    const { since } = this.reach(query);
    const search = `${server.base}/${searchPath(query, this.request.patientId, since)}`;
    const maxPages = server.maxPages ?? DEFAULT_MAX_PAGES;
    const supplied = this.progress.get(query);
    let linkFailed = false;
    if (supplied?.next !== undefined) {
      linkFailed = await this.follow(
        supplied,
        search,
        server,
        () => supplied.pages < maxPages && !supplied.isMeandering,
      );
      // A search of our own gets round an expired link, and can start at a date.
      if (supplied.isComplete || !(linkFailed || supplied.isMeandering)) return;
    }
    const page = await this.get(search, server);
    // A search that finds nothing, where the EHR found pages, does not see the same record.
    if (supplied && (page === FAILED || (linkFailed && page.entries.length === 0))) return;
    const progress = this.ingest(page, this.start(query));
    await this.follow(progress, search, server, () => progress.pages < maxPages);
  }

  /** Follows next links on the same origin only, since each request carries the token. True when one failed. */
  private async follow(
    progress: Progress,
    firstUrl: string,
    server: FhirServer,
    mayGoOn: () => boolean,
  ): Promise<boolean> {
    const visited = new Set([firstUrl]);
    let current = firstUrl;
    while (progress.next !== undefined && !progress.isComplete && mayGoOn()) {
      const url = URL.canParse(progress.next, current) ? new URL(progress.next, current) : undefined;
      if (url?.origin !== new URL(server.base).origin || visited.has(url.href)) break;
      const page = await this.get(url.href, server);
      if (page === FAILED) return true;
      visited.add((current = url.href));
      this.ingest(page, progress);
    }
    return false;
  }

  private async get(url: string, server: FhirServer): Promise<Page> {
    const body = await server.get(url).catch(() => undefined);
    // In a prefetch, null means "none". From a server it means nothing.
    return body === null ? FAILED : readPage(body);
  }

  private chart(): Gathered {
    const { builder, strays } = this;
    const gaps: Gap[] = [];
    const hasPatient = this.hasPatient();
    for (const query of this.request.queries) {
      const progress = this.progress.get(query);
      if (query.key === 'patient' ? hasPatient : progress?.isComplete) continue;
      const gap = progress?.gap(query) ?? failedGap(query);
      if (strays.length === 0 || this.supplied.has(query)) {
        gaps.push(gap);
      } else {
        const readElsewhere = strays.flatMap((page) => topicsAnswered(page, query));
        const topics = gap.topics.filter((topic) => !readElsewhere.includes(topic));
        if (topics.length > 0) gaps.push({ ...gap, topics });
      }
    }
    const untrusted = new Set<Fact>();
    for (const progress of this.searches) for (const fact of progress.untrusted) untrusted.add(fact);
    return {
      facts: untrusted.size > 0 ? builder.facts.filter((fact) => !untrusted.has(fact)) : builder.facts,
      gaps,
      encounterId: this.request.encounterId,
      skipped: builder.skipped,
      wrongPatient: builder.sawOtherPatient && !hasPatient,
    };
  }
}

export const gatherChart = (request: ChartRequest, rules: ChartRules): Promise<Gathered> =>
  new Gathering(request, rules).run();
