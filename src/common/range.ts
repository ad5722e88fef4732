/** Every value that something may have, both ends included. A yes/no input is 0 to 1. */
export interface Range {
  readonly low: number;
  readonly high: number;
}

export const exactly = (value: number): Range => ({ low: value, high: value });

export const YES = exactly(1);
export const NO = exactly(0);
export const UNKNOWN: Range = { low: 0, high: 1 };

export const isExact = (range: Range): boolean => range.low === range.high;

export const hull = (a: Range, b: Range): Range => ({ low: Math.min(a.low, b.low), high: Math.max(a.high, b.high) });

// Unit conversion leaves float error: without a tolerance, 2.4 / 0.8 would not reach 3.
const TOLERANCE = 1e-9;

/** value ≥ threshold. Every comparison with a clinical threshold goes through this or `exceeds`. */
export const reaches = (value: number, threshold: number): boolean =>
  value >= threshold - TOLERANCE * Math.abs(threshold);

/** value > threshold. */
export const exceeds = (value: number, threshold: number): boolean =>
  value > threshold + TOLERANCE * Math.abs(threshold);

// An open end, as in "<3", is a closed one moved just past the tolerance.
const step = (value: number): number => 100 * TOLERANCE * (Math.abs(value) || 1);
export const justAbove = (value: number): number => value + step(value);
export const justBelow = (value: number): number => value - step(value);
