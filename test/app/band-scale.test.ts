import { expect, test } from 'vitest';
import { scaleFor } from '../../src/app/view/band-scale.js';
import { loadScore } from '../../src/scores/score.js';

test.each([
  ['priority', ['< 10%', '10–20%', '≥ 20%'], { 9.9: 0, 10.1: 1, 99: 2 }],
  ['caps-d', ['0–16', '17–38'], { 0: 0, 16: 0, 17: 1, 38: 1 }],
  ['rcos', ['0–2', '3–4', '5–6', '7–8', '9–32'], { 2: 0, 3: 1, 6: 2, 8: 3, 9: 4, 32: 4 }],
  ['news2', ['0–4', '5–6', '7–20'], { 4: 0, 5: 1, 7: 2 }],
])('a result of %s is drawn over its own band', async (id, limits, segmentOf) => {
  const { segments, place } = scaleFor(await loadScore(id));
  expect(segments.map((segment) => segment.limits)).toEqual(limits);
  for (const [result, segment] of Object.entries(segmentOf)) {
    expect(Math.floor(place(Number(result)) * segments.length)).toBe(segment);
  }
});
