import { readdirSync, readFileSync } from 'node:fs';
import type { CodeTable, UnitTable } from '../../src/chart/mapping-files.js';

const folder = new URL('../../mappings/', import.meta.url);
const read = (path: string): unknown => JSON.parse(readFileSync(new URL(path, folder), 'utf8'));

export const codeTables = readdirSync(new URL('codes', folder)).map((file) => read(`codes/${file}`) as CodeTable);
export const unitTables = read('units.json') as UnitTable[];

export const LOINC = 'http://loinc.org';
export const SNOMED = 'http://snomed.info/sct';
export const WHO = 'http://hl7.org/fhir/sid/icd-10';
export const CM = 'http://hl7.org/fhir/sid/icd-10-cm';
export const GM = 'http://fhir.de/CodeSystem/bfarm/icd-10-gm';
export const PCS = 'http://www.cms.gov/Medicare/Coding/ICD10';
export const CPT = 'http://www.ama-assn.org/go/cpt';
export const HCPCS = 'http://www.cms.gov/Medicare/Coding/HCPCSReleaseCodeSets';
export const hl7 = (name: string): string => `http://terminology.hl7.org/CodeSystem/${name}`;
