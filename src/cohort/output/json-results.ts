import type { Panel } from '../../cards/assessment.js';
import { isMeasurement, type Reading } from '../../chart/reading.js';
import { contributions, evaluate } from '../../scores/evaluate.js';
import { type InputId, INPUTS } from '../../scores/inputs.js';
import type { ChartedPatient } from '../sources/cohort-patient.js';
import type { ResultFormat } from './format.js';

const isoTime = (time: number | undefined): string | undefined =>
  time === undefined || Number.isNaN(time) ? undefined : new Date(time).toISOString();

function explainedInput(id: InputId, { basis, value, evidence, stale, unusable, doubt }: Reading): object {
  return {
    basis,
    low: value?.low,
    high: value?.high,
    unit: INPUTS[id].unit,
    evidence: evidence.map((item) => ({
      source: item.source,
      time: isoTime(item.start),
      written: isMeasurement(item) ? item.written : undefined,
    })),
    stale: stale && { source: stale.source, time: isoTime(stale.start) },
    unusable: unusable && { source: unusable.source, problem: unusable.problem },
    doubt,
  };
}

function explanation({ inputs, situation }: ChartedPatient, panel: Panel): object {
  const applicable = panel.scores.filter((score) => score.notApplicable?.(inputs) === undefined);
  return {
    asOf: isoTime(situation.at),
    inputs: Object.fromEntries(panel.inputs.map((id) => [id, explainedInput(id, situation.readings[id])])),
    contributions: Object.fromEntries(
      applicable.map((score) => [
        score.id,
        contributions(score, inputs).map(({ term, low, high }) => ({ term: term.label, low, high })),
      ]),
    ),
  };
}

/** One line a patient, with the same score objects as the card's extension. */
export function jsonResults(panel: Panel, explains: boolean): ResultFormat {
  function lineOf(patient: ChartedPatient): object {
    const { gaps = [] } = patient.situation;
    const line = {
      patient: patient.id,
      scores: panel.scores.map((score) => evaluate(score, patient.inputs).result),
      unread: gaps.length > 0 ? gaps.map(({ label }) => label) : undefined,
    };
    return explains ? { ...line, ...explanation(patient, panel) } : line;
  }
  return {
    add: (patient) =>
      `${JSON.stringify('skipped' in patient ? { patient: patient.id, skipped: patient.skipped } : lineOf(patient))}\n`,
  };
}
