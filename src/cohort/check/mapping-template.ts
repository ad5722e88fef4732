import type { CheckReport } from './survey.js';
import { mostFrequent } from './survey.js';

const CODES_OF_A_KIND = 100;

/** A file of schemas/mappings.schema.json with every answer left empty, so that it loads and changes nothing. */
export function mappingTemplate({ unknownSystems, unmappedCodes, unknownUnits }: CheckReport): object {
  const aliases = unknownSystems.flatMap(({ system, looksLike }) => (looksLike ? [{ system, looksLike }] : []));
  const units: Record<string, Record<string, string>> = {};
  // A value with no unit at all stays unusable: a default for it would be a guess.
  for (const { concept, unit } of unknownUnits) if (unit !== '') units[concept] = { ...units[concept], [unit]: '' };
  return {
    version: 1,
    description: [
      'Fill in the empty values that you are sure of; the rest are passed over. List this file under "mappings" in the configuration.',
      ...aliases.map(({ system, looksLike }) => `${system} looks like ${looksLike.system}.`),
    ].join(' '),
    systemAliases: Object.fromEntries(aliases.map(({ system }) => [system, ''])),
    units,
    codes: mostFrequent(unmappedCodes, CODES_OF_A_KIND)
      .sort((a, b) => Number(!a.mayBe) - Number(!b.mayBe))
      .map(({ system, code, text, display, usedIn, unit, count, mayBe }) => ({
        ...(text === undefined ? { system, code, display } : { text }),
        concept: '',
        note: [`${usedIn} × ${count}`, unit && `in ${unit}`, mayBe && `may be ${mayBe}`].filter(Boolean).join(', '),
      })),
  };
}
