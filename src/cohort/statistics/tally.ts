/** One patient: what a score gave, and whether the outcome followed. */
export interface Case {
  readonly value: number;
  readonly event: boolean;
}

export interface Counts {
  readonly n: number;
  readonly events: number;
}

/** All the patients who share one value. */
export interface Level extends Counts {
  readonly value: number;
}

/** The distinct values in rising order. Most statistics need no more than this, and a points score has few. */
export function tally(cases: readonly Case[]): Level[] {
  const byValue = new Map<number, { value: number; n: number; events: number }>();
  for (const { value, event } of cases) {
    let level = byValue.get(value);
    if (!level) byValue.set(value, (level = { value, n: 0, events: 0 }));
    level.n++;
    if (event) level.events++;
  }
  return [...byValue.values()].sort(byRisingValue);
}

export const byRisingValue = (a: Level, b: Level): number => a.value - b.value;

/** The same patients on another scale, which must rise with this one. */
export const rescale = (levels: readonly Level[], scale: (value: number) => number): Level[] =>
  levels.map(({ value, n, events }) => ({ value: scale(value), n, events }));

/** The levels less a part of them. Both are in rising order. */
export function without(whole: readonly Level[], part: readonly Level[]): Level[] {
  let next = 0;
  return whole.map((level) => {
    const taken = part[next];
    if (taken?.value !== level.value) return level;
    next++;
    return { value: level.value, n: level.n - taken.n, events: level.events - taken.events };
  });
}

export function totalOf(groups: readonly Counts[]): Counts {
  let [n, events] = [0, 0];
  for (const group of groups) {
    n += group.n;
    events += group.events;
  }
  return { n, events };
}

export const countEvents = (patients: readonly { readonly event: boolean }[]): Counts => ({
  n: patients.length,
  events: patients.reduce((sum, { event }) => sum + Number(event), 0),
});

/** The smaller of the two outcome groups, which is what limits precision. */
export const rarerOutcome = ({ n, events }: Counts): number => Math.min(events, n - events);

/** Cuts the levels into at most `count` runs of about equal size, never parting patients who share a value. */
export function equalGroups(levels: readonly Level[], count: number): Level[][] {
  const { n } = totalOf(levels);
  const groups = Array.from({ length: count }, (): Level[] => []);
  let before = 0;
  for (const level of levels) {
    groups[Math.floor((count * (before + level.n / 2)) / n)]?.push(level);
    before += level.n;
  }
  return groups.filter((group) => group.length > 0);
}
