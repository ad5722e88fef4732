import { hash } from 'node:crypto';

// Rows from many calls share one statement, so no caller's text may be able to make it fail.

/** Far longer than real ids and codes, and short enough for PostgreSQL's limit of about 2,700 bytes on an index entry. */
const MAX_CHARACTERS = 800;
/** Of a digest, with the mark before it. */
const ENDING_LENGTH = 44;

/** Text that is too long is cut, and ends in a digest of the whole, so that two ids are never taken for one. */
export function storableText(text: string, limit?: number): string;
export function storableText(text: string | undefined, limit?: number): string | null;
export function storableText(text: string | undefined, limit = MAX_CHARACTERS): string | null {
  if (text === undefined) return null;
  const bounded = text.length <= limit ? text : `${text.slice(0, limit - ENDING_LENGTH)}…${digest(text)}`;
  // PostgreSQL refuses NUL in text.
  return bounded.replaceAll('\0', '\uFFFD');
}

/** A short key for values of any length and content. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
