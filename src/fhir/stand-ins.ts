import { fieldsOf, listOf } from '../chart/json.js';
import { type Page, resourceOf } from './page.js';
import type { Query } from './queries.js';

const codesOf = (query: Query): string[] => query.codes.map((token) => decodeURIComponent(token).replace(/^.*\|/, ''));

/** Whether a page under a key of the analyst's own choosing is the answer to this query, by its link or its content. */
export function standsIn(page: Page, query: Query): boolean {
  const { resourceType } = query.source;
  const codes = codesOf(query);
  const searched =
    page.self?.split('?', 1)[0]?.endsWith(resourceType) &&
    (codes.length === 0 || codes.some((code) => page.self?.includes(code)));
  if (searched) return true;
  return page.entries
    .map(resourceOf)
    .some(
      (resource) =>
        resource.resourceType === resourceType &&
        (codes.length === 0 ||
          listOf(fieldsOf(resource.code).coding).some((coding) => codes.includes(fieldsOf(coding).code as string))),
    );
}

/** Hand-typed keys differ in case and punctuation. */
export const looseKey = (key: string): string => key.toLowerCase().replace(/[^a-z0-9]/g, '');
