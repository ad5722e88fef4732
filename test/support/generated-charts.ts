// Charts for the property tests: one set of plain facts, which can be written out in any form.
import fc from 'fast-check';
import type { FhirResource } from 'fhir/r4.js';
import {
  answer,
  type Changes,
  condition,
  covid,
  DAYS,
  encounter,
  observation,
  procedure,
  wellChart,
} from './resources.js';
import { round } from './verdict.js';

/** Mostly the usual value, so that well patients, who have the most to lose, are common. */
const mostly = (usual: number, min: number, max: number, step = 1) =>
  fc.oneof(
    { weight: 5, arbitrary: fc.constant(usual) },
    { weight: 2, arbitrary: fc.noBias(fc.integer({ min, max })).map((value) => value / (1 / step)) },
  );
const sometimes = (arbitrary: fc.Arbitrary<number>) =>
  fc.oneof({ weight: 5, arbitrary }, { weight: 1, arbitrary: fc.constant(null) });
const rarely = fc.integer({ min: 0, max: 7 }).map((roll) => roll === 5);

const vitalSigns = {
  spo2: mostly(97, 75, 100),
  rate: mostly(16, 6, 40),
  systolic: mostly(125, 70, 235),
  pulse: mostly(75, 35, 150),
  temperature: mostly(37, 345, 405, 0.1),
  flow: mostly(0, 0, 15),
  gcs: mostly(15, 3, 15),
};

export const facts = fc.record({
  changes: fc.record({
    ...vitalSigns,
    age: fc.noBias(fc.integer({ min: 18, max: 95 })),
    crp: sometimes(mostly(8, 1, 350)),
    bun: sometimes(mostly(12, 5, 90)),
    creatinine: sometimes(mostly(0.9, 5, 60, 0.1)),
    sodium: sometimes(mostly(139, 112, 162)),
    lymphocytes: sometimes(mostly(1.6, 2, 30, 0.1)),
    platelets: sometimes(mostly(240, 20, 400)),
  }),
  lactate: sometimes(mostly(1, 5, 90, 0.1)),
  heartFailure: rarely,
  dialysis: rarely,
  transplant: rarely,
});

export type Facts = typeof facts extends fc.Arbitrary<infer Value> ? Value : never;

export function resourcesOf({ changes, lactate, heartFailure, dialysis, transplant }: Facts): FhirResource[] {
  return [
    ...wellChart(changes),
    ...(lactate === null ? [] : [observation('2524-7', lactate, 'mmol/L', 2)]),
    ...(heartFailure ? [condition('I50.9', 900 * DAYS)] : []),
    ...(dialysis ? [condition('Z99.2', 900 * DAYS)] : []),
    ...(transplant ? [condition('Z94.1', 900 * DAYS)] : []),
  ];
}

/** The same, with an earlier round of observations and the other things that a stay leaves on a chart. */
export const stays = fc
  .record({ now: facts, earlier: fc.option(fc.record(vitalSigns)), hasOxygenProcedure: rarely, isLate: rarely })
  .map(({ now, earlier, hasOxygenProcedure, isLate }) => ({
    now,
    around: [
      ...(earlier ? round(9, earlier satisfies Changes) : []),
      encounter('IMP', isLate ? 4 * DAYS : 10),
      covid(isLate ? 4 * DAYS : 10),
      answer('94500-6', '260373001', 7),
      ...(hasOxygenProcedure ? [procedure('57485005', 4)] : []),
    ],
  }));
