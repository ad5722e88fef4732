import { type Inputs, isYes, rangeOf } from '../chart/catalogue.js';
import { exceeds, reaches } from '../common/range.js';

/** The qSOFA points that are certain: an unknown input gives none. */
export function certainQsofa(inputs: Inputs): number {
  const fastBreathing = reaches(rangeOf(inputs, 'respiratory-rate').low, 22);
  const lowPressure = !exceeds(rangeOf(inputs, 'systolic').high, 100);
  const alteredMind = isYes(inputs, 'confusion') || !reaches(rangeOf(inputs, 'gcs').high, 15);
  return Number(fastBreathing) + Number(lowPressure) + Number(alteredMind);
}
