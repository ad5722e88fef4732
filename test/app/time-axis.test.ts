import { expect, test } from 'vitest';
import { ticksOf } from '../../src/app/view/time-axis.js';
import { HOUR } from '../../src/common/calendar.js';

test('a narrow axis of 30 hours keeps a date and a time, whatever the hour', () => {
  for (let hour = 0; hour < 24; hour++) {
    const end = new Date(2024, 5, 15, hour, 20).getTime();
    const kept = ticksOf({ start: end - 30 * HOUR, end }).flatMap(({ label, isMinor }) => (isMinor ? [] : label));
    expect(kept).toEqual(expect.arrayContaining([expect.stringMatching(/^1[45] Jun/), '12:00']));
    expect(kept.length).toBeLessThanOrEqual(3);
  }
});
