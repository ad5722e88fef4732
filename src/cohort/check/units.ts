// Units that are unknown, and units that the values under them belie.
import { QUANTITIES } from '../../chart/quantities.js';
import { type MeasureConcept, MEASURES, type Quantity } from '../../chart/concepts.js';
import type { Measurement } from '../../chart/facts.js';
import { convert, type Unit, type Units } from '../../chart/units.js';
import type { Range } from '../../common/range.js';

export interface UnknownUnit {
  readonly concept: MeasureConcept;
  /** Empty when there is none. */
  readonly unit: string;
  readonly count: number;
  readonly known: readonly string[];
}

export interface SuspectUnit {
  readonly concept: MeasureConcept;
  readonly unit: string;
  readonly count: number;
  readonly implausible: number;
  /** As written. Left out when there are too few values, or their spread is as expected. */
  readonly spread?: { readonly median: number; readonly percentile95: number } | undefined;
  /** The unit in which the values would make sense. */
  readonly fits?: string | undefined;
}

/** Where the median of adults in hospital lies, in each input's own unit. Wide, so that only a wrong factor falls outside. */
const USUAL_MEDIAN: Partial<Record<Quantity, Range>> = {
  systolic: { low: 90, high: 170 },
  pao2: { low: 45, high: 250 },
  crp: { low: 1, high: 250 },
  urea: { low: 2.8, high: 14 },
  creatinine: { low: 0.5, high: 3 },
  'd-dimer': { low: 100, high: 10_000 },
  ast: { low: 12, high: 200 },
  alt: { low: 10, high: 200 },
  ldh: { low: 100, high: 1500 },
  lymphocytes: { low: 0.3, high: 4 },
  neutrophils: { low: 1.5, high: 20 },
  leukocytes: { low: 3, high: 25 },
  haemoglobin: { low: 8.5, high: 17 },
  platelets: { low: 80, high: 500 },
};
/** A healthy CRP in mg/L looks like a raised one in mg/dL. But in any hospital some are high. */
const LEAST_CRP_PERCENTILE_95 = 50;

const FEWEST_VALUES = 20;
const VALUES_KEPT = 4096;
const SPELLINGS_KEPT = 200;
const NOTABLE_SHARE = 0.005;

/** Every value at first, then every second, every fourth and so on. */
class Sample {
  count = 0;
  values: number[] = [];
  private step = 1;

  add(value: number): void {
    if (this.count++ % this.step === 0) this.values.push(value);
    if (this.values.length < VALUES_KEPT) return;
    this.values = this.values.filter((_, index) => index % 2 === 0);
    this.step *= 2;
  }

  percentile(share: number): number {
    return this.values.toSorted((a, b) => a - b)[Math.floor(share * this.values.length)] ?? NaN;
  }
}

interface Group {
  readonly all: Sample;
  readonly implausible: Sample;
  readonly isKnown: boolean;
}

const isWithin = (value: number, { low, high }: Range): boolean => value >= low && value <= high;

function suspicion(
  concept: MeasureConcept,
  spelling: string,
  { all, implausible }: Group,
  units: readonly Unit[],
): SuspectUnit[] {
  const { quantity } = MEASURES[concept];
  const spread = { median: all.percentile(0.5), percentile95: all.percentile(0.95) };
  const isUsualIn = (unit: Unit): boolean =>
    isWithin(convert(spread.median, unit), USUAL_MEDIAN[quantity] ?? QUANTITIES[quantity].plausible) &&
    (quantity !== 'crp' || convert(spread.percentile95, unit) >= LEAST_CRP_PERCENTILE_95);
  const stated = units.find(({ display }) => display === spelling);
  const others = units.filter((unit) => unit !== stated);
  const found = { concept, unit: spelling, count: all.count, implausible: implausible.count };
  if (stated && all.count >= FEWEST_VALUES && !isUsualIn(stated))
    return [{ ...found, spread, fits: others.find(isUsualIn)?.display }];
  if (implausible.count <= NOTABLE_SHARE * all.count) return [];
  const stray = implausible.percentile(0.5);
  const fits = others.find((unit) =>
    isWithin(convert(stray, unit), USUAL_MEDIAN[quantity] ?? QUANTITIES[quantity].plausible),
  );
  return [{ ...found, fits: fits?.display }];
}

export class UnitTally {
  private readonly groups = new Map<MeasureConcept, Map<string, Group>>();

  constructor(private readonly units: Units) {}

  add({ concept, written: { value, unit: known }, unknownUnit, problem }: Measurement): void {
    if (Number.isNaN(value) || problem === 'unmapped code' || (problem === 'unknown unit' && !unknownUnit)) return;
    const unit = unknownUnit ?? known;
    let spellings = this.groups.get(concept);
    if (!spellings) this.groups.set(concept, (spellings = new Map<string, Group>()));
    let group = spellings.get(unit);
    if (!group) {
      const isKnown = problem !== 'no unit' && problem !== 'unknown unit';
      if (!isKnown && spellings.size >= SPELLINGS_KEPT) return;
      spellings.set(unit, (group = { all: new Sample(), implausible: new Sample(), isKnown }));
    }
    group.all.add(value);
    if (problem === 'implausible value') group.implausible.add(value);
  }

  findings(): { unknownUnits: UnknownUnit[]; suspectUnits: SuspectUnit[] } {
    const unknownUnits: UnknownUnit[] = [];
    const suspectUnits: SuspectUnit[] = [];
    for (const [concept, spellings] of this.groups) {
      const units = this.units.listFor(concept);
      for (const [unit, group] of spellings) {
        if (group.isKnown) suspectUnits.push(...suspicion(concept, unit, group, units));
        else unknownUnits.push({ concept, unit, count: group.all.count, known: units.map(({ ucum }) => ucum) });
      }
    }
    for (const list of [unknownUnits, suspectUnits]) list.sort((a, b) => b.count - a.count);
    return { unknownUnits, suspectUnits };
  }
}
