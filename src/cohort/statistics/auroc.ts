import { sampleVariance } from 'simple-statistics';
import { type Interval, normalInterval, twoSidedP } from './intervals.js';
import { type Case, type Level, rarerOutcome, tally, totalOf } from './tally.js';

/** For a patient at one level, the share of the other outcome group that the score ranks correctly against them. */
interface Placement extends Level {
  readonly ifEvent: number;
  readonly ifNoEvent: number;
}

// Ties count a half. From these, DeLong's variance needs one pass in place of every pair of patients.
function place(levels: readonly Level[]): Placement[] {
  const total = totalOf(levels);
  let [eventsBelow, othersBelow] = [0, 0];
  return levels.map(({ value, n, events }) => {
    const ifEvent = (othersBelow + (n - events) / 2) / (total.n - total.events);
    const ifNoEvent = 1 - (eventsBelow + events / 2) / total.events;
    eventsBelow += events;
    othersBelow += n - events;
    return { value, n, events, ifEvent, ifNoEvent };
  });
}

/** The mean placement and DeLong's variance of it. */
function summarise(placements: readonly Placement[]): { mean: number; variance: number } {
  const { n, events } = totalOf(placements);
  const others = n - events;
  const mean = placements.reduce((sum, level) => sum + level.events * level.ifEvent, 0) / events;
  let [eventSquares, otherSquares] = [0, 0];
  for (const level of placements) {
    eventSquares += level.events * (level.ifEvent - mean) ** 2;
    otherSquares += (level.n - level.events) * (level.ifNoEvent - mean) ** 2;
  }
  return { mean, variance: eventSquares / (events * (events - 1)) + otherSquares / (others * (others - 1)) };
}

export const areaUnder = (levels: readonly Level[]): number => summarise(place(levels)).mean;

/** The area under the ROC curve with DeLong's interval. Null unless each outcome group has two patients. */
export function auroc(levels: readonly Level[]): Interval | null {
  if (rarerOutcome(totalOf(levels)) < 2) return null;
  const { mean, variance } = summarise(place(levels));
  const { low, high } = normalInterval(mean, variance);
  return { estimate: mean, low: Math.max(0, low), high: Math.min(1, high) };
}

export interface AurocComparison {
  readonly aurocs: readonly [first: number, second: number];
  /** The first less the second. */
  readonly difference: Interval;
  /** Null when the difference is the same for every patient, which leaves the test no variance to work with. */
  readonly p: number | null;
}

/** DeLong's test for two scores. The lists hold the same patients in the same order. */
export function compareAurocs(first: readonly Case[], second: readonly Case[]): AurocComparison | null {
  const [a, b] = [place(tally(first)), place(tally(second))];
  if (rarerOutcome(totalOf(a)) < 2) return null;
  const [inA, inB] = [lookUp(a), lookUp(b)];
  const [withEvent, without]: [number[], number[]] = [[], []];
  first.forEach((patient, index) => (patient.event ? withEvent : without).push(inA(patient) - inB(second[index])));
  const variance = sampleVariance(withEvent) / withEvent.length + sampleVariance(without) / without.length;
  const aurocs = [summarise(a).mean, summarise(b).mean] as const;
  const mean = aurocs[0] - aurocs[1];
  return {
    aurocs,
    difference: normalInterval(mean, variance),
    p: variance > 1e-20 ? twoSidedP(mean / Math.sqrt(variance)) : null,
  };
}

function lookUp(placements: readonly Placement[]): (patient: Case | undefined) => number {
  const byValue = new Map(placements.map((level) => [level.value, level]));
  return (patient) => {
    const level = patient && byValue.get(patient.value);
    if (!level) throw new Error('Scores can be compared only on the same patients.');
    return patient.event ? level.ifEvent : level.ifNoEvent;
  };
}
