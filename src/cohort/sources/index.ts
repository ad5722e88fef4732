import type { SourcedPatient } from './cohort-patient.js';
import { listFiles } from './files.js';
import type { CohortOptions } from './options.js';

export type { CohortOptions, InputProblem } from './options.js';

/** The patients in these files and folders. It throws when the input as a whole will not do, and reports the rest. */
export async function* readCohort(paths: readonly string[], options: CohortOptions): AsyncGenerator<SourcedPatient> {
  const files = listFiles(paths);
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  const onBytes = (count: number): void => options.onProgress?.('Reading', (done += count) / total);

  const [{ readCsv }, { readColumnsFiles }] = await Promise.all([
    import('./csv/read-csv.js'),
    import('./csv/columns-file.js'),
  ]);
  const columns = readColumnsFiles(options.columns ?? []);
  for (const file of files) {
    if (file.format !== 'csv') throw new Error(`${file.path} is not a CSV file.`);
    yield* readCsv(file, columns, options, onBytes);
  }
}
