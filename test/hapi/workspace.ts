import { randomUUID } from 'node:crypto';
import type { Bundle, BundleEntry, Coding, FhirResource, OperationOutcome } from 'fhir/r4.js';
import { SYNTHETIC_TAG } from '../../src/demo/patients/record.js';

const FHIR_JSON = 'application/fhir+json';

/** What one run of the tests puts on a FHIR server. The server may be a shared one, so it chooses every id. */
export class Workspace {
  readonly tag: Coding = { system: 'urn:prognosis-cds:test-run', code: randomUUID() };
  private created: string[] = [];

  constructor(readonly base: string) {}

  async get<Resource extends FhirResource>(path: string): Promise<Resource> {
    return this.send(path, { method: 'GET' });
  }

  /** Creates the resources in one transaction, and gives their new relative URLs in the same order. */
  async create(resources: readonly FhirResource[]): Promise<string[]> {
    const placeholders = resources.map(() => `urn:uuid:${randomUUID()}`);
    const renamed = new Map(resources.map(({ resourceType, id }, at) => [`${resourceType}/${id}`, placeholders[at]]));
    const entry = resources.map((resource, at): BundleEntry => {
      const tagged = { ...resource, id: undefined, meta: { tag: [SYNTHETIC_TAG, this.tag] } };
      // Some servers refuse a copy of a resource that they already hold.
      const identifier = [{ system: 'urn:ietf:rfc:3986', value: placeholders[at] }];
      const text = JSON.stringify({ ...tagged, identifier }, (key, value: unknown) =>
        key === 'reference' ? (renamed.get(value as string) ?? value) : value,
      );
      const request = { method: 'POST', url: resource.resourceType } as const;
      return { fullUrl: placeholders[at], resource: JSON.parse(text) as FhirResource, request };
    });
    const { entry: replies = [] } = await this.transact(entry);
    const paths = replies.map(({ response }) => /(\w+\/[\w.-]+)\/_history/.exec(response?.location ?? '')?.[1] ?? '');
    this.created.push(...paths);
    return paths;
  }

  /** The errors that the server's instance validator finds. */
  async errorsIn(resource: FhirResource): Promise<string[]> {
    const { issue } = await this.send<OperationOutcome>(`${resource.resourceType}/$validate`, {
      method: 'POST',
      body: JSON.stringify(resource),
    });
    return issue
      .filter(({ severity }) => severity === 'error' || severity === 'fatal')
      .map(({ diagnostics = '', expression = [] }) => `${expression.join()}: ${diagnostics}`);
  }

  /** Resources that something else has created, to be removed with the rest. */
  adopt(paths: readonly string[]): void {
    this.created.push(...paths);
  }

  async removeAll(): Promise<void> {
    if (this.created.length === 0) return;
    await this.transact(this.created.map((url) => ({ request: { method: 'DELETE', url } })));
    this.created = [];
  }

  private transact(entry: BundleEntry[]): Promise<Bundle> {
    const body = JSON.stringify({ resourceType: 'Bundle', type: 'transaction', entry });
    return this.send('', { method: 'POST', body });
  }

  private async send<Resource>(path: string, request: { method: string; body?: string }): Promise<Resource> {
    const headers = { accept: FHIR_JSON, 'content-type': FHIR_JSON, 'cache-control': 'no-cache' };
    const response = await fetch(`${this.base}/${path}`, { ...request, headers });
    const text = await response.text();
    // Older servers answer a failed validation with 412 or 422.
    const isVerdict = path.endsWith('$validate') && [412, 422].includes(response.status);
    if (!response.ok && !isVerdict) throw new Error(`${request.method} ${path} gave ${response.status}: ${text}`);
    return JSON.parse(text) as Resource;
  }
}
