// The ward board in Chromium, against an EHR on another origin. The yardstick is a budget, so a ratio under 1 meets it.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import cors from 'cors';
import express from 'express';
import type { FhirResource } from 'fhir/r4.js';
import { type Browser, chromium } from 'playwright-core';
import { authorizationServer } from '../src/demo/authorization-server.js';
import { fhirServer } from '../src/demo/fhir/server.js';
import { FhirStore } from '../src/demo/fhir/store.js';
import { hospital, inBeds } from '../src/demo/patients/ward.js';
import { DEFAULT_CLIENT_ID } from '../src/server/pages/app-routes.js';
import { chromiumOptions } from '../test/browser/chromium.js';
import { median, type Row } from './measure.js';
import { type PatientRecord, tenDayInpatient } from './records.js';
import { serve } from './servers.js';

const PATIENTS = 40;
const LATENCY_MS = 50;
const BUDGET_MS = 10_000;
const ROUNDS = 3;

function wardOf(models: readonly PatientRecord[]): FhirResource[] {
  const copies = Array.from({ length: PATIENTS }, (_, n) => {
    const { id, resources } = models[n % models.length] as PatientRecord;
    return JSON.parse(
      JSON.stringify(resources).replace(new RegExp(`(?<="id":"|Patient/)${id}`, 'g'), `p${n}`),
    ) as FhirResource[];
  });
  return inBeds(copies.flat());
}

/** Runs in the page: from the token to the first row and to the last, laid out. */
function timeRows(count: number): void {
  new MutationObserver(() => {
    const rows = document.querySelectorAll('tbody tr:not(.unread)').length;
    for (const name of [rows > 0 && 'first', rows === count && 'all'])
      if (name) requestAnimationFrame(() => setTimeout(() => performance.mark(name)));
  }).observe(document, { childList: true, subtree: true });
}

function sinceToken(): number[] | undefined {
  const token = performance.getEntriesByType('resource').find(({ name }) => name.endsWith('/auth/token'));
  const marks = ['first', 'all'].flatMap((name) => performance.getEntriesByName(name)[0]?.startTime ?? []);
  return token && marks.length === 2 ? marks.map((time) => time - token.startTime - token.duration) : undefined;
}

/** Runs in the page: the same requests, six at a time, with nothing done with the replies. */
async function timeBareRequests(urls: string[]): Promise<number> {
  const started = performance.now();
  const lanes = Array.from({ length: 6 }, async () => {
    for (let url; (url = urls.pop());)
      await (await fetch(url, { headers: { Authorization: 'Bearer any' }, cache: 'no-store' })).arrayBuffer();
  });
  await Promise.all(lanes);
  return performance.now() - started;
}

async function timeWard(browser: Browser, label: string, resources: readonly FhirResource[]): Promise<Row> {
  const ehr = express();
  const server = ehr.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const lists = [{ name: 'Ward', location: 'ward-7' }];
  await using service = await serve({ fhirServers: [`${origin}/fhir`], app: { ward: { lists } } });

  // The stand-in's own searching is kept out of the time. A preflight has as far to go as any other request.
  const answers = new Map<string, string>();
  let requests: string[] = [];
  ehr.use((_request, _response, next) => void setTimeout(next, LATENCY_MS), cors());
  ehr.use(
    authorizationServer(origin, { clientId: DEFAULT_CLIENT_ID, redirectUris: [`${service.url}/app/ward`] }).router,
  );
  ehr.use(({ url }, response, next) => {
    requests.push(origin + url);
    if (answers.has(url)) return void response.end(answers.get(url));
    response.json = (body) => response.end(answers.set(url, JSON.stringify(body)).get(url));
    next();
  });
  ehr.use('/fhir', fhirServer(new FhirStore(resources)));

  const runs: number[][] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    requests = [];
    const page = await browser.newPage();
    await page.addInitScript(timeRows, PATIENTS);
    await page.goto(`${service.url}/app/ward`, { waitUntil: 'commit' });
    const times = await page.waitForFunction(sinceToken, undefined, { polling: 500, timeout: 300_000 });
    runs.push([...((await times.jsonValue()) ?? []), requests.length, await page.evaluate(timeBareRequests, requests)]);
    await page.close();
  }
  server.close().closeAllConnections();
  const [first = NaN, all = NaN, count = NaN, bare = NaN] = [0, 1, 2, 3].map((at) =>
    median(runs.slice(1).map((run) => run[at] ?? NaN)),
  );
  return {
    name: `ward board, ${PATIENTS} patients with COVID-19 ${LATENCY_MS} ms away (${label})`,
    ratio: all / BUDGET_MS,
    detail: `first row ${first.toFixed(0)} ms, all ${all.toFixed(0)} ms, against ${BUDGET_MS} ms; its ${count} requests alone take ${bare.toFixed(0)} ms`,
  };
}

export async function wardBoard(): Promise<Row[]> {
  const browser = await chromium.launch(chromiumOptions());
  const { patients } = hospital(Date.now());
  const varied = patients.filter(({ id }) => ['severe', 'weaning', 'overdue', 'frail', 'long-stay'].includes(id));
  try {
    return [
      await timeWard(browser, 'the demo’s', wardOf(varied)),
      await timeWard(browser, 'ten days, hourly', wardOf([tenDayInpatient()])),
    ];
  } finally {
    await browser.close();
  }
}
