import { hash } from 'node:crypto';

// Rows from many calls share one statement, so no caller's text may be able to make it fail.

/** PostgreSQL refuses NUL in text. */
export function storableText(text: string): string;
export function storableText(text: string | undefined): string | null;
export function storableText(text: string | undefined): string | null {
  return text?.replaceAll('\0', '\uFFFD') ?? null;
}

/** PostgreSQL refuses an index entry above about 2,700 bytes. Real ids are far shorter than this. */
export function indexableText(text: string): string {
  return storableText(text.slice(0, 800));
}

/** A short key for values of any length and content. */
export function digest(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts), 'base64url');
}

export function timestamp(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
