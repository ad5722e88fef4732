import { describe, expect, it } from 'vitest';
import { Terminology } from '../../src/chart/terminology.js';
import { CM, codeTables, CPT, GM, HCPCS, hl7, LOINC, PCS, SNOMED, WHO } from './tables.js';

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
  ['invasive-ventilation', SNOMED, '40617009 52765003 243150007 706172005', 'kind not stated'],
  ['invasive-ventilation', SNOMED, '129121000 465839001', 'a tracheostomy alone'],
  ['invasive-ventilation', CPT, '94002 94003 94660', 'kind not stated, or by mask'],
  ['invasive-ventilation', PCS, '5A09357 5A0935Z 5A15A2F', 'assistance, or only during an operation'],
  ['lactate', LOINC, '2520-5 2532-0', 'spinal fluid, or the enzyme'],
  ['arterial-specimen', SNOMED, '119297000 122555007 122554006', 'any, venous or capillary blood'],
  ['critical-result', hl7('v3-ObservationInterpretation'), 'A H L HU LU', 'abnormal only'],
  ['sars-cov-2-test', LOINC, '95423-0', 'may be positive for influenza'],
  ['sars-cov-2-organism', SNOMED, '415360003', 'the virus of 2003'],
  ['treatment-limit', SNOMED, '304251008 304252001 103735009', 'the question, its opposite or palliative care'],
  ['palliative-care', SNOMED, '306237005 441874000 105402000', 'only a referral or a visit'],
  ['dialysis', WHO, 'Z49.0', 'only prepared for'],
  ['dialysis', CM, 'Z49.01 Z49.02', 'only a catheter'],
  ['life-threatening-arrhythmia', SNOMED, '10164001 59272004 444658006', 'parasystole, or not sustained'],
  ['cpap', SNOMED, '34281000175105', 'the usual mask at night'],
  ['malignancy', SNOMED, '718220008 315058005', 'a predisposition'],
  ['pregnancy', SNOMED, '199027009', 'delivered'],
  ['heart-failure', SNOMED, '717840005', 'stage B, before any failure'],
  ['cerebrovascular-disease', CM, 'G45.4 I67.1', 'amnesia, or an aneurysm that has not bled'],
  ['shock', CM, 'T78.2XXS T81.12XS', 'a sequela'],
  ['sepsis', CM, 'T81.44XS', 'a sequela'],
  ['discharged-dead', hl7('discharge-disposition'), 'hosp home', 'to a hospice or home'],
  ['discharged-dead', hl7('v2-0112'), '01 50 51', 'home or to a hospice'],
  ['transplant', CPT, '47140 50380', 'the donor, or the patient’s own kidney'],
  ['transplant', CM, 'Z76.82 Z52.4', 'waiting, or a donor'],
  ['malignancy', CM, 'D48.5 D05.10 Z12.31 Z80.3', 'uncertain, in situ, screening or in the family'],
  ['immunosuppression', SNOMED, '91947003', 'HIV without disease'],
  ['immunosuppression', CM, 'D89.831', 'cytokine release, which COVID-19 itself causes'],
  ['pregnancy', CM, 'O10.03 O24.02 O99.215 O9A.13 O80 O00.90', 'puerperium, childbirth or ectopic'],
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
  ['po2', LOINC, '11556-8', 'specimen not stated'],
  ['arterial-specimen', SNOMED, '122552005', 'arterial blood'],
  ['arterial-specimen', hl7('v2-0487'), 'BLDA', 'arterial blood'],
  ['venous-specimen', SNOMED, '122555007 122554006 119298005', 'venous, capillary or mixed venous'],
  ['critical-result', hl7('v3-ObservationInterpretation'), 'AA HH LL', 'critical'],
  ['critical-result', hl7('v2-0078'), 'HH', 'under the older URI'],
  ['oxygen-cannula', SNOMED, '336623009 720744009', 'plain or with a reservoir'],
  ['oxygen-mask', SNOMED, '336602003 371908008', 'the device or the procedure'],
  ['oxygen-venturi', SNOMED, '428285009', 'the mask'],
  ['oxygen-reservoir', SNOMED, '427591007 425926003', 'non-rebreather or partial rebreather'],
  ['oxygen-high-flow', SNOMED, '426854004', 'the cannula'],
  ['oxygen-high-flow', PCS, '5A0935A', 'although filed under ventilation'],
  ['oxygen-therapy', SNOMED, '426129001 427594004', 'another device'],
  ['oxygen-therapy', LOINC, '74206-4', 'asked as a yes or no'],
  ['not:positive', SNOMED, '260413007', 'none'],
  ['cpap', SNOMED, '706226000', 'a mask for either'],
  ['ventilation', SNOMED, '40617009 52765003', 'kind not stated'],
  ['ventilation', CPT, '94002 94003', 'kind not stated'],
  ['invasive-ventilation', SNOMED, '26412008 233573008', 'a tube in the trachea, or ECMO'],
  ['invasive-ventilation', PCS, '5A1935Z 5A1945Z 5A1955Z 0BH17EZ 5A1522H', 'ventilation, intubation or ECMO'],
  ['invasive-ventilation', 'urn:oid:2.16.840.1.113883.6.4', '5A1955Z', 'under the OID'],
  ['extubation', SNOMED, '271280005 309812005', 'the tube is out'],
  ['extubation', PCS, '0BP1XDZ', 'the tube is out'],
  ['long-term-oxygen', HCPCS, 'E1390 E0431', 'equipment for the home'],
  ['ventilator-dependence', HCPCS, 'E0465 E0466', 'equipment for the home'],
  ['dialysis', SNOMED, '233583007 233585000', 'continuous haemofiltration'],
  ['dialysis', PCS, '5A1D70Z 5A1D90Z 3E1M39Z', 'intermittent, continuous or peritoneal'],
  ['dialysis', CPT, '90935 90945 90960', 'a session or a month'],
  ['ckd-stage-5', CPT, '90960', 'billed only for end-stage disease'],
  ['organism-test', LOINC, '95423-0', 'several viruses'],
  ['sars-cov-2-organism', SNOMED, '840533007', 'the virus'],
  ['sars-cov-2-organism', LOINC, 'LA32552-4', 'a variant'],
  ['sars-cov-2-test', LOINC, '101289-7', 'throat'],
  ['positive', SNOMED, '720735008', 'presumptive'],
  ['positive', LOINC, 'LA9633-4', 'present'],
  ['palliative-care', CM, 'Z51.5', 'palliative care'],
  ['dialysis', CM, 'Z49.31 Z99.2', 'under way'],
  ['shock', SNOMED, '27942005 39419009', 'of no kind, or hypovolaemic'],
  ['shock', CM, 'O75.1 T78.2XXA T88.2XXA', 'filed in another chapter'],
  ['sepsis', SNOMED, '443980004 371093006', 'neutropenic or urinary'],
  ['sepsis', CM, 'A39.2 O86.04 O03.37', 'filed under its cause'],
  ['pulmonary-embolism', SNOMED, '706870000', 'acute'],
  ['pulmonary-embolism', CM, 'O88.213', 'obstetric'],
  ['confusion', CM, 'R40.0 R40.20 G93.41 F14.121', 'drowsy, comatose, encephalopathic or delirious'],
  ['immunosuppression', WHO, 'B23.8', 'HIV with disease'],
  ['treatment-limit', CM, 'Z66', 'not for resuscitation'],
  ['treatment-limit', LOINC, 'LA33474-0 LA33475-7', 'selective treatment, or comfort only'],
  ['ambulatory-care', hl7('v3-ActCode'), 'AMB HH VR', 'clinic, home or virtual'],
  ['intensive-care', 'urn:oid:2.16.840.1.113883.6.259', '1027-2', 'a medical unit in HSLOC'],
  ['discharged-dead', hl7('discharge-disposition'), 'exp', 'expired'],
  ['discharged-dead', hl7('v2-0112'), '20 41', 'expired'],
  ['discharged-dead', SNOMED, '371828006', 'died during the stay'],
  ['transplant', SNOMED, '236578006', 'known only by its rejection'],
  ['transplant', CM, 'D89.813 D47.Z1', 'known only by a complication'],
  ['transplant', WHO, 'T86.8 T86.9', 'lung, or organ not stated'],
  ['transplant', PCS, '0TY00Z0 30243G2', 'kidney or marrow'],
  ['transplant', CPT, '50360 33945', 'kidney or heart'],
  ['neutropenia', CM, 'D70.9', 'neutropenia'],
  ['neutropenia', WHO, 'D70', 'agranulocytosis'],
  ['immunosuppression', CM, 'D46.9 D61.818', 'myelodysplasia or pancytopenia'],
  ['immunosuppression', WHO, 'D46.9 D61.9', 'myelodysplasia or aplasia'],
  ['malignancy', WHO, 'D45 D46.9 D47.4', 'cancers of the marrow outside chapter C'],
  ['malignancy', SNOMED, '109969005 109995007', 'diffuse lymphoma or myelodysplasia'],
  ['pregnancy', CM, 'O10.013 O24.012 O99.213 O32.1XX0', 'known only by a complication'],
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
  it('that says only blood leaves an arterial pO2 arterial', () => {
    expect(meaningsOf([LOINC, '11556-8'], [LOINC, '2703-7'])).toContain('pao2');
  });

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
