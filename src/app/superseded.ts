// What becomes of the entries when the chart is read again.
import type { InputId } from '../chart/catalogue.js';
import type { Evidence } from '../chart/facts.js';
import { isOxygenLevel } from '../chart/inputs/oxygen.js';
import { knownValue, type Readings, type Value } from '../chart/reading.js';
import type { ChartRules } from '../chart/rules.js';
import type { Situation } from '../chart/situation.js';
import { agrees, type Entries, givenIn, interpret, only } from './entries.js';

export const OXYGEN_LEVEL: readonly InputId[] = ['oxygen-flow', 'fio2', 'reservoir-mask'];

/** A Procedure that is still running speaks at the clock, but nobody charted it then. */
export const chartedEvidence = (readings: Readings, id: InputId): Evidence[] =>
  knownValue(readings[id]) ? readings[id].evidence.filter((item) => !(isOxygenLevel(item) && item.isPresumed)) : [];

/** The inputs whose charted values an entry would hide, beside its own. */
function hiddenBy(id: InputId, entered: Value | undefined, readings: Readings): InputId[] {
  const answer = (other: InputId): number | undefined => knownValue(readings[other])?.low;
  if (id === 'gcs') return answer('confusion') === Number(entered?.low === 15) ? ['confusion'] : [];
  if (!OXYGEN_LEVEL.includes(id)) return [];
  const others: InputId[] = ['oxygen-flow', 'fio2'];
  if (answer('reservoir-mask') === 1) others.push('reservoir-mask');
  return answer('on-oxygen') === 0 ? ['on-oxygen'] : others;
}

/** A server may keep a time only to the second. */
const ROUNDING = 1000;

/**
 * An entry stands until the chart has a usable value with a later clinical time. One that the chart now holds itself is
 * dropped, since nothing is lost by that. `before` is the reading that the user had in view, if any.
 */
export function reconcile(entries: Entries, before: Situation | undefined, after: Situation, rules: ChartRules) {
  const { entered } = interpret(entries, after, rules);
  const { readings } = after;
  const timeOf = (id: InputId): number => entries[id]?.at ?? Infinity;
  const isCharted = (id: InputId): boolean =>
    agrees(readings[id], entered[id]) &&
    chartedEvidence(readings, id).some(({ start }) => start > timeOf(id) - ROUNDING);
  const isOvertaken = (id: InputId): boolean =>
    [id, ...hiddenBy(id, entered[id], readings)].some((other) =>
      chartedEvidence(readings, other).some(
        // A value that is dated a little ahead of the clock may have been in view when the entry was made.
        ({ start, source }) =>
          start > timeOf(id) && !before?.readings[other].evidence.some((seen) => seen.source === source),
      ),
    );
  const charted = givenIn(entries).filter(isCharted);
  const overtaken = givenIn(entries).filter((id) => !charted.includes(id) && isOvertaken(id));
  return {
    standing: only(entries, (id) => !charted.includes(id) && !overtaken.includes(id)),
    superseded: only(entries, (id) => overtaken.includes(id)),
  };
}
