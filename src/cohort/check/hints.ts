// Guesses for a person to judge. Nothing here is ever applied: a chart is not read by display text.
import { CONCEPTS, isMeasureConcept } from '../../chart/concepts.js';
import type { CodeTable } from '../../chart/mapping-files.js';
import type { Terminology } from '../../chart/terminology.js';
import type { UnmappedCode } from './codes.js';

const LONGEST_PHRASE = 12;

/** In lower case, with British and American spellings made alike. */
const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/[ao]e/g, 'e')
    .match(/[\p{L}\d]+/gu) ?? [];

const officialNames = ({ concepts }: CodeTable): [concept: string, name: string][] =>
  Object.entries(concepts).flatMap(([concept, codes]) =>
    Object.values(codes).map((name): [string, string] => [concept, name]),
  );

/** Finds the concept whose id, or the official name of one of whose codes, is the longest phrase in a display name. */
export function conceptGuesser(tables: readonly CodeTable[]): (code: UnmappedCode) => string | undefined {
  const phrases = new Map<string, string>();
  const ids = CONCEPTS.map((concept): [string, string] => [concept, concept]);
  for (const [concept, name] of [...ids, ...tables.flatMap(officialNames)]) {
    // A LOINC name goes on with its property and specimen.
    const phrase = wordsOf(name.split(' [', 1).join()).join(' ');
    if (!phrases.has(phrase) && !concept.startsWith('not:')) phrases.set(phrase, concept);
  }
  return (code) => {
    const words = wordsOf(code.display ?? '');
    if (words.some((word) => ['no', 'not', 'family'].includes(word))) return undefined;
    for (let length = Math.min(words.length, LONGEST_PHRASE); length > 0; length--) {
      for (let start = 0; start + length <= words.length; start++) {
        const concept = phrases.get(words.slice(start, start + length).join(' '));
        if (concept && suits(concept, code)) return concept;
      }
    }
    return undefined;
  };
}

/** "Heart rate rhythm" has no number, and so is no pulse. */
function suits(concept: string, { usedIn, unit }: UnmappedCode): boolean {
  if (concept === 'positive' || concept === 'alert') return usedIn === 'Answer';
  if (concept.endsWith('-care')) return usedIn === 'Encounter';
  return !isMeasureConcept(concept) || unit !== undefined || usedIn === 'ServiceRequest';
}

const SHAPES: readonly (readonly [system: RegExp, code: RegExp])[] = [
  [/icd-10/, /^[A-Z]\d[\dA-Z]/i],
  [/loinc/, /^(?:LA)?\d+-\d$/],
  [/snomed/, /^\d{6,18}$/],
];
/** ICD-9 has E and V codes that pass for ICD-10, where they mean something else. */
const ALSO_ICD_9 = /^[EV]/i;
const MOSTLY = 0.95;

export interface Resemblance {
  readonly system: string;
  readonly title: string;
  /** How many entries an alias would map. */
  readonly entries: number;
}

/** The standard system whose codes a local one seems to use: nearly all have its shape, and some are in its table. */
export function resemblanceOf(
  codes: readonly UnmappedCode[],
  tables: readonly CodeTable[],
  terminology: Terminology,
): Resemblance | undefined {
  const candidates = tables.flatMap((table) => {
    const { system, title } = table;
    const shape = SHAPES.find(([name]) => name.test(system))?.[1];
    if (!shape || codes.every(({ code }) => ALSO_ICD_9.test(code))) return [];
    if (codes.filter(({ code }) => shape.test(code)).length < MOSTLY * codes.length) return [];
    const mapped = codes.filter(({ code }) => terminology.lookUp(system, code).length > 0);
    const names = new Set(officialNames(table).map(([, name]) => name));
    const sameNames = mapped.filter(({ display = '' }) => names.has(display)).length;
    const entries = mapped.reduce((sum, { count }) => sum + count, 0);
    return entries > 0 ? [{ system, title, entries, sameNames }] : [];
  });
  // The national editions of ICD-10 share most codes, and differ in their names.
  const [best] = candidates.sort((a, b) => b.sameNames - a.sameNames || b.entries - a.entries);
  return best && { system: best.system, title: best.title, entries: best.entries };
}
