import { logistic } from '../../scores/evaluate.js';
import type { Interval } from './intervals.js';
import { logisticRegression } from './regression.js';
import { type Case, tally } from './tally.js';

export const FOLDS = 10;

/** logit(risk) = intercept + slope × value. */
export interface RiskLine {
  readonly intercept: Interval;
  readonly slope: Interval;
}

export function fitRiskLine(cases: readonly Case[]): RiskLine | null {
  const fit = logisticRegression(tally(cases).map(({ value, n, events }) => ({ predictors: [value], n, events })));
  const slope = fit?.slopes[0];
  return fit && slope ? { intercept: fit.intercept, slope } : null;
}

/** Deals shuffled patients out in turn, those with and without the event apart, so that the hands match in risk. */
export function deal<Patient extends { readonly event: boolean }>(
  patients: readonly Patient[],
  count: number,
): Patient[][] {
  const hands = Array.from({ length: count }, (): Patient[] => []);
  let [events, others] = [0, 0];
  for (const patient of patients) hands[(patient.event ? events++ : others++) % count]?.push(patient);
  return hands;
}

/** Each patient's risk from a line fitted without their fold. The cases must be shuffled. Null if any fit fails. */
export function crossValidatedRisks(cases: readonly Case[]): Case[] | null {
  const folds = deal(cases, FOLDS);
  const risks: Case[] = [];
  for (const fold of folds) {
    const line = fitRiskLine(([] as Case[]).concat(...folds.filter((other) => other !== fold)));
    if (!line) return null;
    for (const { value, event } of fold) {
      risks.push({ value: logistic(line.intercept.estimate + line.slope.estimate * value), event });
    }
  }
  return risks;
}
