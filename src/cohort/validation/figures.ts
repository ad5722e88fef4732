// How figures are written, in caveats, tables and the terminal alike.
import type { Score } from '../../scores/score.js';
import type { Interval } from '../statistics/intervals.js';

const NO_FIGURE = '–';

type Maybe<Value> = Value | null | undefined;

export const count = (value: number): string => value.toLocaleString('en-GB');

export const patients = (value: number): string => `${count(value)} ${value === 1 ? 'patient' : 'patients'}`;

export function decimal(value: Maybe<number>, digits = 3): string {
  // Rounding first keeps -0.0001 from being written as -0.000.
  return value === null || value === undefined
    ? NO_FIGURE
    : Number(value.toFixed(digits)).toFixed(digits).replace('-', '−');
}

export function percent(fraction: Maybe<number>, digits = 1): string {
  return fraction === null || fraction === undefined ? NO_FIGURE : `${decimal(100 * fraction, digits)}%`;
}

/** A whole percentage, which says none or all only when that is so. */
export function whole(fraction: Maybe<number>): string {
  const isNearAnEnd = typeof fraction === 'number' && fraction % 1 !== 0 && Math.round(100 * fraction) % 100 === 0;
  return isNearAnEnd ? (fraction < 0.5 ? '<1%' : '>99%') : percent(fraction, 0);
}

export const wholeWithInterval = (value: Maybe<Interval>): string =>
  value ? `${whole(value.estimate)} (${decimal(100 * value.low, 0)} to ${decimal(100 * value.high, 0)})` : NO_FIGURE;

export function withInterval(value: Maybe<Interval>, digits = 3): string {
  if (!value) return NO_FIGURE;
  return `${decimal(value.estimate, digits)} (${decimal(value.low, digits)} to ${decimal(value.high, digits)})`;
}

export function percentWithInterval(value: Maybe<Interval>): string {
  if (!value) return NO_FIGURE;
  return `${percent(value.estimate)} (${decimal(100 * value.low, 1)} to ${decimal(100 * value.high, 1)})`;
}

/** A score's result or cut-off. A percentage is rounded down, so that a cut-off as written flags the same patients. */
export const inUnit = ({ unit }: Pick<Score, 'unit'>, value: number): string =>
  unit === 'percent' ? `${Math.floor(100 * value + 1e-9) / 100}%` : `${value} ${value === 1 ? 'point' : 'points'}`;

export function pValue(p: Maybe<number>): string {
  return typeof p === 'number' && p < 0.001 ? '<0.001' : decimal(p);
}

export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-GB').format(items);
