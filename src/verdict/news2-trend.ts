// NEWS2 through the last 24 hours.
import type { Inputs } from '../chart/catalogue.js';
import { CLOCK_SKEW } from '../chart/episode.js';
import { knownValue } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { ONE_ROUND } from '../chart/timeline.js';
import { DAY, HOUR } from '../common/calendar.js';
import { NEWS2_PARAMETERS, news2Points } from '../scores/definitions/news2.js';
import { chartedLevels } from './oxygen.js';
import { LEAST_SPAN } from './oxygen-trend.js';

export interface News2At {
  readonly at: number;
  readonly points: number;
}

interface Entry extends News2At {
  readonly parameter: number;
}

function entriesOf({ readings, at = NaN }: Situation, inputs: Inputs): Entry[] {
  const entries: Entry[] = [];
  NEWS2_PARAMETERS.forEach((id, parameter) => {
    const reading = readings[id];
    for (const { start, end, low, high } of id === 'on-oxygen' ? chartedLevels(readings) : (reading.history ?? [])) {
      // Of a range, only the points that are certain.
      const points =
        low === high
          ? news2Points(id, low, inputs)
          : Math.min(news2Points(id, low, inputs), news2Points(id, high, inputs));
      if (end >= at - DAY && start <= at + CLOCK_SKEW) entries.push({ at: start, parameter, points });
    }
    const typed = reading.basis === 'entered' || reading.basis === 'derived' ? knownValue(reading) : undefined;
    if (typed) entries.push({ at: at + 2 * ONE_ROUND, parameter, points: news2Points(id, typed.low, inputs) });
  });
  return entries.sort((a, b) => a.at - b.at);
}

/**
 * A total for each round of observations. A parameter keeps its points until it is charted again, and before it is
 * first charted has those of that time, so that a total changes only when the patient does.
 */
export function news2Series(situation: Situation, inputs: Inputs): News2At[] {
  if (situation.at === undefined) return [];
  const entries = entriesOf(situation, inputs);
  const points = NEWS2_PARAMETERS.map(
    (_, parameter) => entries.find((entry) => entry.parameter === parameter)?.points ?? 0,
  );
  const series: News2At[] = [];
  let [seen, isRepeated] = [0, false];
  for (let index = 0; index < entries.length;) {
    const began = (entries[index] as Entry).at;
    const chartedAt = NEWS2_PARAMETERS.map(() => NaN);
    let inSet = 0;
    for (let entry; (entry = entries[index]) && entry.at <= began + ONE_ROUND; index++) {
      const { parameter, at } = entry;
      points[parameter] = chartedAt[parameter] === at ? Math.max(points[parameter] ?? 0, entry.points) : entry.points;
      chartedAt[parameter] = at;
      inSet |= 1 << parameter;
    }
    isRepeated ||= (seen & inSet) !== 0;
    seen |= inSet;
    series.push({ at: Math.min(began, situation.at), points: points.reduce((sum, each) => sum + each) });
  }
  return isRepeated ? series : series.slice(-1);
}

export interface News2Change {
  readonly direction: 'up' | 'down' | 'same';
  readonly from: News2At;
  readonly to: News2At;
}

/** With more rounds than this in a day, single readings jitter, and a change must be seen to hold. */
const FEW_ROUNDS = 8;
const HELD_ROUNDS = 4;
const HELD_WITHIN = 5 * HOUR;

const byPoints = (a: News2At, b: News2At): number => a.points - b.points || a.at - b.at;

/** The latest total against the earlier ones. Undefined when there are none. */
export function news2Change(series: readonly News2At[], step: number): News2Change | undefined {
  const [to, first] = [series.at(-1), series[0]];
  if (!to || !first || to === first) return undefined;
  const earlier = series.slice(0, -1).sort(byPoints);
  const [least, most] = [
    earlier.findLast(({ points }) => points === earlier[0]?.points) ?? first,
    earlier.at(-1) ?? first,
  ];
  const same: News2Change | undefined =
    to.at - first.at >= LEAST_SPAN ? { direction: 'same', from: first, to } : undefined;
  if (earlier.length < FEW_ROUNDS) {
    if (to.points >= least.points + step) return { direction: 'up', from: least, to };
    return to.points <= most.points - step ? { direction: 'down', from: most, to } : same;
  }

  const recent = series.slice(-HELD_ROUNDS).filter(({ at }) => at >= to.at - HELD_WITHIN);
  const before = series.slice(0, -recent.length).sort(byPoints);
  const usual = before[Math.floor((before.length - 1) / 2)] ?? first;
  const held = recent.reduce((sum, { points }) => sum + points, 0) / recent.length;
  const isNewPeak = to.points > most.points && to.points >= usual.points + step;
  if (isNewPeak || (held >= usual.points + step && to.points > usual.points))
    return { direction: 'up', from: usual, to };
  return held <= usual.points - step && to.points < usual.points ? { direction: 'down', from: usual, to } : same;
}
