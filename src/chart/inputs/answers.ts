import { hull, isExact, type Range } from '../../common/range.js';
import type { Span } from '../../common/calendar.js';
import type { Evidence } from '../facts.js';
import { inDoubt, NOT_KNOWN, type Reading } from '../reading.js';

/** One piece of evidence on a yes/no input. */
export interface Answer extends Evidence {
  readonly answer: Range;
}

export const answerFrom = ({ source }: Evidence, { start, end }: Span, answer: Range): Answer => ({
  source,
  start,
  end,
  answer,
});

/** Answers that cannot be ordered and differ leave the input open. */
export function agreedAnswer(evidence: readonly Answer[]): Reading {
  if (evidence.length === 0) return NOT_KNOWN;
  const value = evidence.map(({ answer }) => answer).reduce(hull);
  return isExact(value) ? { basis: 'recorded', value, evidence } : inDoubt('the entries disagree', evidence);
}
