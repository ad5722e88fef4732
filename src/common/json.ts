/** A JSON object from outside, whose fields have not been checked. */
export type Json = Readonly<Record<string, unknown>>;

export const isJson = (value: unknown): value is Json =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const isList = (value: unknown): value is readonly unknown[] => Array.isArray(value);

const NOTHING: readonly unknown[] = [];
const NO_FIELDS: Json = {};

export const listOf = (value: unknown): readonly unknown[] => (isList(value) ? value : NOTHING);

export const fieldsOf = (value: unknown): Json => (isJson(value) ? value : NO_FIELDS);

export const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const isAbsent = (value: unknown): value is null | undefined => value === undefined || value === null;
