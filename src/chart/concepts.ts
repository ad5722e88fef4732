// The vocabulary that mappings/ and a site's own mapping files translate codes into.
import {
  conceptsOfTest,
  OTHER_TESTS,
  type OtherTestId,
  TEST_ENTRIES,
  type TestConcept,
  type TestId,
} from './inputs/laboratory-tests.js';
import { DRUG_CONCEPTS } from './medication/drugs.js';

// prettier-ignore
export type Quantity =
  | TestId | 'systolic' | 'diastolic' | 'pulse' | 'respiratory-rate' | 'temperature' | 'spo2' | 'spo2-target'
  | 'oxygen-flow' | 'fio2' | 'gcs' | 'gcs-eye' | 'gcs-verbal' | 'gcs-motor' | 'barthel'
  | 'leukocytes' | 'lymphocytes-percent' | 'neutrophils-percent' | 'mean-pressure' | 'charted-news2' | 'exertional-spo2';

/** From the least support to the most. `ventilation` is of a kind that is not stated. */
const OXYGEN_DEVICES = [
  'oxygen-cannula',
  'oxygen-mask',
  'oxygen-venturi',
  'oxygen-reservoir',
  'oxygen-high-flow',
] as const;
export const VENTILATORS = ['cpap', 'non-invasive-ventilation', 'ventilation', 'invasive-ventilation'] as const;
export const DEVICES = [...OXYGEN_DEVICES, ...VENTILATORS] as const;

export type Ventilator = (typeof VENTILATORS)[number];
export type Device = (typeof DEVICES)[number];

export const isVentilator = (concept: unknown): concept is Ventilator => VENTILATORS.includes(concept as Ventilator);

export interface Measure {
  readonly quantity: Quantity;
  /** The table in mappings/units.json, where it is not the quantity's own. */
  readonly units?: string;
  /**
   * A coding mapped to `not:<family>` marks a look-alike, and the measure is then not read: a pulmonary artery pressure
   * is `not:blood-pressure`. The family is the quantity unless stated.
   */
  readonly family?: string;
  /** What the code says by itself. "SpO2 on room air" gives a number, and also says that the patient is on air. */
  readonly implies?: 'room-air' | 'oxygen-therapy' | 'ventilation';
}

const testMeasures = Object.fromEntries(
  TEST_ENTRIES.flatMap(([quantity, test]) => conceptsOfTest(quantity, test).map((concept) => [concept, { quantity }])),
) as Record<TestConcept, { readonly quantity: TestId }>;

/**
 * Concepts whose Observations hold a number. When an Observation is coded as both a general one (`spo2`) and a specific
 * one (`spo2-room-air`), the specific one is used.
 */
export const MEASURES = {
  ...testMeasures,
  systolic: { quantity: 'systolic', family: 'blood-pressure' },
  diastolic: { quantity: 'diastolic', family: 'blood-pressure' },
  'mean-pressure': { quantity: 'mean-pressure', family: 'blood-pressure' },
  'charted-news2': { quantity: 'charted-news2' },
  'exertional-spo2': { quantity: 'exertional-spo2' },
  pulse: { quantity: 'pulse' },
  'respiratory-rate': { quantity: 'respiratory-rate' },
  'respiratory-rate-ventilator': { quantity: 'respiratory-rate', implies: 'ventilation' },
  temperature: { quantity: 'temperature' },
  spo2: { quantity: 'spo2' },
  'spo2-room-air': { quantity: 'spo2', implies: 'room-air' },
  'spo2-on-oxygen': { quantity: 'spo2', implies: 'oxygen-therapy' },
  'spo2-target': { quantity: 'spo2-target' },
  'oxygen-flow': { quantity: 'oxygen-flow' },
  fio2: { quantity: 'fio2' },
  gcs: { quantity: 'gcs' },
  'gcs-eye': { quantity: 'gcs-eye' },
  'gcs-verbal': { quantity: 'gcs-verbal' },
  'gcs-motor': { quantity: 'gcs-motor' },
  barthel: { quantity: 'barthel' },
  'urea-nitrogen': { quantity: 'urea', units: 'urea-nitrogen' },
  leukocytes: { quantity: 'leukocytes' },
  'lymphocytes-percent': { quantity: 'lymphocytes-percent', family: 'lymphocytes' },
  'neutrophils-percent': { quantity: 'neutrophils-percent', family: 'neutrophils' },
} as const satisfies Record<string, Measure>;

export type MeasureConcept = keyof typeof MEASURES;

const measures: ReadonlyMap<string, Measure> = new Map(Object.entries(MEASURES));

export const quantityOf = (concept: MeasureConcept): Quantity => (measures.get(concept) as Measure).quantity;
export const measureOf = (concept: string): Measure | undefined => measures.get(concept);
export const isMeasureConcept = (concept: string): concept is MeasureConcept => measures.has(concept);

/** Orders for several tests at once. */
export const PANELS = {
  'blood-count-order': ['lymphocytes', 'neutrophils', 'haemoglobin', 'platelets'],
  'basic-metabolic-order': ['urea', 'sodium', 'potassium', 'creatinine'],
  'comprehensive-metabolic-order': ['urea', 'sodium', 'potassium', 'creatinine', 'ast', 'alt'],
  'liver-panel-order': ['ast', 'alt'],
} as const satisfies Record<string, readonly Quantity[]>;

/** What an entry that is `not-alert` may also say, from the least awake to the most. */
export const NOT_ALERT_LEVELS = ['unresponsive', 'responds-to-pain', 'responds-to-voice', 'confused'] as const;

export const GCS_ANSWERS = [
  'gcs-points-1',
  'gcs-points-2',
  'gcs-points-3',
  'gcs-points-4',
  'gcs-points-5',
  'gcs-points-6',
] as const;

// prettier-ignore
const CODED = [
  // Observations that hold a coded answer or a date, or other Observations as components
  'blood-pressure-panel', 'barthel-panel', 'acvpu', 'smoking-status', 'oxygen-delivery', 'sars-cov-2-test',
  'organism-test', 'pregnancy-status', 'news2-panel', 'symptom-onset', 'resuscitation-status', 'dnr-status',
  // Answers and findings
  'alert', 'not-alert', ...NOT_ALERT_LEVELS, 'positive', 'room-air', 'oxygen-therapy', 'smoker', 'never-smoker', 'news2-scale-2',
  'sars-cov-2-detected', 'sars-cov-2-organism', 'critical-result', 'abnormal-result', 'normal-result', 'harmless-observation', 'ferritin', 'arterial-specimen', 'venous-specimen',
  ...GCS_ANSWERS, ...DEVICES,
  // Conditions and Procedures
  'covid-19', 'covid-pneumonia', 'covid-symptom', 'dyspnoea', 'confusion', 'dependency',
  'cerebrovascular-disease', 'peripheral-arterial-disease', 'myocardial-infarction', 'angina', 'heart-failure',
  'atrial-fibrillation', 'arrhythmia', 'life-threatening-arrhythmia', 'pericardial-effusion', 'pulmonary-oedema',
  'ckd-stage-4', 'ckd-stage-5', 'dialysis', 'septic-shock', 'respiratory-failure', 'sepsis', 'shock', 'pulmonary-embolism',
  'long-term-oxygen', 'hypercapnic-failure', 'sleep-apnoea', 'ventilator-dependence', 'extubation',
  'chronic-cardiac-disease', 'chronic-respiratory-disease', 'liver-disease', 'dementia', 'neurological-disease',
  'connective-tissue-disease', 'diabetes', 'hiv', 'malignancy', 'obesity',
  'immunosuppression', 'neutropenia', 'chemotherapy-visit', 'transplant', 'pregnancy', 'not-pregnant', 'postpartum', 'palliative-care', 'treatment-limit', 'not-for-resuscitation', 'for-resuscitation',
  // Medication
  ...DRUG_CONCEPTS,
  'comfort-care', 'harmless', 'coma', 'liver-failure', 'bleeding', 'bleeding-disorder', 'steroid-indication',
  // Encounters and Locations
  'ambulatory-care', 'emergency-care', 'inpatient-care', 'intensive-care', 'discharged-dead',
] as const;

/** No mapping gives these. A Condition or Procedure gets one when it has no code, or codes only in unknown systems. */
type UnreadEntry = 'uncoded-entry' | 'unmapped-entry';

/** A diagnosis that is not listed as harmless gets one of these. A vague one never explains the patient's state. */
type UnlistedDiagnosis = 'other-diagnosis' | 'vague-diagnosis';

/** A result or a vital sign that is no input of ours gets one of these. */
type UnlistedObservation = 'other-result' | 'unknown-vital-sign';

export type Concept =
  | UnlistedObservation
  | UnlistedDiagnosis
  | UnreadEntry
  | MeasureConcept
  | OtherTestId
  | keyof typeof PANELS
  | (typeof CODED)[number];

export const CONCEPTS = [MEASURES, OTHER_TESTS, PANELS].flatMap(Object.keys).concat(CODED) as readonly Concept[];

/**
 * What a code means: a concept, or `not:<concept>` for a code that looks like that concept and must not pass for it.
 */
export type Meaning = Concept | `not:${string}`;

export function vetoOf(concept: Meaning): Meaning {
  if (OXYGEN_DEVICES.some((device) => device === concept)) return 'not:oxygen-therapy';
  if (concept === 'neutropenia' || concept === 'chemotherapy-visit') return 'not:immunosuppression';
  if (concept === 'ionised-calcium') return 'not:calcium';
  const measure = measureOf(concept);
  return `not:${measure ? (measure.family ?? measure.quantity) : concept}`;
}

export const MEANINGS: readonly Meaning[] = [...CONCEPTS, ...new Set(CONCEPTS.map(vetoOf))];
