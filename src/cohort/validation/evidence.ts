import { ENOUGH_EVENTS } from '../../scores/score.js';
import { type Counts, rarerOutcome } from '../statistics/tally.js';

/** With fewer than this, nothing is plotted or fitted: ten events for each of a line's two coefficients. */
export const LEAST_EVENTS = 20;

export const hasTooFewEvents = (counts: Counts): boolean => rarerOutcome(counts) < ENOUGH_EVENTS;

export const canBeModelled = (counts: Counts): boolean => rarerOutcome(counts) >= LEAST_EVENTS;
