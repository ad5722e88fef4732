// Resources that name their patient by an identifier, such as a record number. They wait until every Patient is known.
import { subjectOf } from '../../../chart/references.js';
import { fieldsOf, type Json, listOf, textOf } from '../../../common/json.js';
import { GroupedStore, SMALL_ROOM } from './grouped-store.js';
import { type Member, newMember } from './members.js';
import type { Copy } from './versions.js';

/** Stands in for whoever has the identifier that is its id. */
export interface Claimant extends Member {
  /** Of its first resource. */
  readonly place: string;
  readonly types: Set<string>;
}

export const isClaimant = (member: Member): member is Claimant => 'types' in member;

/** So many Patients' identifiers are stored together. */
const PATIENTS_A_GROUP = 64;

function tokenOf(identifier: unknown): string | undefined {
  const { system, value } = fieldsOf(identifier);
  return textOf(value) && `${textOf(system) ?? ''}|${value as string}`;
}

export const identifiersOf = (patient: Json): string[] =>
  listOf(patient.identifier).flatMap((identifier) => tokenOf(identifier) ?? []);

/** "system|value" or a bare value, from a reference such as `Patient?identifier=…` or from one with only an identifier. */
export function identifierOfSubject(resource: Json): string | undefined {
  const reference = subjectOf(resource);
  if (reference === undefined) return tokenOf(fieldsOf(resource.subject ?? resource.patient).identifier);
  const query = /(?:^|\/)Patient\?(identifier=[^&]+)$/.exec(reference)?.[1];
  return query && (new URLSearchParams(query).get('identifier') ?? undefined);
}

export class Identifiers {
  private readonly claimants = new Map<string, Claimant>();
  private readonly waiting = new GroupedStore<Copy>(SMALL_ROOM);
  private readonly ofPatients = new GroupedStore<readonly [member: number, tokens: string[]]>(SMALL_ROOM);

  addPatient({ number }: Member, tokens: string[]): void {
    if (tokens.length > 0) this.ofPatients.add(Math.floor(number / PATIENTS_A_GROUP), [number, tokens]);
  }

  claimant(identifier: string, type: string, place: () => string): Claimant {
    let claimant = this.claimants.get(identifier);
    if (!claimant) {
      claimant = { ...newMember(identifier, this.claimants.size), place: place(), types: new Set() };
      this.claimants.set(identifier, claimant);
    }
    claimant.types.add(type);
    return claimant;
  }

  keep({ number }: Claimant, copy: Copy): void {
    this.waiting.add(number, copy);
  }

  /** Each claimant with its resources, and the member that it is, unless none or several have its identifier. */
  *resolve(members: readonly Member[]): Generator<readonly [Claimant, Copy[], Member | undefined]> {
    if (this.claimants.size === 0) return;
    const holders = new Map<string, number>();
    for (const group of this.ofPatients.drain(Math.ceil(members.length / PATIENTS_A_GROUP))) {
      for (const [number, tokens] of group) {
        for (const key of tokens.flatMap((token) => [token, token.slice(token.indexOf('|') + 1)]))
          if (this.claimants.has(key)) holders.set(key, (holders.get(key) ?? number) === number ? number : NaN);
      }
    }
    const claimants = this.claimants.values();
    for (const copies of this.waiting.drain(this.claimants.size)) {
      const claimant = claimants.next().value as Claimant;
      yield [claimant, copies, members[holders.get(claimant.id) ?? NaN]];
    }
  }

  close(): void {
    this.waiting.close();
    this.ofPatients.close();
  }
}
