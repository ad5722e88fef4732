import { CholeskyDecomposition, Matrix } from 'ml-matrix';
import { logistic, logit } from '../../common/log-odds.js';
import { type Interval, normalInterval } from './intervals.js';
import { type Counts, totalOf } from './tally.js';

/** Patients who share their predictors. */
export interface Row extends Counts {
  readonly predictors: readonly number[];
  /** Added to the log-odds with no coefficient. */
  readonly offset?: number;
}

export interface Regression {
  readonly intercept: Interval;
  readonly slopes: readonly Interval[];
}

const MOST_STEPS = 60;
const CONVERGED = 1e-8;

/** The log-likelihood at some coefficients (the intercept first), with its gradient and the information matrix. */
function likelihoodAt(rows: readonly Row[], coefficients: readonly number[]) {
  const size = coefficients.length;
  const gradient = new Float64Array(size);
  const information = new Float64Array(size * size);
  const x = new Float64Array(size).fill(1);
  let logLikelihood = 0;
  for (const { predictors, offset = 0, n, events } of rows) {
    let logOdds = offset + (coefficients[0] ?? 0);
    for (let i = 1; i < size; i++) logOdds += (coefficients[i] ?? 0) * (x[i] = predictors[i - 1] ?? 0);
    const risk = logistic(logOdds);
    logLikelihood += events * logOdds - n * (logOdds > 30 ? logOdds : -Math.log1p(-risk));
    for (let i = 0; i < size; i++) {
      const xi = x[i] ?? 0;
      gradient[i] = (gradient[i] ?? 0) + (events - n * risk) * xi;
      const weight = n * risk * (1 - risk) * xi;
      for (let j = 0; j <= i; j++) information[i * size + j] = (information[i * size + j] ?? 0) + weight * (x[j] ?? 0);
    }
  }
  const symmetric = new Matrix(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j < size; j++) symmetric.set(i, j, information[Math.max(i, j) * size + Math.min(i, j)] ?? 0);
  }
  return { logLikelihood, gradient: Matrix.columnVector(gradient), information: symmetric };
}

/** The inverse, or nothing where one predictor is constant or follows from the others. */
function invert(information: Matrix): Matrix | undefined {
  const cholesky = new CholeskyDecomposition(information);
  const pivots = cholesky.lowerTriangularMatrix.diag();
  const independent = information.diag().every((total, index) => (pivots[index] ?? 0) ** 2 > 1e-10 * total);
  return independent && cholesky.isPositiveDefinite() ? cholesky.solve(Matrix.eye(information.rows)) : undefined;
}

/**
 * Maximum likelihood by Newton's method, with Wald intervals. Null when there is no finite answer:
 * one outcome only, collinear predictors, or predictors that separate the outcomes completely.
 */
export function logisticRegression(rows: readonly Row[]): Regression | null {
  const { n, events } = totalOf(rows);
  if (events === 0 || events === n) return null;
  const meanOffset = rows.reduce((sum, row) => sum + row.n * (row.offset ?? 0), 0) / n;
  let coefficients = [logit(events / n) - meanOffset, ...(rows[0]?.predictors ?? []).map(() => 0)];
  let current = likelihoodAt(rows, coefficients);
  let stepSize = 1;
  for (let attempt = 0; attempt < MOST_STEPS; attempt++) {
    const covariance = invert(current.information);
    if (!covariance) return null;
    const step = covariance.mmul(current.gradient).to1DArray();
    if (step.every((change) => Math.abs(change) < CONVERGED)) {
      const [intercept, ...slopes] = coefficients.map((value, i) => normalInterval(value, covariance.get(i, i)));
      // Under separation the risks round to 0 and 1, which also stops the steps, but with a vast variance.
      return intercept && Math.max(...covariance.diag()) < 1e8 ? { intercept, slopes } : null;
    }
    const proposed = coefficients.map((value, index) => value + stepSize * (step[index] ?? 0));
    const next = likelihoodAt(rows, proposed);
    if (next.logLikelihood >= current.logLikelihood - 1e-9 * n) [coefficients, current, stepSize] = [proposed, next, 1];
    else stepSize /= 2;
  }
  return null;
}
