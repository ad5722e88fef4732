// What a hook's body and a FHIR server's reply have in common: either may be far larger than it looks.
import type { Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate } from 'node:zlib';

export const MEGABYTE = 1024 * 1024;

/** By Content-Encoding. */
export const DECOMPRESSORS: ReadonlyMap<string, () => Transform> = new Map([
  ['gzip', createGunzip],
  ['deflate', createInflate],
  ['br', createBrotliDecompress],
]);

/** 32 MB of FHIR has about a million. 32 MB of "{}," has eleven million, which would take a gigabyte to hold. */
const MAX_OBJECTS_AND_ARRAYS = 1_500_000;

/** Counts opening brackets, so that JSON can be refused before it is parsed. */
export function holdsTooManyObjects(json: Buffer): boolean {
  if (json.length <= MAX_OBJECTS_AND_ARRAYS) return false;
  let count = 0;
  for (const bracket of Buffer.from('{[')) {
    for (let at = -1; count <= MAX_OBJECTS_AND_ARRAYS && (at = json.indexOf(bracket, at + 1)) >= 0;) count++;
  }
  return count > MAX_OBJECTS_AND_ARRAYS;
}
