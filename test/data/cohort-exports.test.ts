import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Bundle } from 'fhir/r4.js';
import { expect, it } from 'vitest';
import type { CheckReport } from '../../src/cohort/check/survey.js';
import { jsonLines, ndjson } from '../cohort/read.js';
import { runCli, scratchFolder } from '../support/cli.js';
import { dataPath } from '../support/outside-data.js';

const check = async (...args: string[]) =>
  JSON.parse((await runCli(['check', '--format', 'json', ...args])).stdout) as CheckReport;

it('scores Synthea’s 22 adult inpatients at presentation, alike from Bundles and from Bulk Data', async () => {
  const folder = dataPath('fhir', 'synthea-blaze');
  const paths = readdirSync(folder).flatMap((name) => (name.startsWith('inpatient-') ? join(folder, name) : []));
  const score = async (...from: string[]) => {
    const { code, stdout } = await runCli(['score', ...from, '--as-of', 'presentation', '--format', 'json']);
    expect(code).toBe(0);
    return jsonLines(stdout).sort((a, b) => String(a.patient).localeCompare(String(b.patient)));
  };
  const lines = await score(...paths);
  expect(lines.filter(({ scores }) => scores)).toHaveLength(22);
  expect(lines.flatMap(({ skipped }) => skipped ?? [])).toEqual(['under 18', 'under 18']);

  const entries = paths.flatMap((path) => (JSON.parse(readFileSync(path, 'utf8')) as Bundle).entry ?? []);
  expect(
    await score(scratchFolder({ 'all.ndjson': ndjson(entries.map(({ resource }) => resource).reverse()) })),
  ).toEqual(lines);
});

it('takes MIMIC’s ICD-10 system from unmapped to mapped, and leaves its ICD-9 alone', async () => {
  const mimic = dataPath('fhir', 'mimic-iv-demo-fhir');
  const system = 'http://mimic.mit.edu/fhir/mimic/CodeSystem/mimic-diagnosis-icd10';
  const standard = 'http://hl7.org/fhir/sid/icd-10-cm';
  const withHeartDisease = ({ inputs }: CheckReport) => inputs.find(({ id }) => id === 'cardiovascular-disease')?.found;

  const before = await check(mimic);
  expect(before.patients).toMatchObject({ total: 100, eligible: 0, areStandIns: true });
  expect(before.unknownSystems.filter(({ looksLike }) => looksLike)).toMatchObject([
    { system, entries: 2609, looksLike: { system: standard } },
  ]);
  expect(before.suspectUnits).toMatchObject([{ concept: 'temperature', unit: '°F', implausible: 37, fits: '°C' }]);
  expect(withHeartDisease(before)).toBe(0);

  const config = join(
    scratchFolder({ 'site.json': { mappings: [{ systemAliases: { [system]: standard } }] } }),
    'site.json',
  );
  const after = await check(mimic, '--config', config);
  expect(after.unknownSystems.map((unknown) => unknown.system)).not.toContain(system);
  expect(withHeartDisease(after)).toBeGreaterThan(20);
});

it.each(['montefiore', 'stony-brook', 'barcelona'])('finds no fault with the units inferred for %s', async (name) => {
  const report = await check(dataPath('cohorts', `${name}.csv`), '--columns', `docs/examples/${name}.columns.json`);
  expect(report.patients.eligible).toBe(report.patients.total);
  expect(report.suspectUnits).toEqual([]);
});
