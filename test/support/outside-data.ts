import { join } from 'node:path';

/** A path in the folder of cohorts and FHIR examples that others wrote. test/data/README.md says what it holds. */
export function dataPath(...parts: string[]): string {
  const folder = process.env.PROGNOSIS_DATA;
  if (!folder) throw new Error('Set PROGNOSIS_DATA to the folder that holds cohorts/ and fhir/.');
  return join(folder, ...parts);
}
