// For numbers that are worked out from others of the same time.
import type { Measurement } from '../facts.js';

export function groupByTime(measurements: readonly Measurement[]): Map<number, [Measurement, ...Measurement[]]> {
  const groups = new Map<number, [Measurement, ...Measurement[]]>();
  for (const measurement of measurements) {
    const group = groups.get(measurement.start);
    if (group) group.push(measurement);
    else groups.set(measurement.start, [measurement]);
  }
  return groups;
}

export function derived(
  from: Measurement,
  quantity: 'lymphocytes' | 'neutrophils' | 'gcs',
  low: number,
  high: number,
): Measurement {
  const written = { value: low, upTo: low === high ? undefined : high, unit: quantity === 'gcs' ? '' : '×10⁹/L' };
  return { ...from, quantity, concept: quantity, low, high, written, problem: undefined };
}
