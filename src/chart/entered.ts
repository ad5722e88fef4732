// Values that come from a form or a spreadsheet instead of a record.
import { INPUT_IDS, type InputId, INPUTS, type Value } from './catalogue.js';
import { exceeds, isExact, type Range } from '../common/range.js';
import type { Measurement } from './facts.js';
import { dependencyFromBarthel, RAISED_CREATININE, SEVERE_CREATININE_MG_DL } from './inputs/history.js';
import { confusionFromGcs, gcsBesideConfusion } from './inputs/symptoms.js';
import { inDoubt, NONE_RECORDED, NOT_KNOWN, type Reading, type Readings } from './reading.js';

/** A number comes from `measure`, and may be unusable; a yes/no answer or an age is a plain range. */
export type Entered = Partial<Record<InputId, Measurement | Range>>;

const blank = (read: (id: InputId) => Reading): Readings =>
  Object.fromEntries(INPUT_IDS.map((id) => [id, read(id)])) as Record<InputId, Reading>;

/** Nothing is known: where a calculator starts. */
export const NOTHING_KNOWN = blank(() => NOT_KNOWN);

/** A chart that was read in full and holds nothing, so there is no history and no complication. */
export const EMPTY_CHART = blank((id) => {
  const { kind } = INPUTS[id];
  const silenceIsNo = (kind === 'history' || kind === 'complication') && id !== 'ever-smoked' && id !== 'barthel';
  return silenceIsNo ? NONE_RECORDED : NOT_KNOWN;
});

function asReading(id: InputId, given: Measurement | Range): Reading {
  if (!('written' in given)) return { basis: 'entered', value: given, evidence: [] };
  if (given.problem) return { basis: 'unknown', value: INPUTS[id].plausible, evidence: [], unusable: given };
  return { basis: 'entered', value: given, evidence: [given] };
}

function follows({ evidence }: Reading, value: Value): Reading {
  return isExact(value)
    ? { basis: 'derived', value, evidence }
    : inDoubt('the value entered does not settle it', evidence);
}

/** Lays entered values over a chart. What follows from one of them changes with it, as it would in a record. */
export function withEntered(chart: Readings, entered: Entered): Readings {
  const readings = { ...chart };
  for (const id of Object.keys(entered) as InputId[]) {
    const given = entered[id];
    if (given) readings[id] = asReading(id, given);
  }
  const valueOf = (id: InputId): Value | undefined =>
    readings[id].basis === 'entered' ? readings[id].value : undefined;

  const gcs = valueOf('gcs');
  if (gcs && !entered.confusion) readings.confusion = follows(readings.gcs, confusionFromGcs(gcs));
  if (!gcs && entered.confusion) readings.gcs = gcsBesideConfusion(readings.gcs, readings.confusion);

  if (entered.barthel && !entered.dependency) {
    const barthel = valueOf('barthel');
    readings.dependency = follows(readings.barthel, dependencyFromBarthel(barthel ?? INPUTS.barthel.plausible));
  }

  const creatinine = valueOf('creatinine');
  const mayBeSevere = creatinine && exceeds(creatinine.high, SEVERE_CREATININE_MG_DL);
  if (mayBeSevere && readings['severe-kidney-disease'].basis === 'none-recorded') {
    readings['severe-kidney-disease'] = inDoubt(RAISED_CREATININE, readings.creatinine.evidence);
  }

  // Each of these may or may not fall in one of 4C's groups: heart failure does, a stroke does not.
  const possibleGroups = (['cardiovascular-disease', 'severe-kidney-disease', 'active-cancer'] as const).filter(
    (id) => valueOf(id)?.low === 1 && chart[id].value?.low !== 1,
  ).length;
  const groups = readings.comorbidities.value;
  if (possibleGroups > 0 && groups && !entered.comorbidities) {
    const high = Math.min(groups.high + possibleGroups, INPUTS.comorbidities.plausible.high);
    readings.comorbidities = { ...readings.comorbidities, basis: 'derived', value: { low: groups.low, high } };
  }
  return readings;
}
