// The course of the illness: the chart read again as it stood at earlier times.
import { type Assessment, assess } from '../verdict/assessment.js';
import { HOUR, isVague, type Span } from '../common/calendar.js';
import type { Chart } from '../chart/chart.js';
import { CLOCK_SKEW } from '../chart/episode.js';
import type { Measurement } from '../chart/facts.js';
import { isUsable } from '../chart/inputs/latest.js';
import { readChart } from '../chart/read-chart.js';
import type { Site } from '../site/site.js';

export interface Moment {
  readonly at: number;
  /** Undefined before the diagnosis. */
  readonly assessment: Assessment | undefined;
}

export interface Course extends Span {
  /** In order; the last is at the end. */
  readonly moments: readonly Moment[];
  /** Every usable one, in order. */
  readonly measurements: readonly Measurement[];
  readonly isIncomplete: boolean;
}

const MOST_EVENTS = 120;
const EVEN_STEPS = 40;
const MOMENTS_A_TASK = 8;

/** When results came, thinned if they are many, and even steps between them to show results going stale. */
function timesToRead(measurements: readonly Measurement[], { start, end }: Span): number[] {
  const events = [...new Set(measurements.map((measurement) => Math.min(measurement.start, end)))];
  const stride = Math.ceil(events.length / MOST_EVENTS);
  const even = Array.from({ length: EVEN_STEPS }, (_, step) => start + ((end - start) * step) / EVEN_STEPS);
  return [...new Set([...events.filter((_, index) => index % stride === 0), ...even, end])].sort((a, b) => a - b);
}

export async function courseOf(chart: Chart, { start: earliest, end }: Span, site: Site): Promise<Course> {
  const measurements = chart.facts
    .filter((fact) => fact.kind === 'measurement')
    .filter((fact) => isUsable(fact) && !isVague(fact) && fact.start >= earliest && fact.start <= end + CLOCK_SKEW)
    .sort((a, b) => a.start - b.start);
  const start = Math.min(measurements[0]?.start ?? end, end - HOUR);

  const moments: Moment[] = [];
  for (const at of timesToRead(measurements, { start, end })) {
    // The clinician may be answering a question meanwhile.
    if (moments.length % MOMENTS_A_TASK === 0) await new Promise((resume) => setTimeout(resume));
    const outcome = readChart(chart, { asOf: at }, site.rules);
    moments.push({ at, assessment: outcome.status === 'eligible' ? assess(outcome, site.main) : undefined });
  }
  return { start, end, moments, measurements, isIncomplete: (chart.gaps ?? []).length > 0 };
}
