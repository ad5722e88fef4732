import type { Topic } from '../chart/chart.js';
import type { Concept } from '../chart/concepts.js';
import type { Code, Terminology } from '../chart/terminology.js';
import { type Source, SOURCES } from './sources.js';

export type CodesByTopic = ReadonlyMap<Topic, readonly Code[]>;

/** One search, and the topics that are unknown without it. */
export interface Search {
  readonly source: Source;
  readonly topics: readonly Topic[];
  /** Its `code` or `category` parameter, encoded. */
  readonly filter: string | undefined;
  readonly codesByTopic: CodesByTopic;
}

/** One prefetch key. */
export interface Query extends Search {
  readonly key: string;
  /** What we ask a server for when the EHR has not filled the key. Their codes are in full, and so take more room. */
  readonly ownSearches: readonly Search[];
  readonly settlesEligibility: boolean;
}

// URLs must stay under 1,900 characters with the server's base and a long id, even if a client encodes the commas.
const ROOM_FOR_CODES = 1500;
const OWN_PAGE_SIZE = 200;

const escapeForSearch = (text: string): string => text.replace(/[\\,$|]/g, '\\$&');

// Slashes are encoded too: some gateways merge the two in "http://", and the search then finds nothing.
const fullToken = ({ system, code }: Code): string =>
  encodeURIComponent(`${escapeForSearch(system)}|${escapeForSearch(code)}`);

const STANDARD = ['http://loinc.org', 'http://snomed.info/sct'];

/** A code without its system matches in any, which costs nothing for codes as distinctive as these, and saves typing. */
const shortToken = (code: Code): string =>
  STANDARD.includes(code.system) && /^[\w-]+$/.test(code.code) ? code.code : fullToken(code);

/** Fills searches in turn, keeping the codes of one input together unless they alone are too many. */
export function searchesFor(source: Source, wanted: CodesByTopic, tokenOf = fullToken): Search[] {
  const lengthOf = (tokens: readonly string[]): number => tokens.join('%2C').length;
  const batches: string[][] = [];
  for (const codes of wanted.values()) {
    const tokens = [...new Set(codes.map(tokenOf))].filter((token) => !batches.some((batch) => batch.includes(token)));
    for (const part of lengthOf(tokens) <= ROOM_FOR_CODES ? [tokens] : tokens.map((token) => [token])) {
      const last = batches.at(-1);
      if (last && lengthOf([...last, ...part]) <= ROOM_FOR_CODES) last.push(...part);
      else if (part.length > 0) batches.push(part);
    }
  }
  return batches.map((batch) => {
    const inBatch = new Set(batch);
    const shares = [...wanted].map(
      ([topic, codes]) => [topic, codes.filter((code) => inBatch.has(tokenOf(code)))] as const,
    );
    // A topic with no codes of its own, as the trend has none, needs them all.
    const codesByTopic = new Map(
      shares.filter(([topic, codes]) => codes.length > 0 || wanted.get(topic)?.length === 0),
    );
    return { source, topics: [...codesByTopic.keys()], filter: `code=${batch.join(',')}`, codesByTopic };
  });
}

/** One search for the codes of all these, if they fit. */
export function joinedSearch(queries: readonly Query[]): Search | undefined {
  const [first] = queries;
  const tokens = new Set(queries.flatMap(({ filter = '' }) => filter.replace('code=', '').split(',')));
  const fits = [...tokens].join('%2C').length <= ROOM_FOR_CODES;
  return first && fits ? { ...first, filter: `code=${[...tokens].join(',')}` } : undefined;
}

function queriesOf(
  source: Source,
  wanted: ReadonlySet<Topic>,
  terminology: Terminology,
): Omit<Query, 'settlesEligibility'>[] {
  const all = Object.entries(source.topics) as [Topic, readonly Concept[]][];
  const topics = all.filter(([topic]) => wanted.has(topic));
  const whole = (key: string, told: typeof all, filter?: string) => {
    const search = { source, topics: told.map(([topic]) => topic), filter, codesByTopic: new Map() };
    return { ...search, key, ownSearches: [search] };
  };
  if (topics.length === 0) return [];
  if (source.resourceType !== 'Observation') return [whole(source.key, all)];

  const codes = new Map(
    topics.map(([topic, concepts]) => [topic, concepts.flatMap((concept) => terminology.codesOf(concept))]),
  );
  const byCode = searchesFor(source, codes, shortToken).map((search, index) => ({
    ...search,
    key: index === 0 ? source.key : `${source.key}${index + 1}`,
    ownSearches: searchesFor(source, search.codesByTopic),
  }));
  const byText = topics.filter(([, concepts]) => concepts.some((concept) => terminology.isMappedByText(concept)));
  return source.category && byText.length > 0
    ? [...byCode, whole(`${source.key}ByText`, byText, `category=${source.category}`)]
    : byCode;
}

/** The queries that these topics need, and no others. */
export function queriesFor(needed: Iterable<Topic>, terminology: Terminology): Query[] {
  const placing: Topic[] = ['patient', 'covid-19', 'encounter'];
  const wanted = new Set<Topic>([...placing, 'trend', 'orders', ...needed]);
  return SOURCES.flatMap((source) => queriesOf(source, wanted, terminology)).map((query) => ({
    ...query,
    settlesEligibility: placing.some((topic) => query.topics.includes(topic)),
  }));
}

function pathOf({ source, filter }: Search, patientId: string, extra: readonly (string | false)[]): string {
  if (source.resourceType === 'Patient') return `Patient/${patientId}`;
  const parameters = [`patient=${patientId}`, filter, source.parameters, ...extra];
  return `${source.resourceType}?${parameters.filter(Boolean).join('&')}`;
}

export const templatePath = (query: Query, patientId: string): string =>
  pathOf(query, patientId, [`_count=${query.source.count ?? 1}`]);

export const prefetchOf = (queries: readonly Query[]): Record<string, string> =>
  Object.fromEntries(queries.map((query) => [query.key, templatePath(query, '{{context.patientId}}')]));

/** Our own search can do what a template cannot: start at a time. US Core and Oracle Health refuse a bare date. */
export function searchPath(search: Search, patientId: string, since: number): string {
  const from = Number.isFinite(since) && `date=ge${new Date(since).toISOString().slice(0, 13)}:00:00Z`;
  return pathOf(search, encodeURIComponent(patientId), [from, `_count=${OWN_PAGE_SIZE}`]);
}
