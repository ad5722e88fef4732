import type { Topic } from '../chart/chart.js';
import { fieldsOf, listOf } from '../common/json.js';
import { type Page, resourceOf } from './page.js';
import type { Query } from './queries.js';

const NARROWING = ['category', 'clinical-status', 'code', 'encounter'];
const bareCode = (token: string): string => token.slice(token.lastIndexOf('|') + 1);

export const codesOn = (pages: readonly Page[]): Set<unknown> =>
  new Set(
    pages
      .flatMap(({ entries }) => entries)
      .flatMap((entry) => listOf(fieldsOf(resourceOf(entry).code).coding).map((coding) => fieldsOf(coding).code)),
  );

/** Which of a query's topics a page answers, when it came under a key of the analyst's own choosing. */
export function topicsAnswered(page: Page, { source, topics, codesByTopic }: Query): readonly Topic[] {
  if (page.failed || page.hasMore) return [];
  const [path = '', parameters] = page.self?.split('?', 2) ?? [];
  const searched = path.endsWith(source.resourceType) ? new URLSearchParams(parameters) : undefined;
  const resources = page.entries.map(resourceOf).filter(({ resourceType }) => resourceType === source.resourceType);
  if (source.resourceType !== 'Observation') {
    const isWhole = searched ? !NARROWING.some((name) => searched.has(name)) : resources.length > 0;
    return isWhole ? topics : [];
  }
  // A whole category of results holds every test, whether or not it was done.
  const isWholeCategory =
    source.category === 'laboratory' && searched?.get('category')?.split('|').at(-1) === 'laboratory';
  if (isWholeCategory && !searched.has('code')) return topics;
  const codes = new Set<unknown>([...(searched?.get('code')?.split(',').map(bareCode) ?? []), ...codesOn([page])]);
  const answered = topics.filter((topic) => codesByTopic.get(topic)?.some(({ code }) => codes.has(code)));
  return answered.length > 0 && topics.includes('trend') ? [...answered, 'trend'] : answered;
}

/** Hand-typed keys differ in case and punctuation. */
export const looseKey = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, '');
