import { Notice } from '../../app/view/notice.js';
import { ASSESSMENT_EXTENSION, type Card } from '../../cards/cds-hooks.js';
import { rangeText } from '../../cards/phrases.js';

function rangesOf(card: Card): Map<string, string> {
  const scored = card.extension[ASSESSMENT_EXTENSION].scores.filter((score) => score.status !== 'not-applicable');
  return new Map(scored.map(({ id, low, high }) => [id, rangeText({ low: Math.round(low), high: Math.round(high) })]));
}

/** How a result has narrowed the ranges, from the figures in the two cards' extensions. */
export function ScoreChanges({ earlier, card }: { earlier: Card; card: Card }) {
  const before = rangesOf(earlier);
  const changes = [...rangesOf(card)].filter(([id, range]) => before.has(id) && before.get(id) !== range);
  if (changes.length === 0) return null;
  return (
    <Notice tone="info">
      <p class="changes">
        <b>The result has arrived.</b>
        {changes.map(([id, range]) => (
          <span key={id}>
            {id.toUpperCase()} {before.get(id)} → <b>{range}</b>
          </span>
        ))}
      </p>
    </Notice>
  );
}
