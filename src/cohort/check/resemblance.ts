// The standard system that a local one may be, by the shape of its codes.
import type { CodeTable } from '../../chart/mapping-files.js';
import type { Terminology } from '../../chart/terminology.js';
import type { UnmappedCode } from './codes.js';
import { officialNames } from './guess.js';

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
    // A laboratory's own C501 is no breast cancer.
    if (system.includes('icd-10') && codes.every(({ usedIn }) => usedIn === 'Observation')) return [];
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
