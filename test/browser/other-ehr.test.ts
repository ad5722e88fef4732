// The app as `serve` has it, with an EHR on one origin and its sign-in server on another.
import cors from 'cors';
import { expect, onTestFinished, test } from 'vitest';
import { authorizationServer } from '../../src/demo/authorization-server.js';
import { FhirStore } from '../../src/demo/fhir/store.js';
import { fhirServer } from '../../src/demo/fhir/server.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import { startService } from '../../src/server/service.js';
import type { Config } from '../../src/site/config.js';
import { expectText, figure, inputRow, saveToChart, type, useDemo, useServer } from './harness.js';

const { newPage } = await useDemo();
const [ehr, signIn] = [await useServer(), await useServer()];
const [ehrOrigin, signInOrigin] = [`http://localhost:${ehr.port}`, `http://127.0.0.1:${signIn.port}`];
const store = new FhirStore(examplePatients(Date.now()).flatMap(({ resources }) => resources));
let authorization = authorizationServer('', { clientId: '', redirectUris: [] });

signIn.app.use(cors(), (request, response, next) => authorization.router(request, response, next));
// As HAPI's own example has it, without If-None-Exist.
ehr.app.use(cors({ allowedHeaders: ['Accept', 'Authorization', 'Cache-Control', 'Content-Type', 'Pragma'] }));
ehr.app.get('/fhir/.well-known/smart-configuration', (_request, response) => {
  response.json({
    authorization_endpoint: `${signInOrigin}/auth/authorize`,
    token_endpoint: `${signInOrigin}/auth/token`,
    capabilities: ['launch-ehr', 'permission-v1'],
  });
});
ehr.app.use('/fhir', fhirServer(store, { maxPageSize: 3, refuse: (...request) => authorization.refuse(...request) }));

async function launch(patientId: string, config: Config) {
  const service = await startService({
    config: { database: ':memory:', fhirServers: [`${ehrOrigin}/fhir/`], ...config },
  });
  onTestFinished(service.close);
  authorization = authorizationServer(ehrOrigin, {
    clientId: 'registered',
    redirectUris: [`${service.url}/app/callback`],
  });
  const page = await newPage();
  const requests: string[] = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(`${service.url}/app/launch?iss=${ehrOrigin}/fhir&launch=${authorization.createLaunch(patientId)}`, {
    waitUntil: 'commit',
  });
  await page.locator('.headline, .lone.panel').waitFor();
  return { page, requests };
}

const app = { clientId: 'registered', authorizationServers: [signInOrigin] };

test('it asks a SMART 1 server for v1 scopes, follows its pages, and saves although CORS forbids a conditional create', async () => {
  const { page, requests } = await launch('severe', { app });
  const scope = new URL(requests.find((url) => url.includes('/authorize')) ?? '').searchParams.get('scope');
  expect(scope?.split(' ')).toEqual(
    expect.arrayContaining(['patient/Observation.read', 'patient/Observation.write', 'patient/RiskAssessment.write']),
  );
  await expectText(figure(page, 'caps-d')).toBe('33');
  await saveToChart(page);
  expect(store.all('RiskAssessment')).toHaveLength(1);
});

test('it follows the site’s assumptions and bands, and the calculator assumes nothing', async () => {
  const services = { 'covid-19-prognosis': { bands: { 'caps-d': { high: 12 } } } };
  const { page } = await launch('si-units', { app, services, assume: { 'on-oxygen': false } });
  await expectText(page.locator('[data-score="caps-d"] .result')).toMatch(/^12 of 38\s+High$/);
  await expectText(inputRow(page, 'on-oxygen')).toContain('Assumed by this site’s rule');

  await page.goto(new URL('calculator', page.url()).href);
  await type(page, 'SpO2', '98');
  await expectText(page.locator('.summary')).toContain('SpO2 98% (oxygen not charted)');
});

test('a sign-in server that is not configured is named, and not visited', async () => {
  const { page, requests } = await launch('well', { app: { clientId: 'registered' } });
  await expectText(page.getByRole('alert')).toContain(`add ${signInOrigin} to “app.authorizationServers”`);
  expect(requests.filter((url) => url.startsWith(signInOrigin))).toEqual([]);
});
