// What a site's data looks like to us, gathered in one pass.
import type { Fact } from '../../chart/facts.js';
import type { Json } from '../../common/json.js';
import { isMeasurement } from '../../chart/reading.js';
import type { Site } from '../../site/site.js';
import type { SourcedPatient } from '../sources/cohort-patient.js';
import { CodeTally, type UnmappedCode } from './codes.js';
import { Coverage, type InputCoverage, type ScoreCoverage } from './coverage.js';
import { conceptGuesser, type Resemblance, resemblanceOf } from './hints.js';
import { readAsIfCovid } from './stand-in.js';
import { type SuspectUnit, UnitTally, type UnknownUnit } from './units.js';

export interface UnknownSystem {
  readonly system: string;
  readonly codes: number;
  readonly entries: number;
  readonly looksLike: Resemblance | undefined;
}

export interface ListedCode extends UnmappedCode {
  /** A concept that its display name suggests. */
  readonly mayBe: string | undefined;
}

export interface CheckReport {
  readonly patients: {
    readonly total: number;
    readonly eligible: number;
    readonly skipped: Readonly<Record<string, number>>;
    /** Those whom `inputs` and `scores` count: the eligible or, when there are none, stand-ins. */
    readonly counted: number;
    readonly areStandIns: boolean;
  };
  readonly resources: Readonly<Record<string, number>>;
  readonly inputs: readonly InputCoverage[];
  readonly scores: readonly ScoreCoverage[];
  readonly unknownSystems: readonly UnknownSystem[];
  /** Most frequent first. */
  readonly unmappedCodes: readonly ListedCode[];
  readonly uncoded: Readonly<Record<string, number>>;
  readonly unknownUnits: readonly UnknownUnit[];
  readonly suspectUnits: readonly SuspectUnit[];
}

/** The most frequent of each type of resource, apart for those with a guess and those without. */
export function mostFrequent(codes: readonly ListedCode[], most: number): ListedCode[] {
  const taken = new Map<string, number>();
  return codes.filter(({ usedIn, mayBe }) => {
    const group = `${usedIn} ${mayBe ? 'guessed' : ''}`;
    taken.set(group, (taken.get(group) ?? 0) + 1);
    return (taken.get(group) ?? 0) <= most;
  });
}

export class Survey {
  private total = 0;
  private readonly skipped: Record<string, number> = {};
  private readonly resources: Record<string, number> = {};
  private readonly eligible: Coverage;
  private readonly standIns: Coverage;
  private readonly codes: CodeTally;
  private readonly units: UnitTally;

  constructor(private readonly site: Site) {
    this.eligible = new Coverage(site.scores);
    this.standIns = new Coverage(site.scores);
    this.codes = new CodeTally(site.rules.terminology);
    this.units = new UnitTally(site.rules.units);
  }

  addResource(resource: Json, facts: readonly Fact[]): void {
    const type = resource.resourceType as string;
    this.resources[type] = (this.resources[type] ?? 0) + 1;
    this.codes.add(resource);
    for (const fact of facts) if (fact.kind === 'measurement') this.units.add(fact);
  }

  addPatient(patient: SourcedPatient): void {
    this.total++;
    if ('skipped' in patient) {
      this.skipped[patient.skipped] = (this.skipped[patient.skipped] ?? 0) + 1;
      const standIn = this.eligible.patients === 0 && patient.chart && readAsIfCovid(patient.chart, this.site.rules);
      if (standIn) this.standIns.add(standIn);
      return;
    }
    const { readings } = patient.situation;
    this.eligible.add(patient.situation);
    // A CSV row has no resources, so its numbers are seen here.
    for (const { basis, evidence, unusable } of patient.columns ? Object.values(readings) : []) {
      const number = basis === 'entered' ? evidence[0] : unusable;
      if (number && isMeasurement(number)) this.units.add(number);
    }
  }

  report(): CheckReport {
    const { total, skipped, resources, eligible, standIns } = this;
    const { patients: counted, inputs, scores } = eligible.patients > 0 ? eligible : standIns;
    const areStandIns = counted > eligible.patients;
    return {
      patients: { total, eligible: eligible.patients, skipped, counted, areStandIns },
      resources,
      inputs,
      scores,
      ...this.codeFindings(),
      uncoded: this.codes.uncoded,
      ...this.units.findings(),
    };
  }

  private codeFindings(): Pick<CheckReport, 'unknownSystems' | 'unmappedCodes'> {
    const { terminology } = this.site.rules;
    const tables = this.site.description.mappings.codeTables;
    const guess = conceptGuesser(tables);
    const unknownSystems: UnknownSystem[] = [];
    const unmappedCodes: ListedCode[] = [];
    for (const [system, byCode] of this.codes.unmapped) {
      const codes = [...byCode.values()];
      const isUnknown = !terminology.knowsSystem(system);
      const looksLike = isUnknown ? resemblanceOf(codes, tables, terminology) : undefined;
      const entries = codes.reduce((sum, { count }) => sum + count, 0);
      if (isUnknown) unknownSystems.push({ system, codes: codes.length, entries, looksLike });
      // One alias maps all of such a system, so its codes would only bury the others.
      if (!looksLike) for (const code of codes) unmappedCodes.push({ ...code, mayBe: guess(code) });
    }
    return {
      unknownSystems: unknownSystems.sort((a, b) => b.entries - a.entries),
      unmappedCodes: unmappedCodes.sort((a, b) => b.count - a.count || (a.code < b.code ? -1 : 1)),
    };
  }
}
