// A result that was filed on the wrong chart, and that a later export gives to another patient.
import { crc32 } from 'node:zlib';
import { GroupedStore, SMALL_ROOM } from './grouped-store.js';
import type { Copy, Stamp, Versions } from './versions.js';

interface Sighting extends Stamp {
  readonly name: string;
  readonly owner: number;
}

/** Names are sorted into this many groups, so that only one group's need be in memory. */
const GROUPS = 16_384;

export class Moves {
  private readonly sightings = new GroupedStore<Sighting>(SMALL_ROOM);
  /** By patient: the folder that they were first seen in, or NaN once they have been seen in another. */
  private readonly homes = new Map<number, number>();
  private readonly newOwners = new Map<string | undefined, number>();

  constructor(private readonly versions: Versions) {}

  add(owner: number, { name, version, updated, folder }: Copy): void {
    if (name === undefined || folder === undefined) return;
    this.homes.set(owner, (this.homes.get(owner) ?? folder) === folder ? folder : NaN);
    this.sightings.add(crc32(name) % GROUPS, { name, owner, version, updated, folder });
  }

  /** Call once everything has been read. */
  settle(): void {
    for (const group of this.sightings.drain(this.homes.size > 0 ? GROUPS : 0)) {
      const byName = new Map<string, Sighting[]>();
      for (const sighting of group) {
        const others = byName.get(sighting.name);
        if (others) others.push(sighting);
        else byName.set(sighting.name, [sighting]);
      }
      for (const sightings of byName.values()) this.judge(sightings);
    }
  }

  hasLeft(owner: number, { name, folder }: Copy): boolean {
    return this.newOwners.size > 0 && folder !== undefined && (this.newOwners.get(name) ?? owner) !== owner;
  }

  close(): void {
    this.sightings.close();
  }

  /** Two servers may use one id for different things, so the exports must be shown to come from the same one. */
  private judge(sightings: readonly Sighting[]): void {
    const { versions, homes } = this;
    const newest = sightings.reduce((best, one) => (versions.isNewer(one, best) ? one : best));
    const others = sightings.filter(({ owner }) => owner !== newest.owner);
    // An id that one export gives to two resources identifies neither.
    if (others.length === 0 || new Set(sightings.map(({ folder }) => folder)).size < sightings.length) return;
    const hasMoved = (old: Sighting): boolean =>
      versions.isNewer(newest, old) &&
      (versions.relation(newest, old).isOneServer ?? [old, newest].some(({ owner }) => Number.isNaN(homes.get(owner))));
    if (others.every(hasMoved)) this.newOwners.set(newest.name, newest.owner);
  }
}
