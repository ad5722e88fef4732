import { createRequire } from 'node:module';

// Kysely is some 250 files, and its CommonJS build loads in half the time of its ES modules.
export const { CompiledQuery, Kysely, PostgresDialect, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler, sql } =
  createRequire(import.meta.url)('kysely') as typeof import('kysely');
