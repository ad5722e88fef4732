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
  const all = new Float64Array(cases.length);
  const withEvent: number[] = [];
  cases.forEach(({ value, event }, index) => {
    all[index] = value;
    if (event) withEvent.push(value);
  });
  const events = Float64Array.from(withEvent).sort();
  const levels: { value: number; n: number; events: number }[] = [];
  let nextEvent = 0;
  for (const value of all.sort()) {
    let level = levels.at(-1);
    if (level?.value !== value) levels.push((level = { value, n: 0, events: 0 }));
    level.n++;
    if (events[nextEvent] === value) {
      level.events++;
      nextEvent++;
    }
  }
  return levels;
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
