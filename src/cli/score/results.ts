import type { ResultFormat } from '../../cohort/output/format.js';
import type { SourcedPatient } from '../../cohort/sources/cohort-patient.js';
import { serviceOf, type Site } from '../../site/site.js';
import type { CohortFlags } from '../cohort-input.js';

export interface ResultFlags extends CohortFlags {
  readonly format: 'table' | 'json' | 'csv';
  readonly explain?: boolean;
  readonly service?: string;
}

export interface Result {
  readonly id: string;
  readonly isScored: boolean;
  readonly row: unknown;
}

export async function formatOf(
  { format, explain = false, service: id }: ResultFlags,
  site: Site,
): Promise<ResultFormat> {
  const service = serviceOf(site, id, '--service');
  if (format === 'json') return (await import('../../cohort/output/json-results.js')).jsonResults(service, explain);
  if (format === 'csv') return (await import('../../cohort/output/csv-results.js')).csvResults(service);
  if (explain) return (await import('../../cohort/output/explained-results.js')).explainedResults(service);
  return (await import('../../cohort/output/table-results.js')).tableResults(service);
}

export const resultOf = (patient: SourcedPatient, format: ResultFormat): Result => ({
  id: patient.id,
  isScored: !('skipped' in patient),
  row: format.rowOf(patient),
});
