import { bandText } from '../../cards/phrases.js';
import { stanceOf } from '../../verdict/standing.js';
import type { Range } from '../../common/range.js';
import type { Score } from '../../scores/score.js';
import { scaleFor } from './band-scale.js';

interface Props {
  score: Score;
  range: Range;
  /** The result from the chart alone, when an entry has changed it. */
  before?: Range | undefined;
  /** Otherwise the low bands are drawn without name or colour. */
  mayReassure: boolean;
}

/** The result over its bands. The text beside it says the same, so screen readers skip it. */
export function RangeBar({ score, range, before, mayReassure }: Props) {
  const { segments, place } = scaleFor(score);
  const extent = ({ low, high }: Range) => ({ left: `${100 * place(low)}%`, right: `${100 - 100 * place(high)}%` });
  return (
    <div class="range-bar" aria-hidden="true" data-bands={segments.length}>
      {segments.map(({ band, limits }) => {
        const named = stanceOf({ lowBand: band, highBand: band }, mayReassure) === 'withheld' ? undefined : band;
        return (
          <div key={limits} class={`band ${named?.level ?? ''}`}>
            <b>{limits}</b> {named && <span>{bandText(named)}</span>}
          </div>
        );
      })}
      {before && <div class="before" style={extent(before)} />}
      <div class="marker" style={extent(range)} />
    </div>
  );
}
