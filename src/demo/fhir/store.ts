import { randomUUID } from 'node:crypto';
import type { FhirResource } from 'fhir/r4.js';

/** The id of the patient that a resource is, or is about. */
export function patientIdOf(resource: FhirResource): string | undefined {
  if (resource.resourceType === 'Patient') return resource.id;
  const { subject } = resource as { subject?: { reference?: unknown } | null };
  return typeof subject?.reference === 'string' ? /(?:^|\/)Patient\/([^/]+)$/.exec(subject.reference)?.[1] : undefined;
}

/** Resources held in memory, by type and id. */
export class FhirStore {
  readonly #types = new Map<string, Map<string, FhirResource>>();

  constructor(resources: Iterable<FhirResource> = []) {
    for (const resource of resources) this.put(resource);
  }

  /** Adds a resource, or replaces the one with its id. One without an id is given a new one. */
  put<Resource extends FhirResource>(resource: Resource): Resource & { id: string } {
    const stored = { ...resource, id: resource.id ?? randomUUID() };
    const ofType = this.#types.get(stored.resourceType) ?? new Map<string, FhirResource>();
    this.#types.set(stored.resourceType, ofType.set(stored.id, stored));
    return stored;
  }

  read(type: string, id: string): FhirResource | undefined {
    return this.#types.get(type)?.get(id);
  }

  all(type: string): FhirResource[] {
    return [...(this.#types.get(type)?.values() ?? [])];
  }

  clear(): void {
    this.#types.clear();
  }
}
