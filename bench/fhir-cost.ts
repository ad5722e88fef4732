// What the service costs the EHR: round trips when nothing is prefetched, and bytes when everything is.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fillPrefetch } from '../src/demo/prefetch.js';
import { templates } from './hook.js';
import { alternate, milliseconds, type Row } from './measure.js';
import { covidRecords, hookRequest, type PatientRecord, tenDayInpatient, withoutCovid } from './records.js';
import { callHook, serve } from './servers.js';

const LATENCY_MS = 50;

async function roundTrips(name: string, { id, resources }: PatientRecord, cards: number): Promise<Row> {
  // The stand-in's own searching is kept out of the time, so that only the distance and the service count.
  const answers = new Map<string, string>();
  let requests = 0;
  const server = createServer(({ url = '' }, response) => {
    requests++;
    if (!answers.has(url)) answers.set(url, JSON.stringify(fillPrefetch({ page: url.slice(1) }, id, resources).page));
    setTimeout(() => response.end(answers.get(url)), LATENCY_MS);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const fhirServer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  await using service = await serve({ fhirServers: [fhirServer] });
  const call = () => callHook(service.url, hookRequest(id, { fhirServer }), cards);
  await call();
  const queries = requests;
  const read = async () => (await fetch(`${fhirServer}/Patient/${id}`)).json() as Promise<unknown>;
  const { floor, ours, ratio } = await alternate(
    30,
    () => milliseconds(read),
    () => milliseconds(call),
  );
  server.close().closeAllConnections();
  return {
    name,
    ratio,
    detail: `${Math.round(ours)} ms against ${Math.round(floor)} ms for one read; ${queries} queries`,
  };
}

export async function fhirCost(): Promise<Row[]> {
  const [record = tenDayInpatient()] = covidRecords();
  const inpatient = tenDayInpatient();
  const [drawn, whole] = [fillPrefetch(templates, inpatient.id, inpatient.resources), inpatient.resources].map(
    (data) => JSON.stringify(data).length,
  ) as [number, number];
  return [
    await roundTrips('round trips with no prefetch, COVID-19', record, 1),
    await roundTrips('round trips with no prefetch, no COVID-19', withoutCovid(record), 0),
    {
      name: 'prefetch for a ten-day inpatient, as a share of the record',
      ratio: drawn / whole,
      detail: `${Math.round(drawn / 1000)} of ${Math.round(whole / 1000)} kB, in ${Object.keys(templates).length} keys`,
    },
  ];
}
