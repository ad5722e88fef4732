// Sorts resources from any number of files, in any order, into one chart a patient.
import type { Chart, Gap } from '../../../chart/chart.js';
import type { Fact } from '../../../chart/facts.js';
import { isJson, type Json } from '../../../chart/json.js';
import { idInReference, idsOf, subjectOf } from '../../../chart/references.js';
import { extractFacts, isReadType } from '../../../chart/resources/index.js';
import type { CohortOptions } from '../options.js';
import { FactStore } from './fact-store.js';

export interface Member {
  readonly id: string;
  readonly number: number;
  /** False while it is known only from stray entries in another patient's Bundle. */
  isListed: boolean;
  /** It came with its record in one complete Bundle, so the loss of some other file does not touch it. */
  isSelfContained: boolean;
  gaps: readonly Gap[];
}

export const NOT_A_RESOURCE = 'it is not a FHIR resource';
const NO_GAPS: readonly Gap[] = [];
const NOT_ABOUT_A_PATIENT = /(?:^|\/)(?:Group|Device|Location)\//;

export const withGap = (gaps: readonly Gap[], gap: Gap): readonly Gap[] => (gaps.includes(gap) ? gaps : [...gaps, gap]);

export class Collection {
  /** What was lost without a sign of whose it was. */
  sharedGaps = NO_GAPS;
  hasConditions = false;
  private readonly members = new Map<string, Member>();
  private readonly store: FactStore;
  private last: { reference: string; member: Member } | undefined;

  constructor(private readonly options: CohortOptions) {
    this.store = new FactStore(options.withSources ?? false);
  }

  get size(): number {
    return this.members.size;
  }

  member(id: string): Member {
    let member = this.members.get(id);
    if (!member) {
      member = { id, number: this.members.size, isListed: false, isSelfContained: false, gaps: NO_GAPS };
      this.members.set(id, member);
    }
    return member;
  }

  /**
   * Appends what a resource says to `facts`, and returns whose it is: or why it is left out, or nothing for one that
   * is of no interest. `aliases` are the other ids that its Bundle gives to Patients.
   */
  read(
    resource: unknown,
    facts: Fact[],
    fullUrl?: unknown,
    aliases?: Map<string, string>,
  ): Member | string | undefined {
    if (!isJson(resource) || typeof resource.resourceType !== 'string') return NOT_A_RESOURCE;
    if (!isReadType(resource.resourceType)) return undefined;
    const owner = this.ownerOf(resource, fullUrl, aliases);
    if (typeof owner !== 'object') return owner;
    if (!extractFacts(resource, facts, this.options.site.rules, fullUrl))
      return `its ${resource.resourceType} is malformed`;
    this.hasConditions ||= resource.resourceType === 'Condition';
    this.options.onResource?.(resource, facts);
    return owner;
  }

  keep(member: Member, facts: readonly Fact[]): void {
    if (facts.length > 0) this.store.add(member.number, facts);
  }

  *charts(): Generator<readonly [Member, Chart]> {
    const members = this.members.values();
    for (const facts of this.store.drain(this.size)) {
      const member = members.next().value as Member;
      const gaps = member.isSelfContained ? member.gaps : this.sharedGaps.reduce(withGap, member.gaps);
      yield [member, { facts, gaps }];
    }
  }

  close(): void {
    this.store.close();
  }

  private ownerOf(resource: Json, fullUrl: unknown, aliases?: Map<string, string>): Member | string | undefined {
    if (resource.resourceType === 'Patient') {
      const [id] = idsOf(resource, 'Patient', fullUrl);
      return id === undefined ? 'its Patient has no id' : this.member(id);
    }
    const reference = subjectOf(resource) ?? '';
    if (!aliases && this.last?.reference === reference) return this.last.member;
    const id = idInReference(reference, 'Patient');
    if (!id) return NOT_ABOUT_A_PATIENT.test(reference) ? undefined : 'its subject is not a reference to a Patient';
    const member = this.member(aliases?.get(id) ?? id);
    if (!aliases) this.last = { reference, member };
    return member;
  }
}
