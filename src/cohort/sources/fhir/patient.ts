import type { Chart } from '../../../chart/chart.js';
import { readChart } from '../../../chart/read-chart.js';
import { inputsOf } from '../../../chart/situation.js';
import type { SourcedPatient } from '../cohort-patient.js';
import type { CohortOptions } from '../options.js';
import { deriveOutcomes } from './outcomes.js';

export function patientFromChart(id: string, chart: Chart, options: CohortOptions): SourcedPatient {
  const { clock, site, followUpDays } = options;
  const situation = readChart(chart, clock, site.rules);
  if (situation.status !== 'eligible') return { id, skipped: situation.reason, chart };
  const outcomes =
    clock === 'presentation' && followUpDays !== undefined
      ? deriveOutcomes(chart, situation, followUpDays, Date.now(), site.rules.calendar)
      : undefined;
  return { id, inputs: inputsOf(situation), situation, outcomes };
}
