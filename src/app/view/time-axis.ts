import { HOUR, type Span } from '../../common/calendar.js';
import { dayText, hourText } from '../times.js';

const STEP_HOURS = [1, 2, 3, 6, 12, 24, 48, 96, 7 * 24, 14 * 24, 28 * 24];
const MOST_TICKS = 6;

/** Round hours of the browser's own day. Midnight is labelled with its date. */
export function ticksOf({ start, end }: Span): { at: number; label: string }[] {
  const hours = (end - start) / HOUR;
  const step = STEP_HOURS.find((each) => hours / each <= MOST_TICKS) ?? 24 * Math.ceil(hours / 24 / MOST_TICKS);
  const ticks = [];
  for (let hour = 0, at; (at = new Date(start).setHours(hour, 0, 0, 0)) <= end; hour += step) {
    if (at >= start) ticks.push({ at, label: hour % 24 === 0 ? dayText(at) : hourText(at) });
  }
  return ticks;
}
