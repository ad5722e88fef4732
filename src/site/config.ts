import { dirname, resolve } from 'node:path';
import type { ChartSettings } from '../chart/rules.js';
import { readJson } from './files.js';
import { checker } from './schemas.js';

/** schemas/config.schema.json */
export interface Config extends ChartSettings {
  readonly publicUrl?: string;
  readonly fhirServers?: readonly string[];
  readonly fhir?: { readonly deadlineMs?: number; readonly maxPages?: number };
  readonly mappings?: readonly (string | object)[];
  readonly services?: Readonly<Record<string, object | boolean>>;
  readonly scorecard?: string;
  readonly calibrations?: readonly string[];
  readonly app?: { readonly clientId?: string; readonly frameAncestors?: readonly string[] };
  /** What relative paths start from: the configuration file's folder. */
  readonly folder?: string;
}

const checkConfig = checker<Config>('config');

export function readConfig(path: string | undefined): Config {
  return path === undefined ? {} : { ...checkConfig(readJson(path), path), folder: dirname(resolve(path)) };
}

export const pathIn = (config: Config, path: string): string => resolve(config.folder ?? '', path);
