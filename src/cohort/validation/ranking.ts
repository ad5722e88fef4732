// The scores in order, each at its likely value and all on the same patients.
import { auroc, compareAurocs } from '../statistics/auroc.js';
import type { Interval } from '../statistics/intervals.js';
import { countEvents, type Counts, tally } from '../statistics/tally.js';
import { hasTooFewEvents } from './evidence.js';
import type { Mark } from './marks.js';

export interface Contender {
  readonly id: string;
  /** In the order of the patients; null where the score does not apply. */
  readonly marks: readonly (Mark | null)[];
  /** Its points were fitted on these patients, so it cannot be named the best. */
  readonly isFlattered: boolean;
}

export interface Rank {
  readonly id: string;
  readonly flattered: boolean;
  readonly auroc: Interval | null;
  /** Its AUROC less the best's, with DeLong's test. */
  readonly difference: Interval | null;
  readonly p: number | null;
}

export interface Ranking extends Counts {
  readonly tooFewEvents: boolean;
  readonly best: string | null;
  /** Those that the cohort cannot tell from the best. */
  readonly tied: readonly string[];
  readonly scores: readonly Rank[];
}

export function rankingOf(contenders: readonly Contender[]): Ranking {
  const isShared = (_: unknown, index: number): boolean => contenders.every(({ marks }) => marks[index]);
  const ordered = contenders
    .map(({ id, marks, isFlattered }) => {
      const shared = marks.filter(isShared).filter((mark) => mark !== null);
      return { id, flattered: isFlattered, shared, auroc: auroc(tally(shared)) };
    })
    .sort((a, b) => (b.auroc?.estimate ?? 0) - (a.auroc?.estimate ?? 0));
  const best = ordered.find(({ flattered, auroc: area }) => area && !flattered);
  const scores = ordered.map(({ shared, ...score }): Rank => {
    const comparison = best && best.id !== score.id ? compareAurocs(shared, best.shared) : null;
    return { ...score, difference: comparison?.difference ?? null, p: comparison?.p ?? null };
  });
  const counts = countEvents(ordered[0]?.shared ?? []);
  return {
    ...counts,
    tooFewEvents: hasTooFewEvents(counts),
    best: best?.id ?? null,
    tied: scores
      .filter(({ flattered, difference }) => !flattered && difference && difference.high >= 0)
      .map(({ id }) => id),
    scores,
  };
}
