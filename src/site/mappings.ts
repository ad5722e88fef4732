import { dirname, resolve } from 'node:path';
import { fieldsOf, listOf, textOf } from '../common/json.js';
import type { CodeTable, LocalCode, Mappings, SiteMappings, UnitTable } from '../chart/mapping-files.js';
import { type Config, pathIn } from './config.js';
import { packaged, readJson, readJsonFolder } from './files.js';
import { checker } from './schemas.js';

/** schemas/mappings.schema.json */
interface MappingFile extends SiteMappings {
  readonly valueSets?: readonly { readonly concept: string; readonly file: string }[];
}

const checkMappingFile = checker<MappingFile>('mappings');

const withNested = (contains: unknown): unknown[] =>
  listOf(contains).flatMap((item) => [item, ...withNested(fieldsOf(item).contains)]);

function readValueSet(path: string, concept: string): LocalCode[] {
  const { resourceType, expansion } = fieldsOf(readJson(path));
  const { contains, total } = fieldsOf(expansion);
  const items = withNested(contains).map(fieldsOf);
  if (resourceType !== 'ValueSet' || items.length === 0)
    throw new Error(`${path} is not an expanded ValueSet: it needs expansion.contains.`);
  if (typeof total === 'number' && total > items.length) {
    throw new Error(`${path} holds ${items.length} of its ${total} codes. Expand it again without paging.`);
  }
  return items.flatMap((item) => {
    const [system, code] = [textOf(item.system), textOf(item.code)];
    return system && code ? [{ system, code, concept }] : [];
  });
}

function readSiteMappings(entry: string | object, index: number, config: Config): SiteMappings {
  const path = typeof entry === 'string' ? pathIn(config, entry) : undefined;
  const {
    systemAliases,
    units,
    codes = [],
    valueSets = [],
  } = checkMappingFile(path ? readJson(path) : entry, path ?? `mappings.${index}`);
  const expanded = valueSets.flatMap(({ concept, file }) =>
    readValueSet(path ? resolve(dirname(path), file) : pathIn(config, file), concept),
  );
  return { systemAliases, units, codes: [...codes, ...expanded].filter(({ concept }) => concept) };
}

export function loadMappings(config: Config): Mappings {
  return {
    codeTables: readJsonFolder(packaged('mappings/codes')) as CodeTable[],
    answers: readJson(packaged('mappings/answers.json')) as Mappings['answers'],
    unitTables: readJson(packaged('mappings/units.json')) as UnitTable[],
    site: (config.mappings ?? []).map((entry, index) => readSiteMappings(entry, index, config)),
  };
}
