// Sorts resources from any number of files, in any order, into one chart a patient.
import type { Chart, Gap } from '../../../chart/chart.js';
import type { Fact } from '../../../chart/facts.js';
import { isJson, type Json } from '../../../common/json.js';
import { idInReference, idsOf, subjectOf } from '../../../chart/references.js';
import { extractFacts, isReadType } from '../../../chart/resources/index.js';
import type { CohortOptions } from '../options.js';
import { GroupedStore, type Room } from './grouped-store.js';
import { flawIn } from './flaws.js';

export interface Member {
  readonly id: string;
  readonly number: number;
  /** False while it is known only from stray entries in another patient's Bundle. */
  isListed: boolean;
  /** It came with its record in one complete Bundle, so the loss of some other file does not touch it. */
  isSelfContained: boolean;
  gaps: readonly Gap[];
}

type Aliases = ReadonlyMap<string, string>;

export const NOT_A_RESOURCE = 'it is not a FHIR resource';
const NO_GAPS: readonly Gap[] = [];
const NOT_ABOUT_A_PATIENT = /(?:^|\/)(?:Group|Device|Location)\//;

export const withGap = (gaps: readonly Gap[], gap: Gap): readonly Gap[] => (gaps.includes(gap) ? gaps : [...gaps, gap]);

export class Collection {
  /** What was lost without a sign of whose it was. */
  sharedGaps = NO_GAPS;
  readonly types = new Set<string>();
  private readonly members = new Map<string, Member>();
  private readonly store: GroupedStore<Fact>;
  /** Saves taking each of millions of references apart. */
  private readonly byReference = new Map<string, Member>();

  constructor(
    private readonly options: CohortOptions,
    room: Room,
  ) {
    this.store = new GroupedStore(room);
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
   * Appends what a resource says to `facts` and returns whose it is, unless it is left out or of no interest.
   * `aliases` are the other ids that its Bundle gives to Patients.
   */
  read(
    resource: unknown,
    facts: Fact[],
    place: () => string,
    fullUrl?: unknown,
    aliases?: Aliases,
  ): Member | undefined {
    if (!isJson(resource) || typeof resource.resourceType !== 'string') return this.leaveOut(place, NOT_A_RESOURCE);
    if (!isReadType(resource.resourceType)) return undefined;
    const { site, onProblem, onResource } = this.options;
    const owner = this.ownerOf(resource, fullUrl, aliases);
    if (typeof owner === 'string') return this.leaveOut(place, owner);
    if (!owner) return undefined;
    if (!extractFacts(resource, facts, site.rules, fullUrl))
      return this.leaveOut(place, `its ${resource.resourceType} is malformed`);
    const flaw = flawIn(resource, facts);
    if (flaw) onProblem({ place: place(), message: flaw, lost: false });
    this.types.add(resource.resourceType);
    onResource?.(resource, facts);
    return owner;
  }

  leaveOut(place: () => string, why: string): Member | undefined {
    this.options.onProblem({ place: place(), message: `left out: ${why}`, lost: true });
    return undefined;
  }

  keep(member: Member, facts: readonly Fact[]): void {
    for (const fact of facts) this.store.add(member.number, fact);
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

  /** Text says why it has none. */
  private ownerOf(resource: Json, fullUrl: unknown, aliases?: Aliases): Member | string | undefined {
    if (resource.resourceType === 'Patient') {
      const [id] = idsOf(resource, 'Patient', fullUrl);
      return id === undefined ? 'its Patient has no id' : this.member(id);
    }
    const reference = subjectOf(resource) ?? '';
    const known = aliases ? undefined : this.byReference.get(reference);
    if (known) return known;
    const id = idInReference(reference, 'Patient');
    if (!id) return NOT_ABOUT_A_PATIENT.test(reference) ? undefined : 'its subject is not a reference to a Patient';
    const member = this.member(aliases?.get(id) ?? id);
    if (!aliases) this.byReference.set(reference, member);
    return member;
  }
}
