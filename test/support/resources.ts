// Small FHIR resources about patient p1, written out here so that tests do not depend on the product's own tables.
import type { FhirResource } from 'fhir/r4.js';

export const NOW = Date.parse('2024-06-15T12:00:00Z');
export const LOINC = 'http://loinc.org';
export const SNOMED = 'http://snomed.info/sct';
export const DAYS = 24;

export const ago = (hours: number): string => new Date(NOW - hours * 3_600_000).toISOString();

/** Hyphenated codes are LOINC, those that start with a letter ICD-10-CM, and the rest SNOMED CT, unless written system|code. */
export function coded(...codes: string[]): { coding: { system: string; code: string }[] } {
  const coding = codes.map((text) => {
    const [system = '', code] = text.split('|');
    if (code !== undefined) return { system, code };
    if (text.includes('-')) return { system: LOINC, code: text };
    return { system: /^[A-Z]/.test(text) ? 'http://hl7.org/fhir/sid/icd-10-cm' : SNOMED, code: text };
  });
  return { coding };
}

let serial = 0;
const resource = (resourceType: string, fields: object): FhirResource =>
  ({ resourceType, id: `r${++serial}`, subject: { reference: 'Patient/p1' }, ...fields }) as FhirResource;

export const patient = (age = 45, fields: object = {}): FhirResource => ({
  resourceType: 'Patient',
  id: 'p1',
  gender: 'female',
  birthDate: `${2024 - age}-01-10`,
  ...fields,
});

export const quantity = (value: number, code: string, comparator?: string) => ({
  value,
  code,
  system: 'http://unitsofmeasure.org',
  comparator,
});

/** An Observation with no value of its own. */
export const finding = (code: string | string[], hoursAgo = 1, fields: object = {}): FhirResource =>
  resource('Observation', {
    status: 'final',
    code: coded(...[code].flat()),
    effectiveDateTime: ago(hoursAgo),
    ...fields,
  });

export const observation = (
  code: string | string[],
  value: number,
  unit: string,
  hoursAgo = 1,
  fields: object = {},
): FhirResource => finding(code, hoursAgo, { valueQuantity: quantity(value, unit), ...fields });

export const answer = (code: string, value: string, hoursAgo = 1, fields: object = {}): FhirResource =>
  finding(code, hoursAgo, { valueCodeableConcept: coded(value), ...fields });

export const clinical = (code: string) => ({
  clinicalStatus: coded(`http://terminology.hl7.org/CodeSystem/condition-clinical|${code}`),
});
export const verification = (code: string) => ({
  verificationStatus: coded(`http://terminology.hl7.org/CodeSystem/condition-ver-status|${code}`),
});

/** Active, with its onset that long ago; with no time, undated. */
export const condition = (code: string | string[], hoursAgo?: number, fields: object = {}): FhirResource =>
  resource('Condition', {
    code: coded(...[code].flat()),
    ...clinical('active'),
    onsetDateTime: hoursAgo === undefined ? undefined : ago(hoursAgo),
    ...fields,
  });

export const covid = (hoursAgo = 6, fields: object = {}): FhirResource => condition('840539006', hoursAgo, fields);

/** With no end it is still running. */
export const procedure = (code: string, startedAgo: number, endedAgo?: number, fields: object = {}): FhirResource =>
  resource('Procedure', {
    status: endedAgo === undefined ? 'in-progress' : 'completed',
    code: coded(code),
    performedPeriod: { start: ago(startedAgo), end: endedAgo === undefined ? undefined : ago(endedAgo) },
    ...fields,
  });

export const encounter = (code: string, startedAgo: number, endedAgo?: number, fields: object = {}): FhirResource =>
  resource('Encounter', {
    status: endedAgo === undefined ? 'in-progress' : 'finished',
    class: { system: 'http://terminology.hl7.org/CodeSystem/v3-ActCode', code },
    period: { start: ago(startedAgo), end: endedAgo === undefined ? undefined : ago(endedAgo) },
    ...fields,
  });

export const order = (code: string, hoursAgo = 1, fields: object = {}): FhirResource =>
  resource('ServiceRequest', {
    status: 'active',
    intent: 'order',
    code: coded(code),
    authoredOn: ago(hoursAgo),
    ...fields,
  });

const NORMAL = {
  spo2: ['59408-5', 98, '%'],
  rate: ['9279-1', 16, '/min'],
  systolic: ['8480-6', 120, 'mm[Hg]'],
  pulse: ['8867-4', 72, '/min'],
  temperature: ['8310-5', 37, 'Cel'],
  flow: ['3151-8', 0, 'L/min'],
  gcs: ['9269-2', 15, '{score}'],
  crp: ['1988-5', 2, 'mg/L'],
  bun: ['3094-0', 12, 'mg/dL'],
  creatinine: ['2160-0', 0.9, 'mg/dL'],
  sodium: ['2951-2', 140, 'mmol/L'],
  dDimer: ['48065-7', 300, 'ng/mL'],
  ast: ['1920-8', 25, 'U/L'],
  ldh: ['14804-9', 180, 'U/L'],
  lymphocytes: ['731-0', 2, '10*9/L'],
  neutrophils: ['751-8', 4, '10*9/L'],
  platelets: ['777-3', 250, '10*9/L'],
} as const;

export type Changes = Partial<Record<keyof typeof NORMAL, number | null>> & { age?: number };

export const NO_LABS: Changes = {
  crp: null,
  bun: null,
  creatinine: null,
  sodium: null,
  dDimer: null,
  ast: null,
  ldh: null,
  lymphocytes: null,
  neutrophils: null,
  platelets: null,
};

/** A woman of 45 with COVID-19 for six hours, not breathless, and with normal results from two hours ago. null leaves one out. */
export function wellChart(changes: Changes = {}): FhirResource[] {
  const results = (Object.keys(NORMAL) as (keyof typeof NORMAL)[]).flatMap((name) => {
    const [code, normal, unit] = NORMAL[name];
    const value = changes[name];
    return value === null ? [] : [observation(code, value ?? normal, unit, 2)];
  });
  return [patient(changes.age), covid(), condition('267036007', 5, verification('refuted')), ...results];
}

export const searchset = (resources: readonly unknown[], next?: string) => ({
  resourceType: 'Bundle',
  type: 'searchset',
  ...(next && { link: [{ relation: 'next', url: next }] }),
  ...(resources.length > 0 && { entry: resources.map((entry) => ({ resource: entry })) }),
});

export const outcome = (severity: 'error' | 'warning') => ({
  resourceType: 'OperationOutcome',
  issue: [{ severity, code: 'processing' }],
});

export const report = (contained: unknown[], fields: object = {}) => ({
  resourceType: 'DiagnosticReport',
  id: 'report',
  status: 'final',
  subject: { reference: 'Patient/p1' },
  effectiveDateTime: ago(1),
  contained,
  ...fields,
});
