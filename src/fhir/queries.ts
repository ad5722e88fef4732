import { HOUR } from '../common/calendar.js';
import type { Topic } from '../chart/chart.js';
import type { Concept } from '../chart/concepts.js';
import type { Code, Terminology } from '../chart/terminology.js';
import { type Source, SOURCES } from './sources.js';

/** One prefetch key, and the query that fills it when the EHR has not. */
export interface Query {
  readonly key: string;
  readonly source: Source;
  readonly topics: readonly Topic[];
  /** The encoded `system|code` tokens that it searches for. */
  readonly codes: readonly string[];
  readonly codesByTopic: ReadonlyMap<Topic, readonly string[]>;
  readonly settlesEligibility: boolean;
}

// URLs must stay under 1,900 characters with the server's base and a long id, even if a client encodes the commas.
const ROOM_FOR_CODES = 1500;
const OWN_PAGE_SIZE = 200;

const escapeForSearch = (text: string): string => text.replace(/[\\,$|]/g, '\\$&');

// Slashes are encoded too: some gateways merge the two in "http://", and the search then finds nothing.
const tokenOf = ({ system, code }: Code): string =>
  encodeURIComponent(`${escapeForSearch(system)}|${escapeForSearch(code)}`);

const lengthOf = (tokens: Iterable<string>): number => [...tokens].join('%2C').length;

interface Batch {
  readonly topics: Set<Topic>;
  readonly codes: Set<string>;
}

/** Fills keys in turn, keeping the codes of one input together unless they alone are too many. */
function batchCodes(wanted: Query['codesByTopic']): Batch[] {
  const batches: Batch[] = [];
  for (const [topic, codes] of wanted) {
    const parts = lengthOf(codes) <= ROOM_FOR_CODES ? [codes] : codes.map((code) => [code]);
    for (const part of parts.filter(({ length }) => length > 0)) {
      let batch = batches.at(-1);
      if (!batch || lengthOf(new Set([...batch.codes, ...part])) > ROOM_FOR_CODES) {
        batches.push((batch = { topics: new Set(), codes: new Set() }));
      }
      batch.topics.add(topic);
      for (const code of part) batch.codes.add(code);
    }
  }
  return batches;
}

/** The queries that these topics need, and no others. */
export function queriesFor(needed: Iterable<Topic>, terminology: Terminology): Query[] {
  const wanted = new Set<Topic>(['patient', 'covid-19', 'encounter', ...needed]);
  return SOURCES.flatMap((source) => {
    const topics = (Object.entries(source.topics) as [Topic, readonly Concept[]][]).filter(([topic]) =>
      wanted.has(topic),
    );
    if (topics.length === 0) return [];
    const codesByTopic = new Map(
      topics.map(([topic, concepts]) => [
        topic,
        concepts.flatMap((concept) => terminology.codesOf(concept)).map(tokenOf),
      ]),
    );
    const batches =
      source.resourceType === 'Observation'
        ? batchCodes(codesByTopic)
        : [{ topics: new Set(Object.keys(source.topics) as Topic[]), codes: new Set<string>() }];
    return batches.map((batch, index) => ({
      key: index === 0 ? source.key : `${source.key}${index + 1}`,
      source,
      topics: [...batch.topics],
      codes: [...batch.codes],
      codesByTopic,
      settlesEligibility: batch.topics.has('patient') || batch.topics.has('covid-19'),
    }));
  });
}

function pathOf({ source, codes }: Query, patientId: string, extra: readonly (string | false)[]): string {
  if (source.resourceType === 'Patient') return `Patient/${patientId}`;
  const parameters = [
    `patient=${patientId}`,
    codes.length > 0 && `code=${codes.join(',')}`,
    source.parameters,
    ...extra,
  ];
  return `${source.resourceType}?${parameters.filter(Boolean).join('&')}`;
}

function templateOf(query: Query): string {
  const { source, codes, topics } = query;
  const count = (source.count ?? 1) * (codes.length > 0 ? topics.length : 1);
  return pathOf(query, '{{context.patientId}}', [`_count=${count}`]);
}

export const prefetchOf = (queries: readonly Query[]): Record<string, string> =>
  Object.fromEntries(queries.map((query) => [query.key, templateOf(query)]));

/** Our own search can do what a template cannot: start at a date. */
export function searchPath(query: Query, patientId: string, since: number): string {
  // Two days of margin, as the server reads a bare date in its own zone, and a result may be dated by its day alone.
  const from = Number.isFinite(since) && `date=ge${new Date(since - 48 * HOUR).toISOString().slice(0, 10)}`;
  return pathOf(query, encodeURIComponent(patientId), [from, `_count=${OWN_PAGE_SIZE}`]);
}
