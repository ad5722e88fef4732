// The pages of searches, saved as files. Whether a page leaves a gap is known only when all the others have been read.
import { sourceOf } from '../../../chart/references.js';
import { fieldsOf, type Json, listOf, textOf } from '../../../common/json.js';
import { type Page, resourceOf } from '../../../fhir/page.js';
import type { Member } from './members.js';

export interface SavedPage {
  readonly place: string;
  /** Everyone in its Bundle. */
  readonly members: ReadonlySet<Member>;
  /** True when its URL shows that the other pages are about nobody else. */
  readonly isOfOnePatient: boolean;
}

interface Links extends SavedPage {
  readonly self: string | undefined;
  readonly next: string | undefined;
  readonly previous: string | undefined;
  readonly hasMore: boolean;
  readonly total: number | undefined;
  readonly matches: number;
  /** Such as "Observation/12". */
  readonly firstMatch: string | undefined;
}

const LATER_PAGE = /[?&](?:_?page=0*(?:[2-9]|1\d)|(?:_?offset|_getpagesoffset|_skip)=0*[1-9])/i;
const ONE_PATIENT = /[?&](?:patient|subject)=[^,&]+(?:&|$)|\/Patient\/[^/?]+\//;

/** A server may spell its link to a page one way, and that page's link to itself another. */
function spelling(url: string | undefined): string | undefined {
  if (url === undefined || !URL.canParse(url, 'http://base')) return url;
  const { pathname, searchParams } = new URL(url, 'http://base');
  searchParams.sort();
  return `${pathname}?${searchParams.toString().replaceAll('%2C', ',')}`;
}

const isLater = ({ previous, self }: Links): boolean => previous !== undefined || LATER_PAGE.test(self ?? '');
const matchesIn = (pages: readonly Links[]): number => pages.reduce((sum, { matches }) => sum + matches, 0);

function isMatch(entry: unknown): boolean {
  const mode = fieldsOf(fieldsOf(entry).search).mode ?? 'match';
  return mode === 'match' && resourceOf(entry).resourceType !== 'OperationOutcome';
}

export class SavedSearches {
  private readonly pages: Links[] = [];
  /** A page that was saved twice is one page. */
  private readonly numbers = new Map<string, number>();
  private readonly whole = new Set<Links | undefined>();

  /** Gives the page's number, unless it shows no sign of being a page at all. */
  add(page: Page, bundle: Json, place: string, members: ReadonlySet<Member>): number | undefined {
    const back = listOf(bundle.link)
      .map(fieldsOf)
      .find(({ relation }) => relation === 'previous' || relation === 'prev');
    const [self, next, previous] = [page.self, page.next, textOf(back?.url)].map(spelling);
    if (!page.hasMore && self === undefined && previous === undefined) return undefined;

    const matches = page.entries.filter(isMatch);
    const first = resourceOf(matches[0]);
    const firstMatch = sourceOf(first, String(first.resourceType));
    const total = typeof bundle.total === 'number' ? bundle.total : undefined;
    const key = JSON.stringify([self, next, total, matches.length, firstMatch, [...members].map(({ id }) => id)]);
    const number = this.numbers.get(key) ?? this.pages.length;
    this.numbers.set(key, number);
    const isOfOnePatient = members.size > 0 && ONE_PATIENT.test(self ?? next ?? '');
    const { hasMore } = page;
    this.pages[number] ??= {
      place,
      members,
      isOfOnePatient,
      self,
      next,
      previous,
      hasMore,
      total,
      matches: matches.length,
      firstMatch,
    };
    return number;
  }

  /** The pages of the searches that are not all there. Call once everything has been read. */
  settle(): SavedPage[] {
    this.followLinks();
    this.addUpTotals();
    return this.pages.filter((page) => !this.whole.has(page));
  }

  isWhole(number: number): boolean {
    return this.whole.has(this.pages[number]);
  }

  private followLinks(): void {
    // A link that two different pages answer to leads to neither.
    const index = (link: 'self' | 'previous'): Map<string | undefined, Links | undefined> => {
      const found = new Map<string | undefined, Links | undefined>([[undefined, undefined]]);
      for (const page of this.pages) found.set(page[link], found.has(page[link]) ? undefined : page);
      return found;
    };
    const [bySelf, byPrevious] = [index('self'), index('previous')];
    const after = ({ next, self }: Links): Links | undefined =>
      next === undefined ? undefined : (bySelf.get(next) ?? byPrevious.get(self));
    const followers = new Set(this.pages.map(after));

    for (const first of this.pages.filter((page) => !followers.has(page) && !isLater(page))) {
      // A set is walked as it grows, and stops growing if the links run in a circle.
      const chain = new Set([first]);
      for (const page of chain) chain.add(after(page) ?? page);
      const pages = [...chain];
      const isAll = pages.at(-1)?.next === undefined && (first.total ?? 0) <= matchesIn(pages);
      if (isAll || !first.hasMore) for (const page of pages) this.whole.add(page);
    }
  }

  /** Pages with no links to follow are whole if they are alike and come to exactly the total that each gives. */
  private addUpTotals(): void {
    const searches = new Map<string, Links[]>();
    for (const page of this.pages) {
      const { total, firstMatch, members } = page;
      if (this.whole.has(page) || total === undefined || firstMatch === undefined) continue;
      const key = JSON.stringify([total, firstMatch.split('/')[0], members.size === 1 && [...members][0]?.id]);
      const pages = searches.get(key);
      if (pages) pages.push(page);
      else searches.set(key, [page]);
    }
    for (const pages of searches.values()) {
      const lasts = pages.filter(({ next }) => next === undefined).length;
      const isAll = matchesIn(pages) === pages[0]?.total && (lasts === 1 || lasts === pages.length);
      if (isAll && new Set(pages.map(({ firstMatch }) => firstMatch)).size === pages.length)
        for (const page of pages) this.whole.add(page);
    }
  }
}
