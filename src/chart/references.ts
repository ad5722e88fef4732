import { fieldsOf, type Json, textOf } from '../common/json.js';

const UUID_PREFIX = 'urn:uuid:';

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

export const subjectOf = (resource: Json): string | undefined => referenceIn(resource.subject);

/** The ids by which other resources may refer to this one: its own, and that of its Bundle entry. */
export function idsOf(resource: Json, type: string, fullUrl: unknown): string[] {
  const entryId = typeof fullUrl === 'string' ? idInReference(fullUrl, type) : undefined;
  return [...new Set([textOf(resource.id), entryId])].filter((id) => id !== undefined);
}

export const sourceOf = (resource: Json, type: string): string | undefined =>
  typeof resource.id === 'string' && resource.id !== '' ? `${type}/${resource.id}` : undefined;
