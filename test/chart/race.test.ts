import { expect, test } from 'vitest';
import type { Fact } from '../../src/chart/facts.js';
import { readPatient } from '../../src/chart/resources/patient.js';
import { chartBehind } from '../../src/server/hooks/audit-trail.js';
import { defaultSite } from '../support/chart.js';
import { patient, wellChart } from '../support/resources.js';
import { judge } from '../support/verdict.js';

const usCore = (name: string, text: string, ...displays: string[]) => ({
  url: `http://hl7.org/fhir/us/core/StructureDefinition/us-core-${name}`,
  extension: [
    ...displays.map((display) => ({ url: 'ombCategory', valueCoding: { display } })),
    { url: 'text', valueString: text },
  ],
});
const ukCore = (coding: object) => ({
  url: 'https://fhir.hl7.org.uk/StructureDefinition/Extension-UKCore-EthnicCategory',
  valueCodeableConcept: { coding: [coding] },
});

test.each([
  [[usCore('race', 'Chinese', 'Asian'), usCore('ethnicity', 'Unknown')], 'Asian', 'Unknown'],
  [[usCore('race', 'Mixed', 'White', 'Asian')], 'Asian and White', undefined],
  [[ukCore({ code: 'N', display: 'Black or Black British - African' })], undefined, 'Black or Black British - African'],
  [[ukCore({ code: 'N' })], undefined, 'N'],
  [[null, { ...usCore('race', ''), extension: 7 }], undefined, undefined],
])('race and ethnicity are read as the record names them: %#', (extension, race, ethnicity) => {
  const facts: Fact[] = [];
  readPatient({ extension }, facts, defaultSite.rules);
  expect(facts).toMatchObject([{ race, ethnicity }]);
});

test('neither reaches a card or the audit trail', () => {
  const extension = [usCore('race', 'Asian', 'Asian'), usCore('ethnicity', 'Latino', 'Latino')];
  const { card, snapshot, assessment } = judge([patient(45, { extension }), ...wellChart().slice(1)]);
  expect(JSON.stringify([card, snapshot, chartBehind(assessment)])).not.toMatch(/Asian|Latino/);
});
