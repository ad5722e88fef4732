import { join } from 'node:path';
import type { FhirResource } from 'fhir/r4.js';
import type { ChartedPatient, SourcedPatient } from '../../src/cohort/sources/cohort-patient.js';
import { type CohortOptions, type InputProblem, readCohort } from '../../src/cohort/sources/index.js';
import { loadSite } from '../../src/site/load.js';
import { scratchFolder } from '../support/cli.js';
import { NOW } from '../support/resources.js';

export const site = await loadSite();

export const ndjson = (resources: readonly unknown[]): string =>
  resources.map((one) => `${JSON.stringify(one)}\n`).join('');

/** The same resources, about another patient. */
export const renamed = (resources: readonly FhirResource[], id: string): FhirResource[] =>
  JSON.parse(JSON.stringify(resources).replaceAll('"p1"', `"${id}"`).replaceAll('/p1"', `/${id}"`)) as FhirResource[];

export interface Read {
  readonly patients: SourcedPatient[];
  /** With places relative to the folder. */
  readonly problems: InputProblem[];
  /** It must have been scored. */
  readonly patient: (id?: string) => ChartedPatient;
}

/** Reads a folder that holds these files. */
export const read = (files: Record<string, unknown>, options: Partial<CohortOptions> = {}): Promise<Read> =>
  readPaths(scratchFolder(files), ['.'], options);

/** Reads these paths within a folder. */
export async function readPaths(
  folder: string,
  names: readonly string[],
  options: Partial<CohortOptions> = {},
): Promise<Read> {
  const paths = names.map((name) => join(folder, name));
  const problems: InputProblem[] = [];
  const onProblem = (problem: InputProblem): void => {
    problems.push({ ...problem, place: problem.place.replace(`${folder}/`, '') });
  };
  const patients: SourcedPatient[] = [];
  for await (const patient of readCohort(paths, { site, clock: NOW, onProblem, ...options })) patients.push(patient);
  function patient(id = 'p1'): ChartedPatient {
    const found = patients.find((one) => one.id === id);
    if (!found || 'skipped' in found) throw new Error(`${id} was not scored: ${found?.skipped ?? 'absent'}`);
    return found;
  }
  return { patients, problems, patient };
}

export const withColumns = (...files: object[]) => ({
  columns: files.map((file) => join(scratchFolder({ 'columns.json': file }), 'columns.json')),
});

export const jsonLines = (text: string): Record<string, unknown>[] =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as Record<string, unknown>);
