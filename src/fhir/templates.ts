// Filling the prefetch from a server, as an EHR would, in as few requests as give the same chart.
import { EMPTY, FAILED, type Page, readPage } from './page.js';
import { type FhirServer, getPage } from './paging.js';
import { joinedSearch, type Query, searchPath, templatePath } from './queries.js';

/** Results are few enough for several keys' to fit on one page. Flowsheets are not. */
const isOfResults = ({ source, filter }: Query): boolean => !source.isFlowsheet && filter?.startsWith('code=') === true;

/** `since` gives the time before which a query's entries cannot matter. A key that cannot be filled is left out. */
export async function fillTemplates(
  queries: readonly Query[],
  patientId: string,
  server: FhirServer,
  since: (query: Query) => number,
): Promise<Map<Query, Page>> {
  const pages = new Map<Query, Page>();

  async function fillEach(group: readonly Query[]): Promise<void> {
    const fill = async (query: Query): Promise<void> => {
      const url = `${server.base}/${templatePath(query, encodeURIComponent(patientId))}`;
      const page = await getPage(url, server, { search: query });
      if (page !== FAILED) pages.set(query, page);
    };
    await Promise.all(group.map(fill));
  }

  /** Only a page that is whole can stand for them all. */
  async function fillTogether(group: readonly Query[]): Promise<void> {
    const search = group.length > 1 ? joinedSearch(group) : undefined;
    const path = search && searchPath(search, patientId, Math.min(...group.map(since)));
    const body = path && (await server.get(`${server.base}/${path}`).catch(() => undefined));
    const page = readPage(body ?? undefined);
    if (page.failed || page.hasMore) await fillEach(group);
    else group.forEach((query, index) => pages.set(query, index === 0 ? page : EMPTY));
  }

  const results = queries.filter(isOfResults);
  await Promise.all([
    fillEach(queries.filter((query) => !isOfResults(query))),
    fillTogether(results.filter(({ source }) => source.hours !== undefined)),
    fillTogether(results.filter(({ source }) => source.hours === undefined)),
  ]);
  return pages;
}
