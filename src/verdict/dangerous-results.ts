// The few results that no score flags, and beside which nothing may be called calm. It is no general laboratory alert.
import { type InputId, INPUTS, type Inputs, isYes, rangeOf } from '../chart/catalogue.js';
import type { Datum, Evidence } from '../chart/facts.js';
import { isDatum, isMeasurement, type Reading } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { DAY } from '../common/calendar.js';
import { exactly, exceeds, type Range, reaches } from '../common/range.js';
import { asWritten } from './as-written.js';
import type { Thresholds } from './service-definition.js';

export const WATCHED_RESULTS: readonly InputId[] = [
  'lactate',
  'sodium',
  'potassium',
  'platelets',
  'creatinine',
  'critical-result',
];

export interface DangerousResult {
  readonly input: InputId;
  /** A measurement, or the finding of a test that is no input. */
  readonly result: Evidence;
  readonly why: 'past-limit' | 'marked-critical' | 'risen';
  readonly baseline?: Datum | undefined;
  /** Over 48 hours old and not repeated. It raises nothing, and is still said. */
  readonly isOld: boolean;
}

/** A range counts only when all of it is past the limit. */
function isPastLimit(id: InputId, { low, high }: Range, inputs: Inputs, thresholds: Thresholds): boolean {
  const isOutside = (least: number, most: number): boolean => !reaches(high, least) || exceeds(low, most);
  switch (id) {
    case 'lactate':
      return reaches(low, thresholds.dangerousLactate);
    case 'sodium':
      return isOutside(thresholds.dangerousLowSodium, thresholds.dangerousHighSodium);
    case 'potassium':
      return isOutside(thresholds.dangerousLowPotassium, thresholds.dangerousHighPotassium);
    case 'platelets':
      return isOutside(thresholds.dangerousPlatelets, Infinity);
    case 'creatinine':
      return exceeds(low, thresholds.dangerousCreatinine) && !hasKidneyDisease(inputs);
    default:
      return false;
  }
}

/** A value too extreme to be plausible may still be true. A creatinine that is, is in another unit than it says. */
function offScale(id: InputId, result: Datum): Range | undefined {
  if (id === 'creatinine' || result.problem !== 'implausible value' || !isMeasurement(result)) return undefined;
  const { value, unit } = result.written;
  return value > 0 && unit === INPUTS[id].unit ? exactly(value) : undefined;
}

const hasKidneyDisease = (inputs: Inputs): boolean => isYes(inputs, 'severe-kidney-disease');

/** The lowest of the week before, as KDIGO has it, or (ours) the last of the year before that if it is lower. */
function baselineOf({ history = [] }: Reading, time: number): Datum | undefined {
  const earlier = history.filter(({ end }) => end < time && end >= time - 365 * DAY).sort((a, b) => b.start - a.start);
  const week = earlier.filter(({ end }) => end >= time - 7 * DAY);
  return earlier
    .slice(0, week.length + 1)
    .reduce<Datum | undefined>((a, b) => (a && a.high <= b.high ? a : b), undefined);
}

function judge(id: InputId, result: Datum, situation: Situation, inputs: Inputs, thresholds: Thresholds) {
  if (id === 'creatinine') {
    const baseline = baselineOf(situation.readings[id], result.start || (situation.at ?? NaN));
    if (baseline && reaches(result.low, thresholds.dangerousCreatinineRise * baseline.high))
      return { why: 'risen' as const, baseline };
  }
  const value = Number.isNaN(result.low) ? (offScale(id, result) ?? asWritten(id, result)) : result;
  if (value && isPastLimit(id, value, inputs, thresholds)) return { why: 'past-limit' as const };
  return isMeasurement(result) && result.isCritical ? { why: 'marked-critical' as const } : undefined;
}

/** `tests` are those that the service reads. Of values that cannot be ordered, any may be the true one. */
export function dangerousResults(
  situation: Situation,
  inputs: Inputs,
  tests: readonly InputId[],
  thresholds: Thresholds,
): DangerousResult[] {
  const { readings, began = -Infinity } = situation;
  const found: DangerousResult[] = [];
  const onDialysis = isYes(inputs, 'chronic-dialysis');
  for (const input of tests) {
    if (onDialysis && (input === 'urea' || input === 'creatinine')) continue;
    const { evidence, candidate, stale, unusable } = readings[input];
    for (const result of [...evidence, candidate, unusable, stale]) {
      if (!result || !isDatum(result) || result.end < began) continue;
      const finding = judge(input, result, situation, inputs, thresholds);
      if (!finding) continue;
      found.push({ input, result, isOld: result === stale, ...finding });
      break;
    }
  }
  const { value, evidence, stale } = readings['critical-result'];
  const flagged = { input: 'critical-result', why: 'marked-critical' } as const;
  if (value?.low === 1)
    for (const result of evidence.length > 0 ? evidence : [ENTERED]) found.push({ ...flagged, result, isOld: false });
  else if (stale && stale.end >= began) found.push({ ...flagged, result: stale, isOld: true });
  return found;
}

const LEAST_REASSURING = [
  ['pao2', 'reassuringPao2'],
  ['neutrophils', 'reassuringNeutrophils'],
] as const;

/** Ours: results that the scores read and hardly weigh. They raise nothing, but nobody with one is called low. */
export const veryLowResults = (inputs: Inputs, tests: readonly InputId[], thresholds: Thresholds): InputId[] =>
  LEAST_REASSURING.filter(
    ([id, limit]) => !reaches(rangeOf(inputs, id).high, thresholds[limit]) && tests.includes(id),
  ).map(([id]) => id);

const ENTERED: Evidence = { start: NaN, end: NaN, source: undefined };
