import { readdirSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import type { Fact } from '../../src/chart/facts.js';
import { fieldsOf } from '../../src/common/json.js';
import { extractFacts } from '../../src/chart/resources/index.js';
import { GroupedStore } from '../../src/cohort/sources/fhir/grouped-store.js';
import { restored, shortened } from '../../src/cohort/sources/fhir/terse-copy.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import { scratchFolder } from '../support/cli.js';
import * as make from '../support/resources.js';
import { site } from './read.js';

const facts: Fact[] = [];
for (const resource of [
  ...examplePatients(make.NOW).flatMap(({ resources }) => resources),
  make.patient(50, { birthDate: '1950', gender: 'unknown', deceasedDateTime: '2024-06' }),
  make.observation('1988-5', 5, `é${'x'.repeat(99)}`, 1, { effectiveDateTime: undefined }),
  make.finding('1988-5', 1, { valueRange: { low: make.quantity(1, 'mg/L'), high: make.quantity(2, 'mg/L') } }),
  make.finding('48065-7', 1, { valueString: '<0.5 mg/L', referenceRange: [{ text: '0.1-0.4' }] }),
  make.observation('1988-5', 5, 'mg/L', 1, { status: 'corrected' }),
  make.observation('1988-5', 5, 'mg/L', 1, { effectiveDateTime: '2024-06-15' }),
  make.observation('1988-5', 5, 'mg/L', 1, { referenceRange: [{ high: make.quantity(8, 'mg/L') }] }),
  make.observation('1988-5', 5, 'mg/L', 1, { status: 'unknown' }),
  make.observation('11556-8', 60, 'mm[Hg]', 1, { specimen: { reference: 'Specimen/s1' } }),
  make.observation('2823-3', 5.9, 'mmol/L', 1, {
    interpretation: [make.coded('http://terminology.hl7.org/CodeSystem/v3-ObservationInterpretation|HH')],
  }),
  make.finding('59408-5', 1, { valueQuantity: make.quantity(100, '%', '>=') }),
  make.covid(9, { abatementDateTime: '2024-06-15', recordedDate: '2024', encounter: { reference: 'Encounter/é' } }),
  make.procedure('40617009', 9, 2),
  make.encounter('IMP', 9, 2),
  make.order('1988-5'),
])
  extractFacts(fieldsOf(resource), facts, site.rules);

function useTemporaryFolder(folder: string): void {
  for (const name of ['TMPDIR', 'TEMP']) vi.stubEnv(name, folder);
  onTestFinished(() => void vi.unstubAllEnvs());
}

it.each([
  ['as objects', { items: Infinity, bytes: 0 }],
  ['packed', { items: 0, bytes: Infinity }],
  ['partly on disk', { items: 500, bytes: 100_000 }],
])('gives back every kind of fact to its patient, %s, and leaves no file to be seen', (_, room) => {
  const folder = scratchFolder();
  useTemporaryFolder(folder);
  // Numbers 256 to 511 are a whole shelf with nothing on it.
  const owns = (patient: number, index: number): boolean => patient >> 8 !== 1 && (patient + index) % 7 === 0;
  const patients = Array.from({ length: 600 }, (_, patient) => patient);
  const store = new GroupedStore<Fact>(room);
  facts.forEach((fact, index) => {
    for (const patient of patients) if (owns(patient, index)) store.add(patient, fact);
  });
  expect(readdirSync(folder)).toEqual([]);
  expect([...store.drain(600)]).toEqual(patients.map((patient) => facts.filter((_, index) => owns(patient, index))));
  store.close();
});

it('spills shapes that it has never seen, however many or large, with every value as it was', () => {
  const values = [NaN, -Infinity, 0.1, 2 ** 53, undefined, null, 'é😷', new Set(['a']), { deep: [{ list: [] }] }];
  const items = [
    { values, absent: undefined },
    { long: 'x'.repeat(100_000) },
    ...Array.from({ length: 3000 }, (_, number) => ({ [`field${number}`]: number })),
  ];
  const store = new GroupedStore<object>({ items: 0, bytes: 0 });
  for (const item of items) store.add(1, item);
  expect([...store.drain(2)]).toStrictEqual([[], items]);
  store.close();
});

it('says so when it cannot spill', () => {
  useTemporaryFolder(`${scratchFolder()}/absent`);
  const store = new GroupedStore<string>({ items: 0, bytes: 0 });
  store.add(0, 'x'.repeat(30_000));
  expect(() => store.add(0, 'x'.repeat(30_000))).toThrow('Set TMPDIR');
});

it('shortens an ordinary measurement, and loses nothing of any fact', () => {
  const copies = facts.map((fact) => ({
    name: 'source' in fact ? fact.source : undefined,
    facts: [fact],
    version: 2,
    updated: '2024-06-15',
    folder: 1,
  }));
  const stored = copies.map((copy) => shortened(copy, site.rules));
  expect(stored.map((copy) => restored(copy, site.rules))).toEqual(copies);
  expect(stored.filter(Array.isArray).length).toBeGreaterThan(copies.length / 2);
});
