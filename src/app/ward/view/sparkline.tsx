import { DAY } from '../../../common/calendar.js';
import type { Range } from '../../../common/range.js';

interface Props {
  name: string;
  points: readonly { readonly at: number; readonly value: number; readonly text: string }[];
  end: number | undefined;
  scale: Range;
  /** A level holds until the next is charted. */
  isStepped?: boolean;
}

const [WIDTH, HEIGHT, MARGIN] = [84, 26, 3];
const MOST_SPOKEN = 8;

/** The 24 hours up to `end`. The line stops at the last entry, so a gap since then can be seen. */
export function Sparkline({ name, points: all, end = NaN, scale: { low, high }, isStepped }: Props) {
  const points = all.filter(({ at }) => at >= end - DAY).sort((a, b) => a.at - b.at);
  if (points.length === 0) return null;
  const top = points.reduce((most, { value }) => Math.max(most, value), high);
  const drawn = points.map(({ at, value }) => ({
    x: (WIDTH - MARGIN - (Math.max(0, end - at) / DAY) * (WIDTH - 2 * MARGIN)).toFixed(1),
    y: (HEIGHT - MARGIN - ((value - low) / (top - low)) * (HEIGHT - 2 * MARGIN)).toFixed(1),
  }));
  const path = drawn.map(({ x, y }, index) => (index === 0 ? `M${x} ${y}` : isStepped ? `H${x}V${y}` : `L${x} ${y}`));
  const spoken = points.map(({ text }) => text).filter((text, index, texts) => text !== texts[index - 1]);
  const label = `${name} over 24 hours: ${spoken.length > MOST_SPOKEN ? '… ' : ''}${spoken.slice(-MOST_SPOKEN).join(', then ')}`;
  return (
    <svg class="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      <title>{label}</title>
      <path class="floor" d={`M${MARGIN} ${HEIGHT - MARGIN}H${WIDTH - MARGIN}`} />
      <path d={path.join('')} />
      <circle cx={drawn.at(-1)?.x} cy={drawn.at(-1)?.y} r="2.2" />
    </svg>
  );
}
