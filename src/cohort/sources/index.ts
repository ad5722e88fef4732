import type { SourcedPatient } from './cohort-patient.js';
import { readFhir } from './fhir/read-fhir.js';
import { type InputFile, listFiles } from './files.js';
import type { CohortOptions } from './options.js';

export type { CohortOptions, InputProblem } from './options.js';

const isTable = ({ format }: InputFile): boolean => format === 'csv' || format === 'xlsx';

/** The tables among these paths: those that are named, and those in folders that hold no export. */
export function tablesIn(paths: readonly string[]): InputFile[] {
  const { files } = listFiles(paths);
  const hasExport = files.some(({ format }) => format === 'ndjson');
  return files.filter((file) => isTable(file) && (file.isNamed || !hasExport));
}

/** The patients in these files and folders. It throws when the input as a whole will not do, and reports the rest. */
export async function* readCohort(paths: readonly string[], options: CohortOptions): AsyncGenerator<SourcedPatient> {
  const { files, passedOver } = listFiles(paths);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  const onBytes = (count: number): void => options.onProgress?.('Reading', (done += count) / total);

  let count = 0;
  for await (const patient of readFhir(
    { files: files.filter((file) => !isTable(file)), passedOver },
    options,
    onBytes,
  )) {
    count++;
    yield patient;
  }

  // Beside FHIR records, a table is an index of them or an earlier result.
  const tables = files.filter((file) => isTable(file) && (file.isNamed || count === 0));
  for (const { path } of files.filter((file) => isTable(file) && !tables.includes(file))) {
    options.onProblem({ place: path, message: 'passed over: name it to read it beside FHIR files', lost: false });
  }
  if (tables.length > 0) {
    const { readTables } = await import('./tables/read-tables.js');
    for await (const patient of readTables(tables, options, onBytes)) {
      count++;
      yield patient;
    }
  }
  if (count === 0) throw new Error(`No patient was found in ${paths.length > 3 ? 'these files' : paths.join(', ')}.`);
}
