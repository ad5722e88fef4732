import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express from 'express';
import type { Bundle, Observation } from 'fhir/r4.js';
import { afterAll, expect, test } from 'vitest';
import { FhirStore } from '../../src/demo/fhir/store.js';
import { fhirServer } from '../../src/demo/fhir/server.js';

const observation = (id: string, patient: string, code: string, day: number): Observation => ({
  resourceType: 'Observation',
  id,
  status: id === 'c' ? 'preliminary' : 'final',
  code: { coding: [{ system: 'http://loinc.org', code }] },
  subject: { reference: `Patient/${patient}` },
  effectiveDateTime: `2024-01-0${day}T10:00:00Z`,
});

const store = new FhirStore([
  { resourceType: 'Patient', id: 'p1' },
  observation('a', 'p1', '9279-1', 2),
  observation('b', 'p1', '1988-5', 1),
  observation('c', 'p1', '9279-1', 3),
  observation('d', 'p2', '9279-1', 4),
]);
const server = express()
  .use('/fhir', fhirServer(store, { maxPageSize: 2 }))
  .listen(0, '127.0.0.1');
await once(server, 'listening');
const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}/fhir`;
afterAll(() => void server.close());

async function idsOnEachPage(url: string | undefined): Promise<string[]> {
  if (!url) return [];
  const { entry = [], link } = (await (await fetch(url)).json()) as Bundle;
  const next = link?.find(({ relation }) => relation === 'next');
  return [entry.map(({ resource }) => resource?.id).join(''), ...(await idsOnEachPage(next?.url))];
}

test.each([
  ['patient=p1&_sort=-date', ['ca', 'b']],
  ['patient=Patient/p1&_sort=date&_count=1', ['b', 'a', 'c']],
  ['patient=p1&code=http://loinc.org%7C1988-5,0000-0', ['b']],
  ['patient=p1&code=http://example.org%7C1988-5', ['']],
  ['patient=p1&status=final,amended', ['ab']],
  ['date=ge2024-01-02T10:00:00Z&date=lt2024-01-04', ['ac']],
])('searches Observation?%s', async (query, pages) => {
  expect(await idsOnEachPage(`${base}/Observation?${query}`)).toEqual(pages);
});

test.each([
  ['Patient/p1', 200],
  ['Patient/p9', 404],
  ['Observation?performer=x', 400],
  ['Observation?date=yesterday', 400],
  ['Observation?_count=-1', 400],
])('answers %s with %i', async (path, status) => {
  expect((await fetch(`${base}/${path}`)).status).toBe(status);
});

test('creates a resource under a new id, and refuses a body of another kind', async () => {
  const post = (body: string) =>
    fetch(`${base}/Patient`, { method: 'POST', headers: { 'Content-Type': 'application/fhir+json' }, body });
  const created = await post('{"resourceType":"Patient","id":"p1","gender":"male"}');
  expect(await (await fetch(created.headers.get('Location') ?? '')).json()).toMatchObject({ gender: 'male' });
  expect(store.read('Patient', 'p1')).toEqual({ resourceType: 'Patient', id: 'p1' });
  expect((await post('{"resourceType":"Group"}')).status).toBe(400);
  expect((await post('{')).status).toBe(400);
});

test('a conditional create stores once, and what it stored is found by its identifier', async () => {
  const identifier = [{ system: 'urn:example', value: 'once' }];
  const post = () =>
    fetch(`${base}/Observation`, {
      method: 'POST',
      headers: { 'Content-Type': 'application/fhir+json', 'If-None-Exist': 'identifier=urn:example|once' },
      body: JSON.stringify({ ...observation('', 'p3', '9279-1', 5), identifier }),
    });
  const [first, second] = [await post(), await post()];
  expect([first.status, second.status]).toEqual([201, 200]);
  const { id } = (await second.json()) as Observation;
  for (const token of ['once', 'urn:example%7Conce', 'urn:example%7C'])
    expect(await idsOnEachPage(`${base}/Observation?identifier=${token}`)).toEqual([id]);
  expect(await idsOnEachPage(`${base}/Observation?identifier=urn:other%7Conce`)).toEqual(['']);
});
