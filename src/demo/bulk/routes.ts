// The demo's Bulk Data server: https://hl7.org/fhir/uv/bulkdata/export.html. It needs no key, as nobody in it is real.
import { randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { type Request, type Response, Router } from 'express';
import type { FhirResource, Group, OperationOutcomeIssue } from 'fhir/r4.js';
import { READ_TYPES } from '../../chart/resources/index.js';
import { search, UnsupportedSearch } from '../fhir/search.js';
import type { FhirStore } from '../fhir/store.js';
import { SYNTHETIC_TAG } from '../patients/record.js';

interface Job {
  readonly request: string;
  readonly transactionTime: string;
  readonly files: ReadonlyMap<string, readonly FhirResource[]>;
}

const GROUP_ID = 'past-admissions';
const JOBS_KEPT = 20;
const LINES_A_CHUNK = 100;

function refuse(response: Response, status: number, code: OperationOutcomeIssue['code'], diagnostics: string): void {
  const outcome = { resourceType: 'OperationOutcome', issue: [{ severity: 'error', code, diagnostics }] };
  response.status(status).type('application/fhir+json').json(outcome);
}

function filesOf(resources: readonly FhirResource[], query: URLSearchParams): Job['files'] {
  const unknown = [...query.keys()].find((name) => !['_type', '_typeFilter', '_outputFormat'].includes(name));
  if (unknown !== undefined) throw new UnsupportedSearch(`The parameter "${unknown}" is not supported.`);
  const types = query.has('_type')
    ? query.getAll('_type').join().split(',')
    : resources.map(({ resourceType }) => resourceType);
  const files = [...new Set(types)].map((type) => {
    const all = resources.filter(({ resourceType }) => resourceType === type);
    const filters = query.getAll('_typeFilter').filter((filter) => filter.startsWith(`${type}?`));
    const matches = filters.flatMap((filter) => search(all, new URLSearchParams(filter.slice(type.length))));
    return [type, filters.length > 0 ? [...new Set(matches)] : all] as const;
  });
  return new Map(files.filter(([, lines]) => lines.length > 0));
}

function* linesOf(resources: readonly FhirResource[]): Generator<string> {
  for (let at = 0; at < resources.length; at += LINES_A_CHUNK)
    yield resources
      .slice(at, at + LINES_A_CHUNK)
      .map((resource) => `${JSON.stringify(resource)}\n`)
      .join('');
}

/** Mount it at the FHIR base, before the server. An export of every Patient has the ward as well as the Group. */
export function bulkRoutes(base: string, ward: FhirStore): Router {
  const jobs = new Map<string, Job>();
  // They are made when first asked for, so that the demo starts no later for them.
  let made: Promise<FhirResource[]> | undefined;
  const past = (): Promise<FhirResource[]> =>
    (made ??= import('./past-admissions.js').then((module) => module.pastAdmissions()));

  function start(request: Request, response: Response, resources: readonly FhirResource[]): void {
    const url = new URL(request.originalUrl, base);
    const id = randomUUID();
    try {
      jobs.set(id, {
        request: url.href,
        transactionTime: new Date().toISOString(),
        files: filesOf(resources, url.searchParams),
      });
    } catch (error) {
      if (!(error instanceof UnsupportedSearch)) throw error;
      refuse(response, 400, 'not-supported', error.message);
      return;
    }
    for (const old of [...jobs.keys()].slice(0, -JOBS_KEPT)) jobs.delete(old);
    response.status(202).set('Content-Location', `${base}/exports/${id}`).end();
  }

  const router = Router();
  router.get(/^\/Patient\/(?:\$|%24)export$/, async (request, response) => {
    start(request, response, [...READ_TYPES.flatMap((type) => ward.all(type)), ...(await past())]);
  });
  router.get(/^\/Group\/([^/]+)\/(?:\$|%24)export$/, async (request, response) => {
    if (request.params[0] === GROUP_ID) start(request, response, await past());
    else refuse(response, 404, 'not-found', `The only Group is ${GROUP_ID}.`);
  });
  router.get(`/Group/${GROUP_ID}`, async (_request, response) => {
    const member = (await past()).flatMap(({ resourceType, id = '' }) =>
      resourceType === 'Patient' ? { entity: { reference: `Patient/${id}` } } : [],
    );
    const name = 'Synthetic past admissions with COVID-19';
    const group: Group = {
      resourceType: 'Group',
      id: GROUP_ID,
      meta: { tag: [SYNTHETIC_TAG] },
      type: 'person',
      actual: true,
      name,
      member,
    };
    response.type('application/fhir+json').json(group);
  });

  router.use('/exports/:id', ({ params: { id } }, response, next) => {
    if (jobs.has(id)) next();
    else refuse(response, 404, 'not-found', 'There is no such export.');
  });
  router.get('/exports/:id', ({ params: { id } }, response) => {
    const { request, transactionTime, files } = jobs.get(id) as Job;
    const output = [...files].map(([type, { length }]) => ({
      type,
      url: `${base}/exports/${id}/${type}`,
      count: length,
    }));
    response.json({ transactionTime, request, requiresAccessToken: false, output, error: [] });
  });
  router.get('/exports/:id/:type', ({ params: { id, type } }, response) => {
    const resources = jobs.get(id)?.files.get(type);
    if (resources) Readable.from(linesOf(resources)).pipe(response.type('application/fhir+ndjson'));
    else refuse(response, 404, 'not-found', 'There is no such file.');
  });
  router.delete('/exports/:id', ({ params: { id } }, response) => {
    jobs.delete(id);
    response.status(202).end();
  });
  return router;
}
