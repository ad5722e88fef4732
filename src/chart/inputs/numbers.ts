// Inputs that are measured numbers.
import { type InputId, INPUTS, type Value } from '../catalogue.js';
import { hull } from '../../common/range.js';
import { QUANTITIES } from '../concepts.js';
import type { Measurement } from '../facts.js';
import { NOT_KNOWN, type Reading } from '../reading.js';
import { LABORATORY_HOURS, latest, type View, VITAL_HOURS } from '../view.js';

export const isUsable = (measurement: Measurement): boolean => measurement.problem === undefined;

function windowHours(id: InputId): number {
  const { kind } = INPUTS[id];
  if (kind === 'laboratory') return LABORATORY_HOURS;
  return kind === 'history' ? Infinity : VITAL_HOURS;
}

/** Values that cannot be ordered and differ form a range, and so do their limits. */
function spread(a: Value, b: Value): Value {
  if (a === b) return a;
  const limits =
    a.limits && b.limits && a.limits !== b.limits
      ? { lower: Math.min(a.limits.lower, b.limits.lower), upper: hull(a.limits.upper, b.limits.upper) }
      : a.limits;
  const { low, high } = hull(a, b);
  return { low, high, limits };
}

/** The unusable value that would have been chosen, had it been usable. An undated one might have been. */
function rejectedRival(
  view: View,
  measurements: readonly Measurement[],
  chosen: Reading['evidence'],
  hours: number,
): Measurement | undefined {
  const unusable = measurements.filter((measurement) => !isUsable(measurement));
  if (unusable.length === 0) return undefined;
  const rival = latest(view.rivals(unusable, chosen, hours))[0];
  return rival ?? (chosen.length === 0 ? unusable.find((item) => item.problem === 'no usable date') : undefined);
}

export function readNumber(view: View, id: InputId, measurements = view.index.measurements(id)): Reading {
  const isUnread = view.index.isUnread(id);
  if (measurements.length === 0 && !isUnread) return NOT_KNOWN;
  const hours = windowHours(id);
  const usable = measurements.every(isUsable) ? measurements : measurements.filter(isUsable);
  const evidence = view.choose(usable, hours);
  const unusable = usable === measurements ? undefined : rejectedRival(view, measurements, evidence, hours);
  if (evidence.length > 0)
    return { basis: 'recorded', value: evidence.reduce<Value>(spread, evidence[0] as Value), evidence, unusable };
  // The whole plausible range says "done, or perhaps done, but not known", which is more than "never done".
  const value = isUnread || unusable ? INPUTS[id].plausible : undefined;
  return { basis: 'unknown', value, evidence, unusable, stale: view.stale(usable, hours) };
}

function groupByTime(measurements: readonly Measurement[]): Map<number, Measurement[]> {
  const groups = new Map<number, Measurement[]>();
  for (const measurement of measurements.filter(isUsable)) {
    const group = groups.get(measurement.start);
    if (group) group.push(measurement);
    else groups.set(measurement.start, [measurement]);
  }
  return groups;
}

function derived(
  from: Measurement,
  quantity: 'lymphocytes' | 'neutrophils' | 'gcs',
  low: number,
  high: number,
): Measurement {
  const written = { value: low, upTo: low === high ? undefined : high, unit: INPUTS[quantity].unit ?? '' };
  return { ...from, quantity, concept: quantity, low, high, written };
}

/** A measured count, or else the percentage of the white count of the same time. */
export function readCellCount(view: View, id: 'lymphocytes' | 'neutrophils'): Reading {
  const measured = readNumber(view, id);
  const percentages = view.index.measurements(`${id}-percent`);
  if (measured.basis === 'recorded' || percentages.length === 0) return measured;
  const whiteCounts = groupByTime(view.index.measurements('leukocytes'));
  const counts = [...groupByTime(percentages)].flatMap(([time, shares]) => {
    const [share, white] = [shares, whiteCounts.get(time)].map((group) =>
      group?.reduce<Value>(hull, group[0] as Value),
    );
    if (!share || !white) return [];
    const [low, high] = [share.low * white.low, share.high * white.high].map((product) =>
      Math.min(product / 100, INPUTS[id].plausible.high),
    ) as [number, number];
    return [derived(shares[0] as Measurement, id, low, high)];
  });
  const reading = readNumber(view, id, counts);
  return reading.basis === 'recorded' ? { ...reading, basis: 'derived', unusable: measured.unusable } : measured;
}

const GCS_PARTS = ['gcs-eye', 'gcs-verbal', 'gcs-motor'] as const;

/** Totals, and the sum of the parts at times that have no total. Some of the parts can still prove it under 15. */
export function readGcs(view: View): Reading {
  const totals = view.index.measurements('gcs');
  const parts = ([] as Measurement[]).concat(...GCS_PARTS.map((part) => view.index.measurements(part)));
  if (parts.length === 0) return readNumber(view, 'gcs');
  const totalled = groupByTime(totals);
  const sums = [...groupByTime(parts)].flatMap(([time, group]) => {
    const ranges = GCS_PARTS.map((part) => {
      const given: Value[] = group.filter((measurement) => measurement.quantity === part);
      return given.length > 0 ? given.reduce(hull) : QUANTITIES[part].plausible;
    });
    const [low, high] = (['low', 'high'] as const).map((end) => ranges.reduce((sum, range) => sum + range[end], 0)) as [
      number,
      number,
    ];
    return totalled.has(time) || (high === 15 && low < 15) ? [] : [derived(group[0] as Measurement, 'gcs', low, high)];
  });
  return readNumber(view, 'gcs', [...totals, ...sums]);
}
