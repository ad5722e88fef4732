// Finds the day on which a series of patients' results stepped up or down.
import { median } from 'simple-statistics';
import { tally } from './tally.js';
import { compareRanks } from './two-groups.js';

/** One day's results, by patient. */
export type DayOfResults = ReadonlyMap<string, number>;

/** The start of a day, with one figure for each of the nearest patients on either side of it. */
export interface Boundary {
  /** Its place in the series. */
  readonly day: number;
  readonly before: readonly number[];
  readonly after: readonly number[];
}

interface Tested extends Boundary {
  /** The first and the last day that its results come from. */
  readonly span: readonly [number, number];
  readonly higher: number;
  readonly p: number;
}

/** A short window catches a fault that is soon mended, and a long one a smaller step. */
const WINDOWS = [20, 80];
const LEAST_PATIENTS = 10;
const MOST_DAYS = 60;

/** Each patient's median. Their nearest result would set the end of one stay against the start of another. */
function side(days: readonly DayOfResults[], from: number, step: 1 | -1, wanted: number) {
  const byPatient = new Map<string, number[]>();
  let day = from;
  for (; byPatient.size < wanted && days[day] && Math.abs(day - from) < MOST_DAYS; day += step) {
    for (const [patient, value] of days[day] ?? []) byPatient.set(patient, [...(byPatient.get(patient) ?? []), value]);
  }
  return { values: [...byPatient.values()].map((values) => median(values)), last: day - step };
}

function boundariesOf(days: readonly DayOfResults[]): Tested[] {
  return days.flatMap((_, day) =>
    WINDOWS.flatMap((wanted) => {
      const [before, after] = [side(days, day - 1, -1, wanted), side(days, day, 1, wanted)];
      if (Math.min(before.values.length, after.values.length) < LEAST_PATIENTS) return [];
      const cases = [before, after].flatMap(({ values }, index) =>
        values.map((value) => ({ value, event: index > 0 })),
      );
      const span = [before.last, after.last] as const;
      return { day, before: before.values, after: after.values, span, ...compareRanks(tally(cases)) };
    }),
  );
}

/** Windows of unequal size blur the day. It is the one that puts the most results on their own side of the middle. */
function sharpened(days: readonly DayOfResults[], { day, span, before, after, higher }: Tested): number {
  const [was, is] = [median([...before]), median([...after])];
  const middle = was * is > 0 ? Math.sqrt(was * is) : (was + is) / 2;
  if (was === is) return day;
  let [best, most, surplus] = [day, -Infinity, 0];
  for (let at = span[1]; at > span[0]; at--) {
    for (const value of days[at]?.values() ?? []) surplus += Math.sign(value - middle) * Math.sign(higher - 0.5);
    if (surplus > most) [best, most] = [at, surplus];
  }
  return best;
}

/**
 * The steps in one series that are large, and less likely by chance than `level` once every day that was tried is
 * allowed for. `isLarge` is also given the chance that a later result is the higher.
 */
export function findShifts(
  days: readonly DayOfResults[],
  level: number,
  isLarge: (boundary: Boundary, higher: number) => boolean,
): { shifts: Boundary[]; isTested: boolean } {
  const tested = boundariesOf(days);
  const tried = new Set(tested.map(({ day }) => day)).size;
  const found: Tested[] = [];
  const clear = tested.filter((one) => one.p < level / tried && isLarge(one, one.higher));
  for (const one of clear.sort((a, b) => a.p - b.p || Math.abs(b.higher - 0.5) - Math.abs(a.higher - 0.5))) {
    const isSeen = found.some(
      ({ day, higher }) => higher > 0.5 === one.higher > 0.5 && day >= one.span[0] && day <= one.span[1] + 1,
    );
    if (!isSeen) found.push({ ...one, day: sharpened(days, one) });
  }
  return { shifts: found.sort((a, b) => a.day - b.day), isTested: tried > 0 };
}
