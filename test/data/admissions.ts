// The public cohorts' patients, each as the FHIR record of an admission that began three hours ago.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import type { FhirResource } from 'fhir/r4.js';
import { dataPath } from '../support/outside-data.js';
import {
  answer,
  condition,
  covid,
  DAYS,
  encounter,
  finding,
  patient,
  quantity,
  verification,
} from '../support/resources.js';

export type Row = Partial<Record<string, string>>;

export const rowsOf = (name: string): Row[] => parse<Row>(readFileSync(dataPath('cohorts', name)), { columns: true });

export interface Admission {
  readonly row: Row;
  readonly died: boolean;
  /** What is known at the door: no results, and nothing on air or oxygen. */
  readonly onArrival: readonly FhirResource[];
  readonly resources: readonly FhirResource[];
}

type Measured = readonly [cell: string | undefined, code: string, unit: string];

function observations(measured: readonly Measured[]): FhirResource[] {
  return measured.flatMap(([cell, code, unit]) => {
    const [, comparator, digits] = /^([<>])?([\d.]+)$/.exec(cell ?? '') ?? [];
    return digits ? finding(code, 1, { valueQuantity: quantity(Number(digits), unit, comparator) }) : [];
  });
}

const history = (codes: readonly (string | false)[]): FhirResource[] =>
  codes.flatMap((code) => (code ? condition(code, 900 * DAYS) : []));

const dyspnoea = (isPresent: boolean) => condition('267036007', 3, verification(isPresent ? 'confirmed' : 'refuted'));

const admitted = (age: number, gender: string | undefined) => [patient(age, { gender }), covid(3), encounter('IMP', 3)];

export const barcelona = (): Admission[] =>
  rowsOf('barcelona.csv').map((row) => {
    const has = (name: string): boolean => row[name] === '1';
    const onArrival = [
      ...admitted(Number(row.age_years), row.sex),
      dyspnoea(has('dyspnoea')),
      answer('67775-7', has('confusion') ? 'LA6560-2' : 'LA9340-6'),
      answer('72166-2', row.smoking === 'no' ? '266919005' : '8517006'),
      ...observations([
        [row.spo2_pct, '59408-5', '%'],
        [row.respiratory_rate_per_min, '9279-1', '/min'],
        [row.systolic_mmhg, '8480-6', 'mm[Hg]'],
        [row.pulse_per_min, '8867-4', '/min'],
        [row.temperature_c, '8310-5', 'Cel'],
        // An index of 20 or less could be on either scale, so such a dependency is coded.
        [Number(row.barthel_index) > 20 ? row.barthel_index : '', '96761-2', '{score}'],
      ]),
      ...history([
        row.barthel_index !== '' && Number(row.barthel_index) <= 20 && 'Z74.01',
        has('diabetes_type_2') && 'E11.9',
        has('chronic_lung_disease') && 'J44.9',
        has('severe_kidney_disease') && 'N18.5',
        has('heart_failure') && 'I50.9',
        has('coronary_disease') && 'I25.10',
        has('myocardial_infarction') && 'I25.2',
        has('stroke_or_tia') && 'I63.9',
        has('peripheral_vascular_disease') && 'I73.9',
        has('dementia') && 'F03',
        (has('mild_liver_disease') || has('severe_liver_disease')) && 'K74.60',
        has('connective_tissue_disease') && 'M06.9',
        has('hiv') && 'B20',
        (has('haematological_cancer') || has('solid_cancer') || has('metastatic_cancer')) && 'C80.1',
        Number(row.bmi_kg_m2) >= 30 && 'E66.9',
      ]),
    ];
    const later = observations([
      [row.fio2_pct, '3150-0', '%'],
      [row.crp_mg_l, '1988-5', 'mg/L'],
      [row.lymphocytes_10e9_l, '731-0', '10*9/L'],
      [row.haemoglobin_g_dl, '718-7', 'g/dL'],
      [row.d_dimer_ug_l, '48065-7', 'ng/mL'],
    ]);
    return { row, died: has('died'), onArrival, resources: [...onArrival, ...later] };
  });

const MIDDLE_AGES: Row = { '[18,59]': '39', '(59,74]': '67', '(74,90]': '82' };

/** It does not record oxygen or consciousness, so those are not charted. */
export const stonyBrook = (): Admission[] =>
  rowsOf('stony-brook.csv').map((row) => {
    const cell = (code: string, unit: string, header = code): Measured => [
      Object.entries(row).find(([name]) => name.startsWith(`${header}_`))?.[1],
      code,
      unit,
    ];
    const has = (name: string): boolean => row[name] === 'Yes';
    const onArrival = [
      ...admitted(Number(MIDDLE_AGES[row['age.splits'] ?? '']), row.gender_concept_name?.toLowerCase()),
      ...(row.dyspnea_admission_v === 'NA' ? [] : [dyspnoea(has('dyspnea_admission_v'))]),
      ...observations([
        cell('59408-5', '%'),
        cell('9279-1', '/min'),
        cell('8480-6', 'mm[Hg]'),
        cell('8867-4', '/min', '76282-3'),
        cell('8310-5', 'Cel', '8331-1'),
      ]),
      ...history([
        has('dm_v') && 'E11.9',
        has('cad_v') && 'I25.10',
        (row.hf_ef_v?.startsWith('HF') ?? false) && 'I50.9',
        has('copd_v') && 'J44.9',
        has('malignancies_v') && 'C80.1',
        row['BMI.over30'] === 'TRUE' && 'E66.9',
      ]),
    ];
    const later = observations([
      cell('1988-5', 'mg/dL'),
      cell('3094-0', 'mg/dL'),
      cell('2160-0', 'mg/dL'),
      cell('2951-2', 'mmol/L'),
      cell('2823-3', 'mmol/L'),
      cell('2524-7', 'mmol/L'),
      cell('1920-8', 'U/L'),
      cell('1742-6', 'U/L', '1744-2'),
      cell('731-0', '10*9/L'),
      cell('751-8', '10*9/L'),
      cell('48058-2', 'ng/mL'),
    ]);
    return { row, died: row['last.status'] === 'deceased', onArrival, resources: [...onArrival, ...later] };
  });
