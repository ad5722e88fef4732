import { type InputId, INPUTS } from './catalogue.js';
import { exactly, NO, YES } from '../common/range.js';
import { HOUR } from '../common/calendar.js';
import type { Chart, Gap, Skipped } from './chart.js';
import type { Quantity } from './concepts.js';
import { type Clock, type Eligibility, type Episode, findEpisode } from './episode.js';
import { FactIndex } from './fact-index.js';
import { UNDATED } from './facts.js';
import * as complications from './inputs/complications.js';
import * as history from './inputs/history.js';
import { readCellCount, readGcs, readNumber } from './inputs/numbers.js';
import { readOxygen, readSaturationTarget } from './inputs/oxygen.js';
import { gcsBesideConfusion, readConfusion, readDyspnoea } from './inputs/symptoms.js';
import { NOT_KNOWN, type Reading, type Readings } from './reading.js';
import type { ChartRules } from './rules.js';
import { LABORATORY_HOURS, View } from './view.js';

/** An eligible patient's chart at one time. */
export interface ChartReading extends Episode {
  readonly readings: Readings;
  /** Tests that are ordered and have no result yet. */
  readonly pending: ReadonlySet<Quantity>;
  readonly gaps: readonly Gap[];
  readonly skipped: Skipped | undefined;
  /** Conditions in free text, and in code systems that no mapping covers. */
  readonly unreadDiagnoses: { readonly uncoded: number; readonly unmapped: number };
  /** 1 on the day of diagnosis. */
  readonly dayOfIllness: number;
}

export type ChartOutcome = ChartReading | Exclude<Eligibility, Episode>;

export function readChart(chart: Chart, clock: Clock, rules: ChartRules): ChartOutcome {
  const index = new FactIndex(chart);
  const episode = findEpisode(index, clock, rules.calendar);
  if (episode.status !== 'eligible') return episode;
  const view = new View(index, episode, clock, rules.calendar);
  const orderedSince = view.window(LABORATORY_HOURS).start;
  const pending = index.pending.filter(({ ordered }) => !ordered || ordered.end >= orderedSince);
  const { status, diagnosis, presentation, setting, at, age } = episode;
  return {
    status,
    diagnosis,
    presentation,
    setting,
    at,
    age,
    readings: withAssumptions(readInputs(view), rules, (id) => index.isUnread(id)),
    pending: new Set(pending.map(({ quantity }) => quantity)),
    gaps: chart.gaps ?? [],
    skipped: chart.skipped,
    unreadDiagnoses: {
      uncoded: view.conditions('uncoded-diagnosis').length,
      unmapped: view.conditions('unmapped-diagnosis').length,
    },
    dayOfIllness:
      1 + Math.max(0, Math.round((rules.calendar.startOfDay(episode.at) - view.dayOfDiagnosis) / (24 * HOUR))),
  };
}

/** The site's answers to what a fully read chart leaves unknown. An entry that could not be read is not silence. */
export function withAssumptions(readings: Readings, rules: ChartRules, isUnread?: (id: InputId) => boolean): Readings {
  if (rules.assume.size === 0) return readings;
  const assumed = { ...readings };
  for (const [id, answer] of rules.assume) {
    const { basis, unusable, evidence, stale } = readings[id];
    if (basis !== 'unknown' || unusable || evidence.length > 0 || isUnread?.(id)) continue;
    assumed[id] = { basis: 'assumed', value: answer ? YES : NO, evidence, stale };
  }
  return assumed;
}

function readDemographics({ index, episode }: View): Pick<Readings, 'age' | 'sex'> {
  const evidence = [{ start: UNDATED.start, end: UNDATED.end, source: index.patient?.source }];
  const { age } = episode;
  const { low, high } = INPUTS.age.plausible;
  const male = index.patient?.male;
  const recorded = (value: Reading['value']): Reading => ({ basis: 'recorded', value, evidence });
  return {
    age: age && age.low <= high ? recorded({ low: Math.max(age.low, low), high: Math.min(age.high, high) }) : NOT_KNOWN,
    sex: male === undefined ? NOT_KNOWN : recorded(exactly(Number(male))),
  };
}

function readInputs(view: View): Readings {
  const { age, sex } = readDemographics(view);
  const gcs = readGcs(view);
  const confusion = readConfusion(view, gcs);
  const oxygen = readOxygen(view);
  const barthel = readNumber(view, 'barthel');
  return {
    age,
    sex,
    spo2: readNumber(view, 'spo2'),
    'on-oxygen': oxygen,
    'respiratory-rate': readNumber(view, 'respiratory-rate'),
    systolic: readNumber(view, 'systolic'),
    diastolic: readNumber(view, 'diastolic'),
    pulse: readNumber(view, 'pulse'),
    temperature: readNumber(view, 'temperature'),
    gcs: gcsBesideConfusion(gcs, confusion),
    dyspnoea: readDyspnoea(view),
    confusion,
    'oxygen-increased': NOT_KNOWN,
    'desaturated-on-air': NOT_KNOWN,
    crp: readNumber(view, 'crp'),
    urea: readNumber(view, 'urea'),
    creatinine: readNumber(view, 'creatinine'),
    sodium: readNumber(view, 'sodium'),
    'd-dimer': readNumber(view, 'd-dimer'),
    ast: readNumber(view, 'ast'),
    alt: readNumber(view, 'alt'),
    ldh: readNumber(view, 'ldh'),
    lymphocytes: readCellCount(view, 'lymphocytes'),
    neutrophils: readCellCount(view, 'neutrophils'),
    haemoglobin: readNumber(view, 'haemoglobin'),
    platelets: readNumber(view, 'platelets'),
    pao2: readNumber(view, 'pao2'),
    barthel,
    dependency: history.readDependency(view, barthel),
    'cardiovascular-disease': history.readCardiovascularDisease(view),
    'severe-kidney-disease': history.readKidneyDisease(view),
    comorbidities: history.readComorbidities(view),
    'ever-smoked': history.readSmoking(view),
    'long-term-oxygen': history.readLongTermOxygen(view),
    'hypercapnic-failure': history.readHypercapnicFailure(view),
    'spo2-target-88-92': readSaturationTarget(view),
    'chronic-dialysis': history.readChronicDialysis(view),
    immunosuppression: history.readImmunosuppression(view),
    transplant: history.readTransplant(view),
    'active-cancer': history.readActiveCancer(view),
    pregnancy: history.readPregnancy(view),
    'cardiac-complication': complications.readCardiacComplication(view),
    'life-threatening-arrhythmia': complications.readLifeThreateningArrhythmia(view),
    'septic-shock': complications.readSepticShock(view),
    'acute-dialysis': complications.readAcuteDialysis(view),
    ventilation: complications.readVentilation(view),
    'invasive-ventilation': complications.readInvasiveVentilation(view, oxygen),
    'intensive-care': complications.readIntensiveCare(view),
  };
}
