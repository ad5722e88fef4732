// A result beside the patient's own earlier ones. It may be within every limit, and still have moved too far.
import type { InputId } from '../chart/catalogue.js';
import type { Datum } from '../chart/facts.js';
import type { Situation } from '../chart/situation.js';
import { DAY } from '../common/calendar.js';
import {
  decidingEnd,
  type Firing,
  type LimitName,
  limitsOf,
  meets,
  type RuleId,
  type Thresholds,
} from './rules/index.js';

export interface Judgement extends Firing {
  /** The earlier value that the result was compared with. */
  readonly baseline?: Datum | undefined;
}

const lowest = (values: readonly Datum[]): Datum | undefined =>
  values.reduce<Datum | undefined>((a, b) => (a && a.high <= b.high ? a : b), undefined);

const highest = (values: readonly Datum[]): Datum | undefined =>
  values.reduce<Datum | undefined>((a, b) => (a && a.low >= b.low ? a : b), undefined);

const within = (days: number, history: readonly Datum[], time: number): Datum[] =>
  history.filter(({ end }) => end < time && end >= time - days * DAY);

const lastOfYear = (history: readonly Datum[], time: number): Datum[] =>
  within(365, history, time).sort((a, b) => b.start - a.start);

interface Change {
  /** The gravest first. The first limit of each is on the change, and any other is on the result itself. */
  readonly rules: readonly RuleId[];
  readonly from: (history: readonly Datum[], time: number) => Datum | undefined;
  /** The least that the change can be. */
  readonly size: (result: Datum, baseline: Datum) => number;
}

const times: Change['size'] = (result, baseline) => result.low / baseline.high;
const fall: Change['size'] = (result, baseline) => baseline.low - result.high;
const rise: Change['size'] = (result, baseline) => result.low - baseline.high;

const CHANGES: Partial<Record<InputId, readonly Change[]>> = {
  creatinine: [
    {
      rules: ['doubled-creatinine', 'risen-high-creatinine', 'risen-creatinine'],
      // The lowest of the week before, as in KDIGO, or (ours) the last earlier one within a year if that is lower.
      from: (history, time) => lowest(lastOfYear(history, time).slice(0, within(7, history, time).length + 1)),
      size: times,
    },
  ],
  haemoglobin: [{ rules: ['fallen-haemoglobin'], from: (...args) => highest(within(7, ...args)), size: fall }],
  platelets: [
    {
      rules: ['fallen-platelets'],
      from: (...args) => highest(within(14, ...args)),
      size: (result, baseline) => (100 * fall(result, baseline)) / baseline.low,
    },
  ],
  sodium: [
    { rules: ['fallen-sodium'], from: (...args) => highest(within(2, ...args)), size: fall },
    { rules: ['risen-sodium'], from: (...args) => lowest(within(2, ...args)), size: rise },
  ],
  troponin: [{ rules: ['risen-troponin'], from: (...args) => lowest(within(7, ...args)), size: times }],
};

/** The gravest rule that a result meets by how far it has moved. */
export function changeIn(input: InputId, result: Datum, situation: Situation, thresholds: Thresholds): Judgement[] {
  const { history } = situation.readings[input];
  for (const change of CHANGES[input] ?? []) {
    const baseline = history && change.from(history, result.start || (situation.at ?? NaN));
    if (!baseline) continue;
    for (const rule of change.rules) {
      const compared = limitsOf(rule).map(([name], place): [LimitName, number] => [
        name,
        place === 0 ? change.size(result, baseline) : decidingEnd(name, result),
      ]);
      if (compared.every(([name, value]) => meets(name, value, thresholds)))
        return [{ rule, values: Object.fromEntries(compared), baseline }];
    }
  }
  return [];
}

/** For a high urea or creatinine in kidney disease. Only a value from before this illness can show that it is usual. */
export function unlessUsual(input: InputId, result: Datum, situation: Situation, thresholds: Thresholds): Judgement[] {
  const [baseline] = lastOfYear(situation.readings[input].history ?? [], situation.resultsSince ?? NaN);
  if (!baseline) return [{ rule: 'unusual-kidney-result' }];
  const unusualKidneyRise = times(result, baseline);
  return meets('unusualKidneyRise', unusualKidneyRise, thresholds)
    ? [{ rule: 'unusual-kidney-result', values: { unusualKidneyRise }, baseline }]
    : [];
}
