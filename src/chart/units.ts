import { type MeasureConcept, measureOf, MEASURES } from './concepts.js';
import type { OtherTestId } from './inputs/laboratory-tests.js';
import type { Mappings } from './mapping-files.js';

export interface Unit {
  readonly ucum: string;
  /** As a clinician writes it. */
  readonly display: string;
  readonly minus: number;
  readonly times: number;
  readonly per: number;
}

export const convert = (value: number, { minus, times, per }: Unit): number => ((value - minus) * times) / per;

const DISPLAY: Readonly<Record<string, string>> = {
  '1': '',
  Cel: '°C',
  '[degF]': '°F',
  'mm[Hg]': 'mmHg',
  '10*9/L': '×10⁹/L',
  '10*3/uL': '×10³/µL',
  '{score}': '',
  '[pH]': '',
};

/** A UCUM code as a clinician writes it. */
export const displayOf = (ucum: string): string =>
  DISPLAY[ucum] ??
  ucum
    .replace(/(^|\/)u/g, '$1µ')
    .replace('10*', '×10^')
    .replace(/[[\]]/g, '');

const LONGEST_SPELLING = 64;
const SPELLINGS_KEPT = 500;

// An annotation means nothing in UCUM, but laboratories hide factors in them: "{10*3}/uL" is not "/uL".
const HOLDS_FACTOR = /^\{(?:k|.*(?:1[0e]|thou|mil).*)\}$/;

const normalise = (spelling: string): string =>
  spelling
    .toLowerCase()
    .replace(/\{[^{}]*\}|\s+/g, (part) => (HOLDS_FACTOR.test(part) ? part.slice(1, -1) : ''))
    .replace(/[µμ]/g, 'u');

const D_DIMER_KIND = /[([]?\s*(feu|ddu|d-du)\s*[)\]]?/i;

/** The D-dimer assay that a unit such as "ng/mL FEU" names. */
export function dDimerAssay(spelling: string): 'd-dimer-feu' | 'd-dimer-ddu' | undefined {
  const kind = spelling.length > LONGEST_SPELLING ? undefined : D_DIMER_KIND.exec(spelling)?.[1];
  if (!kind) return undefined;
  return kind.toLowerCase() === 'feu' ? 'd-dimer-feu' : 'd-dimer-ddu';
}

interface Table {
  readonly normalised: Map<string, Unit>;
  /** Spellings as they arrive, so that each is normalised once. Bounded, since they come from outside. */
  readonly seen: Map<string, Unit>;
}

const tableName = (concept: string): string => {
  const measure = measureOf(concept);
  return measure?.units ?? measure?.quantity ?? concept;
};

/**
 * The spellings of units that are accepted for each test. A general UCUM parser would take "K/uL" for kelvin and "G/L"
 * for gauss.
 */
export class Units {
  private readonly tables = new Map<string, Table>();

  constructor({ unitTables, site }: Pick<Mappings, 'unitTables' | 'site'>) {
    for (const { quantities, units } of unitTables) {
      const entries = Object.entries(units).flatMap(([ucum, { spellings, minus = 0, times = 1, per = 1 }]) => {
        const unit = { ucum, display: displayOf(ucum), minus, times, per };
        return [ucum, ...spellings].map((spelling) => [normalise(spelling), unit] as const);
      });
      for (const quantity of quantities) this.tables.set(quantity, { normalised: new Map(entries), seen: new Map() });
    }
    for (const concept of Object.keys(MEASURES)) {
      const table = this.tables.get(tableName(concept));
      if (table) this.tables.set(concept, table);
    }
    for (const [quantity, spellings] of site.flatMap((mappings) => Object.entries(mappings.units ?? {}))) {
      const table = this.tables.get(quantity);
      if (!table) throw new Error(`units: "${quantity}" is not one of ${[...this.tables.keys()].join(', ')}.`);
      for (const [spelling, known] of Object.entries(spellings)) {
        if (known === '') continue;
        const unit = table.normalised.get(normalise(known));
        if (!unit) throw new Error(`units.${quantity}: "${known}" is not a known unit of ${quantity}.`);
        table.normalised.set(normalise(spelling), unit);
      }
    }
  }

  /** The units that a concept may come in, each once. */
  listFor(concept: MeasureConcept): Unit[] {
    return [...new Set(this.tables.get(concept)?.normalised.values())];
  }

  find(concept: MeasureConcept | OtherTestId, spelling: string): Unit | undefined {
    const table = this.tables.get(concept);
    if (!table || spelling.length > LONGEST_SPELLING) return undefined;
    const seen = table.seen.get(spelling);
    if (seen) return seen;
    const bare = tableName(concept) === 'd-dimer' ? spelling.replace(D_DIMER_KIND, '') : spelling;
    const unit = table.normalised.get(normalise(spelling)) ?? table.normalised.get(normalise(bare));
    if (unit && table.seen.size < SPELLINGS_KEPT) table.seen.set(spelling, unit);
    return unit;
  }
}
