import { expect, test } from 'vitest';
import { readChart } from '../../src/chart/read-chart.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import { SyntheticRecord } from '../../src/demo/patients/record.js';
import { connect } from '../../src/fhir/client.js';
import { gatherChart } from '../../src/fhir/gather.js';
import { loadSite } from '../../src/site/load.js';
import { assess } from '../../src/verdict/assessment.js';
import { useFhirServer } from '../support/fhir-server.js';

const fhir = useFhirServer();
const { main, rules } = await loadSite({});
const now = Date.now();
const patients = examplePatients(now);

async function read(patientId: string, prefersTemplates: boolean) {
  fhir.hold(patients.flatMap(({ resources }) => resources));
  fhir.requests = [];
  const server = { ...connect({ base: fhir.base, deadlineMs: 60_000 }), prefersTemplates };
  const outcome = readChart(
    await gatherChart({ patientId, queries: main.queries, clock: now, server }, rules),
    now,
    rules,
  );
  return outcome.status === 'eligible' ? assess(outcome, main).verdict : outcome;
}

test.each(patients.map(({ id }) => id))('the templates give "%s" the same verdict in half the requests', async (id) => {
  const expected = await read(id, false);
  expect(await read(id, true)).toEqual(expected);
  // Four settle eligibility. Then come procedures, orders, three flowsheets, and recent and older results.
  expect(fhir.requests).toHaveLength(id === 'no-covid' ? 4 : 11);
});

test('a server that refuses a code without its system is asked in full', async () => {
  fhir.intercept = ({ query: { code } }, response, next) => {
    if (typeof code === 'string' && !code.startsWith('http')) response.sendStatus(400);
    else next();
  };
  expect(await read('well', true)).toMatchObject({ outlook: { tier: 'low' } });
});

test('results that overflow one page are asked for key by key, so that none is crowded out', async () => {
  const record = new SyntheticRecord('busy', now, { name: 'Busy', age: 50, gender: 'male' }).condition('covid-19', 40);
  record.labs(30, { potassium: 7.1 });
  for (let count = 1; count <= 210; count++) record.labs(count / 10, { crp: 20 });
  fhir.hold(record.resources);
  const expected = await read('busy', false);
  expect(expected).toMatchObject({ reasons: ['dangerous-result'] });
  expect(await read('busy', true)).toEqual(expected);
});
