import { HOUR, type Span } from '../../common/calendar.js';
import { dayText, hourText } from '../times.js';

const STEP_HOURS = [1, 2, 3, 6, 12, 24, 48, 96, 7 * 24, 14 * 24, 28 * 24];
const MOST_TICKS = 6;

interface Tick {
  readonly at: number;
  readonly label: string;
  /** A narrow screen leaves out every other label, and keeps the date. */
  readonly isMinor: boolean;
}

/** Round hours of the browser's own day. Midnight is labelled with its date. */
export function ticksOf({ start, end }: Span): Tick[] {
  const hours = (end - start) / HOUR;
  const step = STEP_HOURS.find((each) => hours / each <= MOST_TICKS) ?? 24 * Math.ceil(hours / 24 / MOST_TICKS);
  const ticks: { at: number; isDay: boolean }[] = [];
  for (let hour = 0, at; (at = new Date(start).setHours(hour, 0, 0, 0)) <= end; hour += step) {
    if (at >= start) ticks.push({ at, isDay: hour % 24 === 0 });
  }
  const kept = Math.max(
    0,
    ticks.findIndex(({ isDay }) => isDay),
  );
  return ticks.map(({ at, isDay }, index) => ({
    at,
    label: isDay ? dayText(at) : hourText(at),
    isMinor: ticks.length > 2 && (index - kept) % 2 !== 0,
  }));
}
