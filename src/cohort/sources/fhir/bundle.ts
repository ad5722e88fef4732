// A Bundle of any type, about one patient or many.
import type { Fact } from '../../../chart/facts.js';
import { fieldsOf, isList, type Json, textOf } from '../../../common/json.js';
import { idsOf, sourceOf } from '../../../chart/references.js';
import { type Page, readPage, resourceOf } from '../../../fhir/page.js';
import { Progress } from '../../../fhir/progress.js';
import type { CohortOptions } from '../options.js';
import { type Collection, type Member, withGap } from './collection.js';
import { CUT_SHORT, PART_FAILED } from './gaps.js';

const DEEPEST_NESTING = 4;

const isBundle = (entry: unknown): boolean => resourceOf(entry).resourceType === 'Bundle';
const wasRefused = (entry: unknown): boolean => /^[45]/.test(textOf(fieldsOf(fieldsOf(entry).response).status) ?? '');

/** A Bundle and those inside it, as the answer to a batch of searches has them. */
function pagesOf(bundle: Json, depth = 0): Page[] {
  const page = readPage(bundle);
  const inner = depth < DEEPEST_NESTING ? page.entries.filter(isBundle) : [];
  const rest = inner.length > 0 ? readPage({ ...bundle, entry: page.entries.filter((e) => !isBundle(e)) }) : page;
  const entries = bundle.type === 'history' ? withoutOldVersions(page.entries) : page.entries;
  const own = { ...page, entries, failed: rest.failed || page.entries.some(wasRefused) };
  return [own, ...inner.flatMap((entry) => pagesOf(resourceOf(entry), depth + 1))];
}

/** A history lists the newest version, or the deletion, first. */
function withoutOldVersions(entries: readonly unknown[]): unknown[] {
  const seen = new Set<string>();
  return entries.map((entry) => {
    const resource = resourceOf(entry);
    const deleted = textOf(fieldsOf(fieldsOf(entry).request).url)
      ?.split('/_history/')[0]
      ?.split('/')
      .slice(-2)
      .join('/');
    const name = sourceOf(resource, textOf(resource.resourceType) ?? '') ?? deleted;
    if (name === undefined) return entry;
    return seen.has(name) ? {} : (seen.add(name), entry);
  });
}

function patientAliases(pages: readonly Page[]): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const entry of pages.flatMap(({ entries }) => entries)) {
    const resource = resourceOf(entry);
    const ids = resource.resourceType === 'Patient' ? idsOf(resource, 'Patient', fieldsOf(entry).fullUrl) : [];
    for (const id of ids) aliases.set(id, ids[0] ?? id);
  }
  return aliases;
}

/** Also takes a lone resource, or a list of them. */
export function addBundle(
  value: Json | readonly unknown[],
  place: string,
  into: Collection,
  options: CohortOptions,
): void {
  const listing = (resources: readonly unknown[]): Json => ({
    resourceType: 'Bundle',
    entry: resources.map((resource) => ({ resource })),
  });
  const pages = pagesOf(isList(value) ? listing(value) : value.resourceType === 'Bundle' ? value : listing([value]));
  const aliases = patientAliases(pages);
  const members = new Set<Member>();
  const withRecord = new Set<Member>();
  for (const [number, page] of pages.entries()) {
    const read: (readonly [Member, Fact[]])[] = [];
    for (const [index, entry] of page.entries.entries()) {
      const { resource, fullUrl } = fieldsOf(entry);
      const facts: Fact[] = [];
      const entryPlace = (): string => `${place}, ${number > 0 ? `inner Bundle ${number}, ` : ''}entry ${index + 1}`;
      const owner = resource === undefined ? undefined : into.read(resource, facts, entryPlace, fullUrl, aliases);
      if (!owner) continue;
      read.push([owner, facts]);
      members.add(owner);
      if (facts[0]?.kind !== 'patient') withRecord.add(owner);
    }
    const progress = new Progress(
      undefined,
      { since: -Infinity, latestBefore: undefined, wantsFirst: options.clock === 'presentation' },
      options.site.rules.calendar,
    );
    progress.add(page, () => read.flatMap(([, facts]) => facts));
    const untrusted = new Set(progress.untrusted);
    for (const [member, facts] of read)
      into.keep(member, untrusted.size > 0 ? facts.filter((fact) => !untrusted.has(fact)) : facts);
  }

  const gap = pages.some(({ failed }) => failed) ? PART_FAILED : pages.some(({ hasMore }) => hasMore) && CUT_SHORT;
  for (const member of members) {
    const isHere = aliases.has(member.id);
    member.isListed ||= isHere || aliases.size === 0;
    if (gap) member.gaps = withGap(member.gaps, gap);
    else member.isSelfContained ||= isHere && withRecord.has(member);
  }
  if (!gap) return;
  into.sharedGaps = withGap(into.sharedGaps, gap);
  const fault = gap === CUT_SHORT ? 'it is one page of several' : 'it reports an error or is malformed';
  options.onProblem({ place, message: `${fault}, so what the record lacks is unknown and not "none"`, lost: true });
}
