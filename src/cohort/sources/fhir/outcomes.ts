// What happened to a patient between presentation and the end of follow-up.
import { type Calendar, DAY, type Span } from '../../../common/calendar.js';
import type { Chart } from '../../../chart/chart.js';
import { FactIndex } from '../../../chart/fact-index.js';
import { UNDATED } from '../../../chart/facts.js';
import { intensiveCareEvidence, ventilationEvidence } from '../../../chart/inputs/complications.js';
import { isUsable } from '../../../chart/inputs/numbers.js';
import { oxygenEvidence } from '../../../chart/inputs/oxygen.js';
import type { ChartReading } from '../../../chart/read-chart.js';
import { View } from '../../../chart/view.js';
import rcos from '../../../scores/definitions/rcos.js';
import type { Inputs } from '../../../chart/catalogue.js';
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
function hypoxaemia(view: View, { readings, presentation }: ChartReading, deadline: number): Happened {
  const isInTime = ({ start, end }: Span): boolean => end >= presentation.start && start <= deadline;
  const saturations = view.index.measurements('spo2').filter((spo2) => isUsable(spo2) && isInTime(spo2));
  const meets = (inputs: Inputs): boolean => outcomeMet?.(inputs) === true;
  const usual = readings['long-term-oxygen'].value;
  const isMet =
    saturations.some((spo2) => meets({ spo2 })) ||
    oxygenEvidence(view).answers.some(
      (entry) => isInTime(entry) && meets({ 'on-oxygen': entry.answer, 'long-term-oxygen': usual }),
    );
  return isMet || (saturations.length > 0 ? false : undefined);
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
  const view = new View(index, { ...reading, at: deadline }, deadline, calendar);

  const isStillAtRisk =
    deadline > now && index.encounters.some(({ running, setting }) => running && setting !== 'other');
  const deaths = index.patient?.deceased ? [index.patient.died ?? UNDATED] : [];
  const death = either(happenedBy(deaths, deadline), isStillAtRisk ? undefined : false);
  const orDeath = (event: Happened): Happened =>
    either(either(death, event), reading.gaps.length > 0 ? undefined : false);
  const outcomes: Record<DerivedOutcome, Happened> = {
    death,
    'critical-illness': orDeath(happenedBy([...ventilationEvidence(view), ...intensiveCareEvidence(view)], deadline)),
    'hypoxaemia-or-death': orDeath(hypoxaemia(view, reading, deadline)),
  };
  return Object.fromEntries(Object.entries(outcomes).filter(([, happened]) => happened !== undefined));
}
