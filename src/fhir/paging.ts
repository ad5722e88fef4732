// Reading one search to its end, or until the rest cannot matter.
import { FAILED, type Page, readPage } from './page.js';
import type { Progress } from './progress.js';

export interface FhirServer {
  readonly base: string;
  /** The JSON at an absolute URL on the server. It rejects on any failure, and keeps its own deadline. */
  readonly get: (url: string) => Promise<unknown>;
  readonly maxPages?: number;
  /** Asks first for the prefetch templates, as an EHR would. That takes about half as many requests, and more bytes. */
  readonly prefersTemplates?: boolean;
}

const DEFAULT_MAX_PAGES = 20;

/** An id that can go into a path as it is. */
export const SAFE_ID = /^(?!\.+$)[\w.-]{1,256}$/;

/** A next link is followed on the same origin only, since each request carries the token. */
export function nextUrl(link: string, current: string, { base }: FhirServer): string | undefined {
  const url = URL.canParse(link, current) ? new URL(link, current) : undefined;
  return url?.origin === new URL(base).origin ? url.href : undefined;
}

export async function getPage(url: string, server: FhirServer, { search }: Pick<Progress, 'search'>): Promise<Page> {
  const body = await server.get(url).catch(() => undefined);
  // In a prefetch, null means "none". From a server it means nothing.
  return body === null ? FAILED : readPage(body, search?.source.key);
}

/** Follows next links. True when one failed. */
export async function follow(
  progress: Progress,
  firstUrl: string,
  server: FhirServer,
  take: (page: Page) => void,
  shouldStop: () => boolean = () => false,
): Promise<boolean> {
  const visited = new Set([firstUrl]);
  let current = firstUrl;
  const mayGoOn = (): boolean => progress.pages < (server.maxPages ?? DEFAULT_MAX_PAGES) && !shouldStop();
  while (progress.next !== undefined && !progress.isComplete && mayGoOn()) {
    const url = nextUrl(progress.next, current, server);
    if (url === undefined || visited.has(url)) break;
    const page = await getPage(url, server, progress);
    if (page === FAILED) return true;
    visited.add((current = url));
    take(page);
  }
  return false;
}
