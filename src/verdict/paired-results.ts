// The rules that take two things together, such as a fever and the neutrophil count.
import { type InputId, INPUTS, isLaboratory } from '../chart/catalogue.js';
import type { ProcedureEntry } from '../chart/excerpt.js';
import type { Datum, Evidence } from '../chart/facts.js';
import { isActive } from '../chart/inputs/complications.js';
import { isConditionEntry, lastRecorded } from '../chart/inputs/diagnoses.js';
import { worstOf } from '../chart/inputs/latest.js';
import type { DrugCourse } from '../chart/medication/courses.js';
import { isDatum } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { LABORATORY_HOURS } from '../chart/timeline.js';
import { DAY, HOUR } from '../common/calendar.js';
import { type Firing, firing, meets, type Thresholds } from './rules/index.js';

interface Paired extends Firing {
  readonly input: InputId;
  readonly result: Datum;
  readonly beside?: Datum;
  readonly isOld: boolean;
}

export const ENTERED: Evidence = { start: NaN, end: NaN, source: undefined };

const lastOf = (id: InputId, { readings, began, resultsSince }: Situation): Datum | undefined => {
  const since = (isLaboratory(id) ? resultsSince : began) ?? -Infinity;
  const { evidence, candidate, stale, value, basis } = readings[id];
  const last = worstOf(evidence.filter(isDatum), INPUTS[id].normal ?? INPUTS[id].plausible) ?? candidate ?? stale;
  if (!last && value && basis === 'entered') return { ...ENTERED, ...value, problem: undefined };
  return last && !(last.end < since) ? last : undefined;
};

/** Paracetamol hides a fever, so any of the last 24 hours counts. The last temperature comes first. */
function temperaturesOf(situation: Situation): Datum[] {
  const { readings, at = NaN } = situation;
  const day = readings.temperature.history?.filter(({ start, end }) => end >= at - DAY && start <= at) ?? [];
  const last = lastOf('temperature', situation);
  return last ? [last, ...day] : day;
}

const highestTemperature = (situation: Situation): Datum | undefined =>
  temperaturesOf(situation).reduce<Datum | undefined>((a, b) => (a && a.low >= b.low ? a : b), undefined);

// These match a concept, a name or an ICD-10 code, since a site may have mapped its own to `immunosuppression`.
const NEUTROPENIA = /neutropeni|agranulocyt|\bD70/i;
const CHEMOTHERAPY = /chemotherapy|\bZ51\.?11?$/i;

const isDrug = (entry: Evidence): entry is DrugCourse => 'drugClass' in entry;
const isProcedure = (entry: Evidence): entry is ProcedureEntry => 'hasEnded' in entry;

/** The days since an entry last put the neutrophils at risk: 0 if it still does or is undated, Infinity if it never did. */
function daysSinceRisk(entry: Evidence, at: number): number {
  const since = (time: number): number => Math.max(0, (at - time) / DAY) || 0;
  if (isDrug(entry)) {
    // An order for one dose is often left active.
    const lastGiven = entry.isOnce ? entry.end : entry.latest;
    return entry.drugClass === 'chemotherapy' && !(entry.start > at) ? since(lastGiven) : Infinity;
  }
  if (isProcedure(entry)) return since(entry.last.end);
  if (!isConditionEntry(entry)) return Infinity;
  const words = `${entry.fact.concept} ${entry.fact.name ?? ''}`;
  if (NEUTROPENIA.test(words)) return isActive(entry) ? 0 : Infinity;
  return CHEMOTHERAPY.test(words) ? since(lastRecorded(entry)) : Infinity;
}

/** A fever in a patient who may be neutropenic, with no count to show otherwise. */
function uncountedFever(situation: Situation, thresholds: Thresholds): Paired[] {
  const { readings, at = NaN } = situation;
  const days = readings.immunosuppression.evidence.reduce(
    (least, entry) => Math.min(least, daysSinceRisk(entry, at)),
    Infinity,
  );
  if (!meets('chemotherapyDays', days, thresholds)) return [];
  const fever = temperaturesOf(situation)
    .filter(({ low }) => meets('chemotherapyFever', low, thresholds))
    .reduce<Datum | undefined>((a, b) => (a && !(b.start > a.start) ? a : b), undefined);
  if (!fever) return [];
  const count = lastOf('neutrophils', situation);
  // A white count is only an upper bound, and a count that an unreadable one has followed is no longer the last word.
  const isEnough =
    count && count !== readings.neutrophils.candidate && !meets('reassuringNeutrophils', count.low, thresholds);
  // A value that was typed in has no time, and is current.
  const hours = isEnough ? ((fever.start || at) - (count.end || at)) / HOUR : NaN;
  if (isEnough && !meets('outdatedCountHours', hours, thresholds)) return [];
  return [
    {
      rule: 'possible-neutropenic-sepsis',
      values: { chemotherapyFever: fever.low, chemotherapyDays: days, outdatedCountHours: hours },
      input: 'temperature',
      result: fever,
      // A fever that nobody has taken again warns for as long as a dangerous result does.
      isOld: fever.end < at - LABORATORY_HOURS * HOUR,
    },
  ];
}

const PAIRS = [
  ['acidotic-hypercapnia', 'blood-ph', 'pco2'],
  ['febrile-neutropenia', 'neutrophils', 'temperature'],
] as const;

/** The first of each pair is the result that the card names. */
export function pairedResults(situation: Situation, thresholds: Thresholds): Paired[] {
  const found = PAIRS.flatMap(([rule, input, second]): Paired | [] => {
    const result = lastOf(input, situation);
    const beside = result && (second === 'temperature' ? highestTemperature(situation) : lastOf(second, situation));
    const fired = beside && firing(rule, { [input]: result, [second]: beside }, thresholds);
    if (!fired) return [];
    // A count of three days ago still makes today's fever an emergency.
    const isOld =
      second === 'temperature'
        ? beside === situation.readings.temperature.stale
        : result === situation.readings[input].stale;
    return { ...fired, input, result, beside, isOld };
  });
  const isProven = found.some(({ rule }) => rule === 'febrile-neutropenia');
  return isProven ? found : [...found, ...uncountedFever(situation, thresholds)];
}
