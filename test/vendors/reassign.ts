import type { FhirResource } from 'fhir/r4.js';

/** The same record under another patient id. */
export const reassigned = (resources: readonly FhirResource[], id: string): FhirResource[] =>
  resources.map((resource) =>
    resource.resourceType === 'Patient'
      ? { ...resource, id }
      : ({ ...resource, subject: { reference: `Patient/${id}` } } as FhirResource),
  );
