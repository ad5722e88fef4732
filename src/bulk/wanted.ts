// What an export asks for, which follows from what charts are read from.
import { READ_TYPES } from '../chart/resources/index.js';
import { type Source, SOURCES } from '../fhir/sources.js';

export const WANTED_TYPES: readonly string[] = READ_TYPES;

const sourcesOf = (type: string): Source[] => SOURCES.filter(({ resourceType }) => resourceType === type);

/**
 * False for a type that a server may lack without leaving a gap: one that is only read when it comes, or orders, which
 * bear on what is advised and not on how ill the patient is.
 */
export const isEssentialType = (type: string): boolean => sourcesOf(type).some(({ topics }) => !('orders' in topics));

/**
 * Where the hook itself asks only for some statuses, the others say nothing, and a filter cannot lose data. One by code,
 * category or date could: it would hide local codes from `check`, and history from the scores.
 */
export function typeFilterOf(type: string): string | undefined {
  const statuses = new Set(sourcesOf(type).map(({ parameters }) => new URLSearchParams(parameters).get('status')));
  return statuses.size === 0 || statuses.has(null) ? undefined : `${type}?status=${[...statuses].join()}`;
}
