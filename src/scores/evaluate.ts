import type { InputId, Inputs } from './inputs.js';
import { explore, linkTerms, type Outcome, type Possibilities, type Swing } from './linked-terms.js';
import { type Range, reaches } from './range.js';
import type { Band, Score } from './score.js';
import type { Term } from './terms.js';

export interface NotApplicable {
  id: string;
  status: 'not-applicable';
  reason: string;
}

export interface Scored {
  id: string;
  status: 'complete' | 'bounded';
  /** The tightest bounds, in points or in unrounded percent. */
  low: number;
  high: number;
  /** Only when both ends agree. */
  band?: string;
  /** The inputs whose uncertainty widens the range, and those of them that could change the band. */
  missing?: InputId[];
  decisive?: InputId[];
  estimate?: number;
  outcomeMet?: true;
  /** In percent, from the site's calibration. */
  localRisk?: Range;
}

/** What the card's extension and `score --format json` hold for each score. */
export type ScoreResult = NotApplicable | Scored;

export interface Evaluation {
  readonly score: Score;
  readonly result: ScoreResult;
  /** The bands of the two ends, unless the score has none or does not apply. */
  readonly lowBand?: Band | undefined;
  readonly highBand?: Band | undefined;
}

export interface Contribution extends Range {
  readonly term: Term;
}

export const logistic = (logit: number): number => 1 / (1 + Math.exp(-logit));

const NOTHING: Outcome = { sum: 0, peak: 0 };
const plus = (a: Outcome, b: Outcome): Outcome => ({ sum: a.sum + b.sum, peak: Math.max(a.peak, b.peak) });
const resultOf = (score: Score, { sum }: Outcome): number => (score.link ? score.link(sum) : sum);

function bandOf(score: Score, total: Outcome): Band | undefined {
  const result = resultOf(score, total);
  return score.bands.findLast((band) => reaches(result, band.from) || total.peak >= (band.orOneTermAt ?? Infinity));
}

function widen(start: Swing, groups: readonly Swing[]): Swing {
  let { least, most } = start;
  for (const group of groups) {
    least = plus(least, group.least);
    most = plus(most, group.most);
  }
  return { least, most };
}

/** Whether the other open groups can come out so that this swing crosses from one band to another. */
function canCrossBand(score: Score, swing: Swing, others: readonly Possibilities[]): boolean {
  const widest = widen(swing, others);
  if (bandOf(score, widest.least) === bandOf(score, widest.most)) return false;
  const [next, ...rest] = others;
  if (!next) return true;
  return next.outcomes.some((outcome) =>
    canCrossBand(score, { least: plus(swing.least, outcome), most: plus(swing.most, outcome) }, rest),
  );
}

function decisiveInputs(score: Score, settled: Outcome, open: ReadonlyMap<Possibilities, boolean>): InputId[] {
  const decisive: InputId[] = [];
  for (const group of open.keys()) {
    const stepped: Possibilities[] = [];
    const smooth: Possibilities[] = [];
    for (const [other, continuous] of open) if (other !== group) (continuous ? smooth : stepped).push(other);
    // A smooth term can stop anywhere between its ends, so it only widens the swing.
    const around = widen({ least: settled, most: settled }, smooth);
    for (const swing of group.swings) {
      if (!decisive.includes(swing.input) && canCrossBand(score, widen(around, [swing]), stepped)) {
        decisive.push(swing.input);
      }
    }
  }
  return decisive;
}

/** The site's risk in percent at one result of the score. */
export function localRiskAt(score: Score, result: number): number | undefined {
  if (!score.calibration) return undefined;
  const predictor = score.unit === 'percent' ? Math.log(result / (100 - result)) : result;
  return 100 * logistic(score.calibration.intercept + score.calibration.slope * predictor);
}

export function evaluate(score: Score, inputs: Inputs): Evaluation {
  const reason = score.notApplicable?.(inputs);
  if (reason !== undefined) return { score, result: { id: score.id, status: 'not-applicable', reason } };

  let settled = { ...NOTHING, sum: score.intercept ?? 0 };
  const open = new Map<Possibilities, boolean>();
  for (const group of score.groups) {
    const possibilities = explore(group, inputs);
    if (possibilities.outcomes.length === 1) settled = plus(settled, possibilities.least);
    else open.set(possibilities, group.continuous);
  }
  const { least, most } = widen({ least: settled, most: settled }, [...open.keys()]);
  const [low, high] = [resultOf(score, least), resultOf(score, most)];
  const [lowBand, highBand] = [bandOf(score, least), bandOf(score, most)];

  const result: Scored = { id: score.id, status: low === high ? 'complete' : 'bounded', low, high };
  if (lowBand && lowBand === highBand) result.band = lowBand.id;
  if (low < high) result.missing = [...new Set([...open.keys()].flatMap(({ swings }) => swings.map((s) => s.input)))];
  const decisive = lowBand === highBand ? [] : decisiveInputs(score, settled, open);
  if (decisive.length > 0) result.decisive = decisive;
  if (score.estimate) result.estimate = score.estimate(inputs);
  if (score.outcomeMet?.(inputs)) result.outcomeMet = true;
  const [atLow, atHigh] = [localRiskAt(score, low), localRiskAt(score, high)];
  if (atLow !== undefined && atHigh !== undefined) {
    result.localRisk = { low: Math.min(atLow, atHigh), high: Math.max(atLow, atHigh) };
  }
  return { score, result, lowBand, highBand };
}

/** What each row of the score's table adds, before any link function. */
export function contributions(score: Score, inputs: Inputs): Contribution[] {
  return score.terms.flatMap((term) =>
    linkTerms([term]).map((alone) => {
      const { least, most } = explore(alone, inputs);
      return { term, low: least.sum, high: most.sum };
    }),
  );
}

/** The least and the most that the score can give any patient. */
export function scaleOf(score: Score): Range {
  const start = { ...NOTHING, sum: score.intercept ?? 0 };
  const groups = score.groups.map((group) => explore(group, {}));
  const { least, most } = widen({ least: start, most: start }, groups);
  return { low: resultOf(score, least), high: resultOf(score, most) };
}
