import { describe, expect, it } from 'vitest';
import { Terminology } from '../../src/chart/terminology.js';
import { CM, codeTables, GM, LOINC, SNOMED, WHO } from './tables.js';

const terminology = new Terminology({ codeTables, site: [] });
const meaningsOf = (...codings: [system: string, code: string][]) =>
  terminology.resolve({ coding: codings.map(([system, code]) => ({ system, code })) });

type Case = [concept: string, system: string, codes: string, what: string];
const oneByOne = (cases: Case[]) =>
  cases.flatMap(([concept, system, codes, what]) => codes.split(' ').map((code) => ({ concept, system, code, what })));

const LOOK_ALIKES: Case[] = [
  ['systolic', LOINC, '8440-0 76284-9', 'pulmonary artery'],
  ['diastolic', LOINC, '8385-7', 'pulmonary artery'],
  ['systolic', LOINC, '96607-7 96608-5 8478-0 8716-3', 'average, mean or any vital sign'],
  ['diastolic', LOINC, '96609-3', 'average'],
  ['systolic', SNOMED, '314463006 314464000', '24 hours'],
  ['diastolic', SNOMED, '314465004', '24 hours'],
  ['spo2', LOINC, '20564-1 2711-0 59412-7 89276-0', 'venous or on exercise'],
  ['pao2', LOINC, '11556-8 2705-2 2704-5', 'not known to be arterial'],
  ['obesity', LOINC, '59576-9 59574-4', 'percentile'],
  ['urea-nitrogen', LOINC, '3095-7', 'urine'],
  ['urea', LOINC, '3094-0', 'urea nitrogen'],
  ['creatinine', LOINC, '2161-8', 'urine'],
  ['d-dimer', LOINC, '38898-3 55398-2', 'titre or panel'],
  ['haemoglobin', LOINC, '4548-4 786-4', 'HbA1c or MCHC'],
  ['lymphocytes-percent', LOINC, '13046-8 735-1', 'variant forms'],
  ['neutrophils-percent', LOINC, '26508-2', 'band forms'],
  ['blood-count-order', LOINC, '58410-2', 'no differential'],
  ['sars-cov-2-test', LOINC, '94563-4 94762-2 94745-7 94532-9 95941-1 97099-6', 'antibody, Ct or several viruses'],
  ['covid-19', WHO, 'B34.2 B97.2 U07.0 U07.2 U08.9 U09.9 U10.9', 'another virus, unconfirmed or past'],
  ['covid-19', CM, 'Z20.822 Z20.828 Z11.52 B34.2 B97.29 U07.0 M35.81 Z86.16', 'exposure, screening or past'],
  ['covid-19', SNOMED, '840546002 840533007 840535000 840534001 840544004', 'exposure, vaccine or suspected'],
  ['smoker', SNOMED, '43381005 81703003', 'passive or chewed'],
  ['smoker', CM, 'F17.220', 'chewed'],
  ['smoker', GM, 'Z72.0', 'alcohol and drugs too'],
  ['peripheral-arterial-disease', WHO, 'I73.0', 'Raynaud'],
  ['peripheral-arterial-disease', CM, 'I73.00 E11.59', 'Raynaud or another vessel'],
  ['angina', CM, 'I25.10 I25.810', 'without angina'],
  ['septic-shock', SNOMED, '91302008 770349000', 'no shock'],
  ['hypercapnic-failure', CM, 'J96.01 J96.11 J96.21 J96.91', 'hypoxic'],
  ['hypercapnic-failure', SNOMED, '233765002 65710008 409622000', 'absent or not stated'],
  ['chronic-respiratory-disease', WHO, 'J45.9 J46', 'asthma'],
  ['chronic-respiratory-disease', CM, 'J45.909', 'asthma'],
  ['chronic-respiratory-disease', SNOMED, '195967001 233678006', 'asthma'],
  ['diabetes', WHO, 'R73.0 O24.4 E23.2', 'prediabetes, gestational or insipidus'],
  ['diabetes', CM, 'R73.03 O24.410 E23.2', 'prediabetes, gestational or insipidus'],
  ['diabetes', SNOMED, '15777000 714628002 11687002', 'prediabetes or gestational'],
  ['malignancy', WHO, 'C44.9 Z85.3', 'skin or past'],
  ['malignancy', CM, 'C44.91 Z85.3', 'skin or past'],
  ['malignancy', SNOMED, '126906006 92691004', 'not stated or in situ'],
  ['obesity', CM, 'E66.3', 'overweight'],
  ['obesity', SNOMED, '238131007 162863004', 'overweight'],
  ['transplant', WHO, 'Z94.5 Z94.6 Z94.7', 'skin, bone or cornea'],
  ['transplant', CM, 'Z94.7 T86.820 T86.830', 'skin, bone or cornea'],
  ['transplant', GM, 'T86.50 T86.83', 'skin or cornea'],
  ['immunosuppression', CM, 'Z79.51 Z21', 'inhaled steroids or HIV without disease'],
  ['pregnancy', CM, 'Z33.2 O14.05 O13.5 O98.53 O24.430', 'termination or puerperium'],
  ['pregnancy', SNOMED, '60001007', 'not pregnant'],
  ['pulmonary-oedema', GM, 'I50.11', 'left heart failure without symptoms'],
  ['life-threatening-arrhythmia', CM, 'I44.0 I47.10 I49.3', 'first degree, supraventricular or ectopic'],
  ['invasive-ventilation', SNOMED, '428311008 47545007', 'by mask'],
];

const MEMBERS: Case[] = [
  ['covid-19', GM, 'U07.1 U07.1!', 'inherited from WHO'],
  ['covid-19', CM, 'U071 J12.82', 'with or without the dot'],
  ['hypercapnic-failure', GM, 'J96.01', 'hypoxic in ICD-10-CM'],
  ['hypercapnic-failure', CM, 'J96.02', 'hypercapnic'],
  ['smoker', CM, 'F17.210 F17.211 Z87.891', 'now or once'],
  ['angina', CM, 'I25.110 I25.700', 'combination code'],
  ['peripheral-arterial-disease', CM, 'E11.51', 'combination code'],
  ['heart-failure', CM, 'I13.2', 'combination code'],
  ['ckd-stage-5', CM, 'I13.2', 'combination code'],
  ['life-threatening-arrhythmia', CM, 'I44.2 I47.21 I49.01', 'block, tachycardia or fibrillation'],
  ['transplant', CM, 'Z94.0 Z94.84 T86.810', 'organ or stem cells'],
  ['immunosuppression', CM, 'D84.821 Z79.52 Z79.621 Z90.81', 'drugs or asplenia'],
  ['immunosuppression', GM, 'D90', 'after treatment'],
  ['pregnancy', CM, 'O98.513 O14.03 Z33.1', 'current'],
  ['pregnancy', GM, 'O09.3', 'weeks of gestation'],
  ['dependency', GM, 'U50.30', 'Barthel index 40 to 55'],
  ['sleep-apnoea', CM, 'G47.33', 'obstructive'],
];

describe('a single code', () => {
  it.each(oneByOne(LOOK_ALIKES))('$code is not $concept: $what', ({ concept, system, code }) => {
    expect(meaningsOf([system, code])).not.toContain(concept);
  });

  it.each(oneByOne(MEMBERS))('$code is $concept: $what', ({ concept, system, code }) => {
    expect(meaningsOf([system, code])).toContain(concept);
  });
});

describe('a second coding', () => {
  it.each([
    ['pulmonary artery', 'systolic', '8480-6', LOINC, '8440-0'],
    ['left atrium', 'systolic', '8480-6', LOINC, '60989-1'],
    ['fetal', 'pulse', '8867-4', SNOMED, '249043002'],
    ['airway', 'temperature', '8310-5', LOINC, '60955-2'],
    ['target', 'spo2', '2708-6', SNOMED, '852641000000103'],
    ['antibody', 'sars-cov-2-test', '94500-6', LOINC, '94563-4'],
  ])('that says %s vetoes %s', (_, concept, general, system, specific) => {
    expect(meaningsOf([LOINC, general])).toContain(concept);
    expect(meaningsOf([LOINC, general], [system, specific])).not.toContain(concept);
  });

  it.each([
    ['8716-3', '8480-6', 'systolic'],
    ['20564-1', '59408-5', 'spo2'],
  ])('as general as %s leaves %s alone', (general, specific, concept) => {
    expect(meaningsOf([LOINC, general], [LOINC, specific])).toEqual([concept]);
  });
});
