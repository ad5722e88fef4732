import { isUndated, type Span } from '../../common/calendar.js';
import type { Chart } from '../../chart/chart.js';
import { type Fact, isHospital } from '../../chart/facts.js';
import { readChart } from '../../chart/read-chart.js';
import type { Situation } from '../../chart/situation.js';
import type { ChartRules } from '../../chart/rules.js';
import { latest } from '../../chart/timeline.js';
import { covidFrom } from '../sources/tables/row-facts.js';

const hospitalVisit = (fact: Fact): Span[] =>
  fact.kind === 'encounter' && isHospital(fact.setting) && !fact.intensive && fact.began ? [fact.began] : [];

const measured = (fact: Fact): Span[] => (fact.kind === 'measurement' && !isUndated(fact) ? [fact] : []);

/** The chart as if COVID-19 had been diagnosed at the last hospital visit, or else at the last measurement. */
export function readAsIfCovid(chart: Chart, rules: ChartRules): Situation | undefined {
  const onset = latest(chart.facts.flatMap(hospitalVisit))[0] ?? latest(chart.facts.flatMap(measured))[0];
  if (!onset) return undefined;
  const reading = readChart({ ...chart, facts: [...chart.facts, covidFrom(onset)] }, 'presentation', rules);
  return reading.status === 'eligible' ? reading : undefined;
}
