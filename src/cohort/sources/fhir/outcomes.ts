// What happened to a patient between presentation and the end of follow-up.
import type { Inputs } from '../../../chart/catalogue.js';
import type { Chart } from '../../../chart/chart.js';
import { deathOf, isHospital } from '../../../chart/episode.js';
import { FactIndex } from '../../../chart/fact-index.js';
import { UNDATED } from '../../../chart/facts.js';
import { type ChartReading, readInputs } from '../../../chart/read-chart.js';
import type { Readings } from '../../../chart/reading.js';
import { Timeline } from '../../../chart/timeline.js';
import { type Calendar, DAY, type Span } from '../../../common/calendar.js';
import rcos from '../../../scores/definitions/rcos.js';
import type { DerivedOutcome } from '../cohort-patient.js';

/** Undefined when the record cannot settle it. */
type Happened = boolean | undefined;

const { outcomeMet } = rcos({});

const either = (a: Happened, b: Happened): Happened => (a === true || b === true ? true : a === b ? a : undefined);

/** An event with no date, or with only a month that runs past the end, may or may not have been in time. */
function happenedBy(events: readonly Span[], deadline: number): Happened {
  if (events.some(({ end }) => end <= deadline)) return true;
  return events.every(({ start }) => start > deadline) ? false : undefined;
}

/** RCOS's own rule, put to each saturation and each entry on oxygen. With neither, nobody was looking. */
function hypoxaemia(atEnd: Readings, { readings, presentation }: ChartReading, deadline: number): Happened {
  const inTime = (id: 'spo2' | 'on-oxygen') =>
    (atEnd[id].history ?? []).filter(({ start, end }) => end >= presentation.start && start <= deadline);
  const meets = (inputs: Inputs): boolean => outcomeMet?.(inputs) === true;
  const usual = readings['long-term-oxygen'].value;
  const isMet =
    inTime('spo2').some((spo2) => meets({ spo2 })) ||
    inTime('on-oxygen').some((level) => meets({ 'on-oxygen': level, 'long-term-oxygen': usual }));
  return isMet || (inTime('spo2').length > 0 ? false : undefined);
}

export function deriveOutcomes(
  chart: Chart,
  reading: ChartReading,
  followUpDays: number,
  now: number,
  calendar: Calendar,
): Partial<Record<DerivedOutcome, boolean>> {
  // To the end of the last day, since a death often has a date and no time.
  const lastDay = calendar.startOfDay(reading.presentation.start) + followUpDays * DAY;
  const deadline = calendar.startOfDay(lastDay + 1.5 * DAY) - 1;
  const index = new FactIndex(chart);
  const atEnd = readInputs(
    index,
    new Timeline({ ...reading, at: deadline }, { asOf: deadline }, calendar),
    reading.gaps,
  );

  const isStillAtRisk =
    deadline > now && index.encounters.some(({ running, setting }) => running && isHospital(setting));
  const { deceased, died = UNDATED } = deathOf(index);
  const death = either(happenedBy(deceased ? [died] : [], deadline), isStillAtRisk ? undefined : false);
  const orDeath = (event: Happened): Happened =>
    either(either(death, event), reading.gaps.length > 0 ? undefined : false);
  const outcomes: Record<DerivedOutcome, Happened> = {
    death,
    'critical-illness': orDeath(
      happenedBy([...atEnd.ventilation.evidence, ...atEnd['intensive-care'].evidence], deadline),
    ),
    'hypoxaemia-or-death': orDeath(hypoxaemia(atEnd, reading, deadline)),
  };
  return Object.fromEntries(Object.entries(outcomes).filter(([, happened]) => happened !== undefined));
}
