import { fieldsOf, type Json, listOf, textOf } from '../common/json.js';

const UUID_PREFIX = 'urn:uuid:';
/** FHIR allows 64 characters, and Epic's ids run to over 150. */
const LONGEST_ID = 256;

/** The id in a relative, absolute, versioned or urn:uuid reference to a resource of this type. */
export function idInReference(reference: string, type: string): string | undefined {
  if (reference.startsWith(UUID_PREFIX)) return reference.slice(UUID_PREFIX.length);
  const version = reference.indexOf('/_history/');
  const path = version < 0 ? reference : reference.slice(0, version);
  const slash = path.lastIndexOf('/');
  const typeStart = slash - type.length;
  const isOfType =
    typeStart >= 0 && path.startsWith(type, typeStart) && (typeStart === 0 || path[typeStart - 1] === '/');
  return isOfType ? path.slice(slash + 1) : undefined;
}

export const referenceIn = (field: unknown): string | undefined => textOf(fieldsOf(field).reference);

export const subjectOf = (resource: Json): string | undefined => referenceIn(resource.subject ?? resource.patient);

export function idIn(field: unknown, type: string): string | undefined {
  const reference = referenceIn(field);
  return reference && idInReference(reference, type);
}

/** The resource that a reference such as "#1" points to. */
export function containedIn(resource: Json, field: unknown): Json | undefined {
  const reference = referenceIn(field);
  if (!reference?.startsWith('#')) return undefined;
  return listOf(resource.contained)
    .map(fieldsOf)
    .find(({ id }) => id === reference.slice(1));
}

/** The ids by which other resources may refer to this one: its own, and that of its Bundle entry. */
export function idsOf(resource: Json, type: string, fullUrl: unknown): string[] {
  const entryId = typeof fullUrl === 'string' ? idInReference(fullUrl, type) : undefined;
  const own = textOf(resource.id);
  if (entryId === undefined || entryId === own) return own === undefined ? [] : [own];
  return own === undefined ? [entryId] : [own, entryId];
}

export const sourceOf = (resource: Json, type: string): string | undefined =>
  typeof resource.id === 'string' && resource.id !== '' && resource.id.length <= LONGEST_ID
    ? `${type}/${resource.id}`
    : undefined;
