// A chart with the user's entries laid over it: the state that every part of the screen shows.
import { useMemo, useState } from 'preact/hooks';
import { type Assessment, assess } from '../verdict/assessment.js';
import { type Entered, type Situation, withEntered } from '../chart/situation.js';
import type { ChartRules } from '../chart/rules.js';
import { INPUT_IDS, type InputId } from '../chart/catalogue.js';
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

const assessWith = (chart: Situation, entered: Entered, { main, rules }: Site): Assessment =>
  assess(withEntered(chart, entered, rules), main);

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
