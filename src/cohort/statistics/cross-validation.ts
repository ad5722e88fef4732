import { logistic } from '../../common/log-odds.js';
import type { Interval } from './intervals.js';
import { logisticRegression } from './regression.js';
import { byRisingValue, type Case, type Level, rescale, tally, without } from './tally.js';

export const FOLDS = 10;

/** logit(risk) = intercept + slope × value. */
export interface RiskLine {
  readonly intercept: Interval;
  readonly slope: Interval;
}

export function fitRiskLine(levels: readonly Level[]): RiskLine | null {
  const fit = logisticRegression(levels.map(({ value, n, events }) => ({ predictors: [value], n, events })));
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

/**
 * Each patient's risk from a line fitted without their fold, on the scale that `predictor` gives.
 * The cases must be shuffled. Null if any fit fails.
 */
export function crossValidatedRisks(cases: readonly Case[], predictor = (value: number) => value): Level[] | null {
  const whole = rescale(tally(cases), predictor);
  const risks: Level[][] = [];
  for (const patients of deal(cases, FOLDS)) {
    const fold = rescale(tally(patients), predictor);
    const line = fitRiskLine(without(whole, fold));
    if (!line) return null;
    risks.push(rescale(fold, (value) => logistic(line.intercept.estimate + line.slope.estimate * value)));
  }
  return risks.flat().sort(byRisingValue);
}
