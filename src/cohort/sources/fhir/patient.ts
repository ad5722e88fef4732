import type { Chart } from '../../../chart/chart.js';
import { FactIndex } from '../../../chart/fact-index.js';
import { readChart } from '../../../chart/read-chart.js';
import { inputsOf, type Situation } from '../../../chart/situation.js';
import type { DerivedOutcome, SourcedPatient } from '../cohort-patient.js';
import type { CohortOptions } from '../options.js';
import { WHOLE_INPUT } from './collection.js';
import { deriveOutcomes, endOfStay } from './outcomes.js';

export function patientFromChart(id: string, chart: Chart, options: CohortOptions): SourcedPatient {
  const { clock, site, followUpDays } = options;
  const situation = readChart(chart, clock, site.rules);
  if (situation.status !== 'eligible')
    return { id, skipped: situation.reason, isUnreadable: situation.status === 'undetermined', chart };
  function readAt(asOf: number, facts = chart.facts): Situation | undefined {
    const then = readChart({ ...chart, facts }, { asOf }, site.rules);
    return then.status === 'eligible' ? then : undefined;
  }
  const patient = { id, inputs: inputsOf(situation), situation, chart, readAt };
  if (clock !== 'presentation' || followUpDays === undefined) return patient;
  function onHidden(outcome: DerivedOutcome, place: string): void {
    if (!options.extraColumns?.some((asked) => asked.toLowerCase() === outcome)) return;
    const message = `a patient's ${outcome} is unknown, not "no": it may be hidden in ${place}`;
    options.onProblem({ place: WHOLE_INPUT, message, lost: false });
  }
  const index = new FactIndex(chart);
  return {
    ...patient,
    ...deriveOutcomes(index, situation, followUpDays, Date.now(), site.rules.calendar, onHidden),
    endOfStay: endOfStay(index, situation),
  };
}
