// A chart with the user's entries laid over it: the state that every part of the screen shows.
import { useMemo, useState } from 'preact/hooks';
import { type Assessment, assess, type Situation } from '../cards/assessment.js';
import { VULNERABILITIES } from '../cards/reassurance.js';
import { type Entered, NOTHING_KNOWN, withEntered } from '../chart/entered.js';
import type { ChartRules } from '../chart/rules.js';
import { INPUT_IDS, type InputId } from '../scores/inputs.js';
import type { Site } from '../site/site.js';
import { type Entries, interpret, isGiven } from './entries.js';
import type { Custom } from './unit-choices.js';

export interface Worksheet {
  readonly rules: ChartRules;
  readonly custom: Custom;
  readonly entries: Entries;
  readonly given: readonly InputId[];
  readonly problems: Partial<Record<InputId, string>>;
  readonly assessment: Assessment;
  /** From the chart alone. */
  readonly charted: Assessment;
  /** As it would stand had this input been left alone. */
  readonly without: (id: InputId) => Assessment;
  /** An entry of `undefined` is undone. */
  readonly enter: (changes: Entries) => void;
  readonly undo: (ids: readonly InputId[]) => void;
}

function assessWith(chart: Situation, entered: Entered, { main }: Site): Assessment {
  const readings = withEntered(chart.readings, entered);
  const assessment = assess({ ...chart, readings }, main);
  const isUnasked = chart.readings === NOTHING_KNOWN && VULNERABILITIES.some((id) => !readings[id].value);
  if (!isUnasked || assessment.objection !== undefined) return assessment;
  // In the calculator, a history that nobody has taken forbids "low risk", as one that could not be read does.
  const unasked = { key: 'history', label: 'history', reason: 'failed', topics: VULNERABILITIES } as const;
  const cautious = assess({ ...chart, readings, gaps: [unasked] }, main);
  return { ...cautious, situation: assessment.situation, objection: 'an incomplete history' };
}

export function useWorksheet(chart: Situation, site: Site, custom: Custom = 'SI'): Worksheet {
  const [entries, setEntries] = useState<Entries>({});
  const charted = useMemo(() => assessWith(chart, {}, site), [chart, site]);
  return useMemo(() => {
    const { entered, problems } = interpret(entries, chart.readings, site.rules);
    const given = INPUT_IDS.filter((id) => isGiven(entries[id]));
    const assessment = given.length > 0 ? assessWith(chart, entered, site) : charted;
    const enter = (changes: Entries): void => setEntries((earlier) => ({ ...earlier, ...changes }));
    return {
      rules: site.rules,
      custom,
      entries,
      given,
      problems,
      assessment,
      charted,
      without: (id) => (entered[id] ? assessWith(chart, { ...entered, [id]: undefined }, site) : assessment),
      enter,
      undo: (ids) => enter(Object.fromEntries(ids.map((id) => [id, undefined]))),
    };
  }, [entries, chart, charted, site, custom]);
}
