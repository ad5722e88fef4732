import type { Entrant } from '../../src/cohort/validation/study.js';
import type { InputId, Inputs } from '../../src/chart/catalogue.js';
import { exactly } from '../../src/common/range.js';
import type { Scorecard } from '../../src/scores/scorecard.js';

export const measured = (values: Partial<Record<InputId, number>>): Inputs =>
  Object.fromEntries(Object.entries(values).map(([id, value]) => [id, exactly(value)]));

/** `n` synthetic patients with the same inputs, of whom `events` have the outcome. */
export type Group = readonly [inputs: Inputs, n: number, events: number];

export const cohortOf = (groups: readonly Group[]): (Entrant & { event: boolean })[] =>
  groups.flatMap(([inputs, n, events], group) =>
    Array.from({ length: n }, (_, index) => ({ id: `${group}-${index}`, inputs, event: index < events, columns: {} })),
  );

/** Round numbers for checking arithmetic. They come from no paper and no patients. */
export const MADE_UP_SCORECARD: Scorecard = {
  format: 'prognosis-cds-scorecard',
  version: 1,
  kind: 'refit',
  cohort: 'no patients',
  outcome: 'death in hospital',
  inputs: [
    { input: 'age', unit: 'years', bins: [{ points: 0 }, { from: 50, points: 100 }], notMeasured: { points: 150 } },
    { input: 'spo2', unit: '%', bins: [{ points: 100 }, { above: 90, points: 0 }], notMeasured: { points: 30 } },
  ],
  risk: [
    { points: 0, percent: 20 },
    { points: 200, percent: 50 },
  ],
};
