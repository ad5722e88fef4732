import { reaches } from '../../common/range.js';
import type { Band, Score } from '../../scores/score.js';

export interface BandScale {
  readonly segments: readonly { readonly band: Band | undefined; readonly limits: string }[];
  /** Where a result lies, from 0 to 1. */
  readonly place: (result: number) => number;
}

const MARGINS = 0.05;

/** Every band gets the same width: on a linear scale, four of RCOS's five would share a quarter of it. */
function measure(score: Score): BandScale {
  const inPoints = score.unit === 'points';
  // A whole point is a cell, and a result stands in the middle of its cell.
  const end = inPoints ? score.scale.high + 1 : 100;
  const spans = (score.bands.length > 0 ? score.bands : [undefined])
    .map((band, index) => ({ band, from: band?.from ?? 0, to: score.bands[index + 1]?.from ?? end }))
    .filter(({ from, to }) => from < to);
  return {
    segments: spans.map(({ band, from, to }) => {
      if (inPoints) return { band, limits: from === to - 1 ? `${from}` : `${from}–${to - 1}` };
      if (!band || (from > 0 && to < end)) return { band, limits: `${from}–${to}%` };
      return { band, limits: from === 0 ? `< ${to}%` : `≥ ${from}%` };
    }),
    place(result) {
      const index = spans.findLastIndex(({ from }) => reaches(result, from));
      const { from = 0, to = end } = spans[index] ?? {};
      const within = ((inPoints ? result + 0.5 : result) - from) / (to - from);
      // A margin in each band keeps a result on a cut-off from straddling the line.
      return (index + 0.5) / spans.length + (within - 0.5) * (1 / spans.length - MARGINS);
    },
  };
}

const scales = new WeakMap<Score, BandScale>();

export function scaleFor(score: Score): BandScale {
  const scale = scales.get(score) ?? measure(score);
  scales.set(score, scale);
  return scale;
}
