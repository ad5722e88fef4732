// From a hook's prefetch, a FHIR server, or both, to one patient's chart. It runs in a browser too.
import { type Chart, ChartBuilder, type Gap, type Topic } from '../chart/chart.js';
import { type Clock, currentSince, type Eligibility, type Episode, findEpisode, timeOn } from '../chart/episode.js';
import { FactIndex } from '../chart/fact-index.js';
import type { Fact } from '../chart/facts.js';
import { mayBearOnEligibility, isReadType } from '../chart/resources/index.js';
import type { ChartRules } from '../chart/rules.js';
import type { Code } from '../chart/terminology.js';
import { HOUR } from '../common/calendar.js';
import { fieldsOf, type Json } from '../common/json.js';
import { FAILED, type Page, readPage, resourceOf } from './page.js';
import { type FhirServer, follow, getPage, SAFE_ID } from './paging.js';
import { gapIn, Progress, type Reach } from './progress.js';
import { type Query, type Search, searchesFor, searchPath } from './queries.js';
import { codesOn, looseKey, topicsAnswered } from './stand-ins.js';
import { fillTemplates } from './templates.js';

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
  /** For `readChart` at the same clock, unless what was read after it was found may have changed it. */
  readonly episode: Episode | undefined;
}

/** A result may be dated by its day alone, and a trend needs the entry before the window. */
const MARGIN = 48 * HOUR;
const MOST_LOCATIONS = 5;

const placesPatient = (fact: Fact): boolean =>
  'concept' in fact ? fact.concept === 'covid-19' || fact.concept === 'sars-cov-2-detected' : fact.kind === 'encounter';

class Gathering {
  private readonly builder: ChartBuilder;
  /** What now stands for each query: the EHR's own page, or our searches in its place. */
  private readonly progress = new Map<Query, readonly Progress[]>();
  /** All of them, with those under stray keys and those that a later search replaced. */
  private readonly searches: Progress[] = [];
  private readonly supplied = new Map<Query, Page>();
  private readonly strays: Page[] = [];
  private readonly linkedRecords: string[] = [];
  /** The inputs that our own searches found nothing recent for. */
  private readonly unseen: (readonly [Query, Search, number])[] = [];
  private readonly olderGaps: Gap[] = [];

  constructor(
    private readonly request: ChartRequest,
    private readonly rules: ChartRules,
  ) {
    this.builder = new ChartBuilder(request.patientId, rules);
    const { queries, prefetch = {} } = request;
    for (const key of Object.keys(prefetch)) {
      const query =
        queries.find((q) => q.key === key) ??
        queries.find((q) => looseKey(q.key) === looseKey(key) && !(q.key in prefetch));
      if (query && !this.supplied.has(query)) this.supplied.set(query, readPage(prefetch[key], query.source.key));
      else this.strays.push(readPage(prefetch[key]));
    }
  }

  /** Most charts have no COVID-19, so nothing else is read or fetched until that is settled. */
  async run(): Promise<Gathered> {
    const { queries, server, clock } = this.request;
    const [first, rest] = [queries.filter((q) => q.settlesEligibility), queries.filter((q) => !q.settlesEligibility)];
    if (server?.prefersTemplates) await this.fillPrefetch(first, server);
    this.ingestSupplied(first);
    for (const page of this.strays) this.ingest(page, this.start(undefined));
    if (server) await this.fetchIncomplete(first, server);

    let [index, eligibility] = this.place(first);
    if (eligibility.status !== 'eligible' && rest.some((query) => this.holdsStrayEvidence(query))) {
      this.ingestSupplied(rest);
      [index, eligibility] = this.place(first);
    }
    if (eligibility.status !== 'eligible') return this.chart(first);

    if (server?.prefersTemplates) await this.fillPrefetch(rest, server, eligibility.began);
    const placed = this.builder.facts.length;
    this.ingestSupplied(rest);
    if (server) {
      await Promise.all([
        this.fetchIncomplete(rest, server),
        this.fetchLinked(index, server),
        this.fetchLocations(index, server),
      ]);
      await this.lookFurtherBack(eligibility, server);
    }
    // At presentation, the vital signs help to tell which Encounter it was.
    const stands =
      clock !== 'presentation' && !this.builder.facts.some((fact, at) => at >= placed && placesPatient(fact));
    return this.chart(queries, stands ? eligibility : undefined);
  }

  /** What it cannot fill is left to our own searches. A result from before the illness `began` counts only if it is current. */
  private async fillPrefetch(queries: readonly Query[], server: FhirServer, began = -Infinity): Promise<void> {
    const due = queries.filter((query) => !this.supplied.has(query));
    const since = (query: Query): number => Math.min(began, this.reach(query).since()) - MARGIN;
    for (const [query, page] of await fillTemplates(due, this.request.patientId, server, since))
      this.supplied.set(query, page);
  }

  private place(queries: readonly Query[]): [FactIndex, Eligibility] {
    const index = new FactIndex(this.chart(queries));
    return [index, findEpisode(index, this.request.clock, this.rules.calendar)];
  }

  private holdsStrayEvidence(query: Query): boolean {
    return (
      this.supplied.get(query)?.entries.some((entry) => mayBearOnEligibility(resourceOf(entry), this.rules)) ?? false
    );
  }

  private reach(search: Search | undefined): Reach {
    const { clock, since = Infinity } = this.request;
    if (clock === 'presentation') return { since: () => -Infinity, latestBefore: undefined, wantsFirst: true };
    const now = timeOn(clock);
    const needed = Math.min(since, now - (search?.source.hours ?? Infinity) * HOUR);
    // How old a test may be depends on the stay, which is being read at the same time.
    const start = search?.topics.includes('covid-19')
      ? () => currentSince(new FactIndex(this.builder), now)
      : () => needed;
    return { since: start, latestBefore: since === Infinity ? now : undefined };
  }

  private start(search: Search | undefined): Progress {
    const progress = new Progress(search, this.reach(search), this.rules.calendar);
    this.searches.push(progress);
    return progress;
  }

  private ingest(page: Page, progress: Progress): Progress {
    const { builder } = this;
    const before = builder.facts.length;
    for (const entry of page.entries) {
      const { resource, fullUrl, search } = fieldsOf(entry);
      builder.add(resource, fullUrl);
      const type = fieldsOf(resource).resourceType;
      if (type === progress.search?.source.resourceType || !progress.search || typeof type !== 'string') continue;
      // A match that is of no type that we know was damaged on its way.
      if (!isReadType(type) && type !== 'OperationOutcome' && fieldsOf(search).mode !== 'include')
        builder.skipped.malformed++;
    }
    progress.add(page, () => builder.facts.slice(before));
    return progress;
  }

  private ingestSupplied(queries: readonly Query[]): void {
    for (const query of queries) {
      const page = this.supplied.get(query);
      if (page && !this.progress.has(query)) this.progress.set(query, [this.ingest(page, this.start(query))]);
    }
  }

  private isAnswered(query: Query): boolean {
    if (query.key === 'patient') return this.builder.hasPatient;
    return this.progress.get(query)?.every(({ isComplete }) => isComplete) ?? false;
  }

  private async fetchIncomplete(queries: readonly Query[], server: FhirServer): Promise<void> {
    const isDue = (query: Query): boolean =>
      !this.isAnswered(query) && !(query.key === 'patient' && this.builder.sawOtherPatient);
    await Promise.all(queries.filter(isDue).map((query) => this.fetch(query, server)));
  }

  private async fetch(query: Query, server: FhirServer): Promise<void> {
    const { patientId } = this.request;
    const [supplied] = this.progress.get(query) ?? [];
    let linkFailed = false;
    if (supplied?.next !== undefined) {
      const from = `${server.base}/${searchPath(query, patientId, NaN)}`;
      linkFailed = await follow(
        supplied,
        from,
        server,
        (page) => this.ingest(page, supplied),
        () => supplied.isMeandering,
      );
      // A search of our own gets round an expired link, and can start at a date.
      if (supplied.isComplete || !(linkFailed || supplied.isMeandering)) return;
    }
    const since = query.source.hours === undefined ? -Infinity : this.reach(query).since() - MARGIN;
    const own = await Promise.all(query.ownSearches.map((search) => this.search(search, patientId, since, server)));
    // A search that finds nothing, where the EHR found pages, does not see the same record.
    const isBlind = own.every(([, page]) => page === FAILED || (linkFailed && page.entries.length === 0));
    if (supplied && isBlind) return;
    this.progress.set(
      query,
      own.map(([progress]) => progress),
    );
    if (query.source.resourceType !== 'Observation' || query.source.key === 'flaggedTests') return;
    const seen = codesOn(own.map(([, page]) => page));
    const isUnseen = ([, codes]: readonly [Topic, readonly Code[]]) =>
      codes.length > 0 && !codes.some(({ code }) => seen.has(code));
    this.unseen.push([query, { ...query, codesByTopic: new Map([...query.codesByTopic].filter(isUnseen)) }, since]);
  }

  /** Gives its first page too. */
  private async search(
    search: Search,
    patientId: string,
    since: number,
    server: FhirServer,
  ): Promise<[Progress, Page]> {
    const url = `${server.base}/${searchPath(search, patientId, since)}`;
    const progress = this.start(search);
    const page = await getPage(url, server, progress);
    this.ingest(page, progress);
    await follow(progress, url, server, (next) => this.ingest(next, progress));
    return [progress, page];
  }

  /** An input with no recent value takes its last one in this illness, which a search from a recent date has missed. */
  private async lookFurtherBack({ began }: Episode, server: FhirServer): Promise<void> {
    const due = this.unseen.filter(([, , since]) => since > began);
    const searches = due.flatMap(([query, { source, codesByTopic }]) =>
      searchesFor(source, codesByTopic).map((search) => [query, search] as const),
    );
    await Promise.all(
      searches.map(async ([query, search]) => {
        const [, page] = await this.search(search, this.request.patientId, began, { ...server, maxPages: 1 });
        if (page.failed) this.olderGaps.push({ ...gapIn(query, []), topics: search.topics });
      }),
    );
  }

  /** History may still be filed under an id that was merged into this one. */
  private async fetchLinked({ patient }: FactIndex, server: FhirServer): Promise<void> {
    const history = this.request.queries.filter(({ key }) => key === 'conditions' || key === 'procedures');
    const read = async (id: string): Promise<void> => {
      const searches = await Promise.all(history.map((query) => this.search(query, id, -Infinity, server)));
      if (searches.every(([{ isComplete }]) => isComplete)) this.linkedRecords.push(id);
    };
    await Promise.all((patient?.linked ?? []).filter((id) => SAFE_ID.test(id)).map(read));
  }

  /** A ward that cannot be read is not taken for intensive care, which only ever leaves a card louder. */
  private async fetchLocations(index: FactIndex, server: FhirServer): Promise<void> {
    const placements = index.encounters.flatMap((encounter) => (encounter.running ? encounter.placements : []));
    const unread = placements.flatMap(({ location = '', intensive }) =>
      intensive === undefined &&
      index.isIntensive(location) === undefined &&
      SAFE_ID.test(location.replace('Location/', ''))
        ? location
        : [],
    );
    const read = async (location: string): Promise<void> => {
      const resource = fieldsOf(await server.get(`${server.base}/${location}`).catch(() => undefined));
      if (resource.resourceType === 'Location') this.builder.add(resource);
    };
    await Promise.all([...new Set(unread)].slice(-MOST_LOCATIONS).map(read));
  }

  private gapsIn(queries: readonly Query[]): Gap[] {
    const gaps = [...this.olderGaps];
    for (const query of queries) {
      if (this.isAnswered(query)) continue;
      const progress = this.progress.get(query);
      let gap = gapIn(query, progress ?? []);
      // The diagnosis may be only an Encounter's reason. An EHR that offers no Encounters at all is not held to that.
      if (query.key === 'encounters' && progress && gap.reason === 'failed')
        gap = { ...gap, topics: [...gap.topics, 'covid-19'] };
      if (this.strays.length > 0 && !this.supplied.has(query)) {
        const readElsewhere = this.strays.flatMap((page) => topicsAnswered(page, query));
        gap = { ...gap, topics: gap.topics.filter((topic) => !readElsewhere.includes(topic)) };
      }
      if (gap.topics.length > 0) gaps.push(gap);
    }
    return gaps;
  }

  private chart(queries: readonly Query[], episode?: Episode): Gathered {
    const { builder } = this;
    const untrusted = new Set<Fact>();
    for (const progress of this.searches) for (const fact of progress.untrusted) untrusted.add(fact);
    return {
      facts: untrusted.size > 0 ? builder.facts.filter((fact) => !untrusted.has(fact)) : builder.facts,
      gaps: this.gapsIn(queries),
      encounterId: this.request.encounterId,
      skipped: builder.skipped,
      linkedRecords: this.linkedRecords,
      wrongPatient: builder.sawOtherPatient && !builder.hasPatient,
      episode,
    };
  }
}

export const gatherChart = (request: ChartRequest, rules: ChartRules): Promise<Gathered> =>
  new Gathering(request, rules).run();
