import type { Calendar, Span } from '../common/calendar.js';

// The month is a word, so that no reader's custom can swap it with the day.
const DATE = { day: 'numeric', month: 'short', year: 'numeric' } as const;
const HOURS = { hour: '2-digit', minute: '2-digit' } as const;

/** Making a formatter takes milliseconds, so each is made once and only when needed. */
function formatter(options: Intl.DateTimeFormatOptions): (time: number) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (time) => (format ??= new Intl.DateTimeFormat('en-GB', options)).format(time);
}

/** In the browser's time zone, as the clock on the wall is. */
export const timeText = formatter({ day: 'numeric', month: 'short', ...HOURS });
export const dayText = formatter({ day: 'numeric', month: 'short' });
export const hourText = formatter(HOURS);
export const fullTimeText = formatter({ ...DATE, ...HOURS, timeZoneName: 'short' });

const utcDate = formatter({ ...DATE, timeZone: 'UTC' });

/** As much of a date as is known. */
export function civilDateText({ year, month, day }: { year: number; month?: number; day?: number }): string {
  const words = utcDate(Date.UTC(year, (month ?? 1) - 1, day ?? 1)).split(' ');
  return words.slice(day ? 0 : month ? 1 : 2).join(' ');
}

export const dateText = ({ start }: Span, calendar: Calendar): string => civilDateText(calendar.dateAt(start));
