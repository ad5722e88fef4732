import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { FhirResource } from 'fhir/r4.js';
import { expect, it } from 'vitest';
import type { CheckReport } from '../../src/cohort/check/survey.js';
import { runCli, scratchFolder } from '../support/cli.js';
import { answer, condition, covid, encounter, observation, patient } from '../support/resources.js';
import { ndjson, renamed } from './read.js';

const LOCAL = 'https://ehr.example.org';
const cohort = (size: number, record: (number: number) => FhirResource[]): string =>
  ndjson(Array.from({ length: size }, (_, number) => renamed([patient(), ...record(number)], `n${number}`)).flat());

async function check(cwd: string, ...args: string[]): Promise<CheckReport> {
  const { code, stdout, stderr } = await runCli(['check', '--format', 'json', ...args], { cwd });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout) as CheckReport;
}
const input = (report: CheckReport, id: string) => report.inputs.find((one) => one.id === id);

it('counts each input as found, stale, unusable or missing', async () => {
  const crps = [
    observation('1988-5', 5, 'mg/L'),
    observation('1988-5', 5, 'mg/L', 200),
    observation('1988-5', 5, 'stone'),
  ];
  const cwd = scratchFolder({ 'a.ndjson': cohort(5, (n) => (n < 4 ? [covid(), ...crps.slice(n, n + 1)] : [])) });
  const report = await check(cwd, 'a.ndjson');
  expect(report.patients).toMatchObject({ total: 5, eligible: 4, counted: 4, areStandIns: false });
  expect(input(report, 'crp')).toEqual({ id: 'crp', found: 1, assumed: 0, stale: 1, unusable: 1, missing: 1 });
  expect(report.scores.find(({ id }) => id === 'caps-d')).toMatchObject({ complete: 0, missing: { crp: 3, urea: 4 } });
  expect((await runCli(['check', 'a.ndjson'], { cwd })).stdout).toMatch(/crp +25% +- +25% +25% +25%/);
});

it('takes a site from unmapped to mapped, with a file that loads as it is', async () => {
  const crp = { code: { coding: [{ system: `${LOCAL}/lab`, code: 'X1', display: 'C-reactive protein, serum' }] } };
  const record = [
    encounter('EMER', 3),
    answer('94500-6', `${LOCAL}/answers|POS`),
    observation('x|x', 80, 'mg/L', 1, crp),
    observation('731-0', 1.1, 'zillion'),
    condition(`${LOCAL}/icd10|I509`, 9000),
    condition(`${LOCAL}/icd9|E119`, 9000),
  ];
  const cwd = scratchFolder({ 'a.ndjson': cohort(3, () => record), 'site.json': { mappings: ['m.json'] } });
  const before = await check(cwd, 'a.ndjson', '--write-mappings', 'm.json');
  expect(before.patients).toMatchObject({ eligible: 0, counted: 3, areStandIns: true });
  expect(before.unmappedCodes).toContainEqual(
    expect.objectContaining({ code: 'X1', count: 3, unit: 'mg/L', mayBe: 'crp' }),
  );
  expect(before.unknownUnits).toMatchObject([{ concept: 'lymphocytes', unit: 'zillion', count: 3 }]);
  expect(before.unknownSystems.filter(({ looksLike }) => looksLike)).toMatchObject([{ system: `${LOCAL}/icd10` }]);
  expect(await check(cwd, 'a.ndjson', '--config', 'site.json')).toEqual(before);

  const path = join(cwd, 'm.json');
  const filled = readFileSync(path, 'utf8')
    .replace('/icd10": ""', '/icd10": "http://hl7.org/fhir/sid/icd-10-cm"')
    .replace('"zillion": ""', '"zillion": "10*9/L"')
    .replace(/("X1",[^}]*"concept": )""/, '$1"crp"')
    .replace(/("POS",[^}]*"concept": )""/, '$1"positive"');
  writeFileSync(path, filled);
  const after = await check(cwd, 'a.ndjson', '--config', 'site.json');
  expect(after.patients.eligible).toBe(3);
  for (const id of ['crp', 'lymphocytes', 'cardiovascular-disease']) {
    expect([input(before, id)?.found, input(after, id)?.found]).toEqual([0, 3]);
  }

  expect((await runCli(['check', 'a.ndjson', '--write-mappings', 'm.json'], { cwd })).code).toBe(1);
  expect(readFileSync(path, 'utf8')).toBe(filled);
});

it('flags the units that the values belie, and no others', async () => {
  const rows = Array.from({ length: 40 }, (_, n) => [1 + n / 2, 0.3 + n / 10, 60 + 3 * n, n < 4 ? 99 : 37].join());
  const cwd = scratchFolder({
    'a.csv': ['crp [mg/L],d-dimer [ng/mL],creatinine [umol/L],temperature', ...rows].join('\n'),
  });
  const { suspectUnits } = await check(cwd, 'a.csv');
  expect(Object.fromEntries(suspectUnits.map(({ concept, fits }) => [concept, fits]))).toEqual({
    crp: 'mg/dL',
    'd-dimer': 'mg/L',
    temperature: '°F',
  });
});
