import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { type Response } from 'express';
import type { Bundle, FhirResource, OperationOutcome } from 'fhir/r4.js';
import { search } from '../../src/demo/fhir/search.js';
import { reassigned } from './reassign.js';

export const ACCESS_TOKEN = 'synthetic-access-token';

/** How one vendor's FHIR server departs from the plain specification. */
export interface Dialect {
  readonly name: string;
  readonly basePath: string;
  readonly patientId: string;
  readonly defaultPage: number;
  readonly largestPage: number;
  /** The search parameters that it heeds, by type. It ignores the rest, and `_sort` always. */
  readonly parameters: Readonly<Record<string, readonly string[]>>;
  /** A resource as this vendor writes it. */
  readonly write: (resource: FhirResource, base: string) => FhirResource;
  /** Why it answers this search with 400, if it does. */
  readonly refusal: (type: string, query: URLSearchParams) => string | undefined;
  /** Its own order, given matches that are newest first. */
  readonly order: (matches: FhirResource[]) => FhirResource[];
  /** Its last touches to a page. */
  readonly finish: (page: Bundle) => Bundle;
}

const failure = (diagnostics: string): OperationOutcome => ({
  resourceType: 'OperationOutcome',
  issue: [{ severity: 'fatal', code: 'processing', diagnostics }],
});

/** One patient's record on loopback, served in a vendor's dialect. */
export class VendorServer {
  base = '';
  /** The path and query of each request. */
  readonly requests: string[] = [];
  /** Answers a request in place of the server when it returns true. */
  intercept: ((url: string, response: Response) => boolean) | undefined;
  /** What a proxy in front of it does to a URL. */
  rewrite: ((url: string) => string) | undefined;
  private resources: FhirResource[] = [];
  private readonly cursors: { remaining: FhirResource[]; size: number }[] = [];
  private close: (() => void) | undefined;

  constructor(readonly dialect: Dialect) {}

  async start(): Promise<void> {
    const app = express().use(this.dialect.basePath, (request, response) => {
      this.requests.push(request.url);
      if (this.intercept?.(request.url, response)) return;
      const isAllowed = request.get('authorization') === `Bearer ${ACCESS_TOKEN}`;
      const body = isAllowed
        ? this.answer((this.rewrite?.(request.url) ?? request.url).slice(1))
        : failure('No token.');
      if (!request.get('accept')?.includes('json')) response.sendStatus(406);
      else if (body.resourceType === 'OperationOutcome') response.status(isAllowed ? 400 : 401).json(body);
      else response.type('application/fhir+json').json(body);
    });
    const server = app.listen(0, '127.0.0.1');
    await once(server, 'listening');
    this.base = `http://127.0.0.1:${(server.address() as AddressInfo).port}${this.dialect.basePath}`;
    this.close = () => server.close().closeAllConnections();
  }

  stop(): void {
    this.close?.();
  }

  load(resources: readonly FhirResource[]): void {
    const { patientId, write } = this.dialect;
    this.resources = reassigned(resources, patientId).map((resource) => write(resource, this.base));
    this.requests.length = 0;
    this.intercept = this.rewrite = undefined;
  }

  /** The first page of each template, as the EHR would attach it. */
  prefetch(templates: Readonly<Record<string, string>>): Record<string, FhirResource> {
    const fill = (template: string) =>
      this.answer(template.replaceAll('{{context.patientId}}', this.dialect.patientId));
    return Object.fromEntries(Object.entries(templates).map(([key, template]) => [key, fill(template)]));
  }

  private answer(relativeUrl: string): FhirResource {
    const { parameters, refusal, order, defaultPage, largestPage } = this.dialect;
    const [path = '', queryText] = relativeUrl.split('?');
    const [type = '', id] = path.split('/');
    const query = new URLSearchParams(queryText);
    const ofType = this.resources.filter(({ resourceType }) => resourceType === type);
    if (id) return ofType.find((resource) => resource.id === id) ?? failure('Not found.');

    const cursor = this.cursors[Number(query.get('cursor') ?? NaN)];
    if (cursor) return this.page(relativeUrl, type, cursor.remaining, cursor.size);
    const refused = query.has('patient') ? refusal(type, query) : 'A patient is required.';
    if (refused) return failure(refused);
    const heeded = [...query].filter(([name]) => name === 'patient' || parameters[type]?.includes(name));
    const matches = order(search(ofType, new URLSearchParams([...heeded, ['_sort', '-date']])));
    return this.page(relativeUrl, type, matches, Math.min(Number(query.get('_count') ?? defaultPage), largestPage));
  }

  private page(relativeUrl: string, type: string, matches: FhirResource[], size: number): Bundle {
    const link = [{ relation: 'self', url: `${this.base}/${relativeUrl}` }];
    if (matches.length > size) {
      const cursor = this.cursors.push({ remaining: matches.slice(size), size }) - 1;
      link.push({ relation: 'next', url: `${this.base}/${type}?cursor=${cursor}` });
    }
    const entry = matches.slice(0, size).map((resource) => ({
      fullUrl: `${this.base}/${type}/${resource.id ?? ''}`,
      resource,
      search: { mode: 'match' as const },
    }));
    return this.dialect.finish({ resourceType: 'Bundle', type: 'searchset', link, ...(entry.length > 0 && { entry }) });
  }
}
