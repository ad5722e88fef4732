// The vocabulary that mappings/ and a site's own mapping files translate codes into.
import { INPUTS } from './catalogue.js';
import type { Range } from '../common/range.js';

/** Numbers that are no input of any score, but that inputs are worked out from. */
const HELPER_QUANTITIES = {
  'oxygen-flow': { label: 'oxygen flow', unit: 'L/min', plausible: { low: 0, high: 120 } },
  fio2: { label: 'FiO2', unit: '%', plausible: { low: 20, high: 100 } },
  'spo2-target': { label: 'SpO2 target', unit: '%', plausible: INPUTS.spo2.plausible },
  lactate: { label: 'lactate', unit: 'mmol/L', plausible: { low: 0.1, high: 50 } },
  potassium: { label: 'potassium', unit: 'mmol/L', plausible: { low: 1, high: 15 } },
  leukocytes: { label: 'white cells', unit: '×10⁹/L', plausible: { low: 0, high: 1000 } },
  'lymphocytes-percent': { label: 'lymphocytes', unit: '%', plausible: { low: 0, high: 100 } },
  'neutrophils-percent': { label: 'neutrophils', unit: '%', plausible: { low: 0, high: 100 } },
  'gcs-eye': { label: 'GCS eyes', unit: '', plausible: { low: 1, high: 4 } },
  'gcs-verbal': { label: 'GCS verbal', unit: '', plausible: { low: 1, high: 5 } },
  'gcs-motor': { label: 'GCS motor', unit: '', plausible: { low: 1, high: 6 } },
} as const;

export const QUANTITIES: Record<Quantity, { label: string; unit?: string; plausible: Range }> = {
  ...INPUTS,
  ...HELPER_QUANTITIES,
};

export type Quantity = keyof typeof INPUTS | keyof typeof HELPER_QUANTITIES;

export interface Measure {
  readonly quantity: Quantity;
  /** The table in mappings/units.json, where it is not the quantity's own. */
  readonly units?: string;
  /** `not:<family>` on any coding vetoes the measure. The family is the quantity unless stated. */
  readonly family?: string;
  /** What the code says beside its number. */
  readonly implies?: 'room-air' | 'oxygen-therapy' | 'non-invasive-ventilation';
}

/** Concepts whose Observations hold a number. One named after its quantity is the general one; the others win over it. */
export const MEASURES = {
  systolic: { quantity: 'systolic', family: 'blood-pressure' },
  diastolic: { quantity: 'diastolic', family: 'blood-pressure' },
  pulse: { quantity: 'pulse' },
  'respiratory-rate': { quantity: 'respiratory-rate' },
  // The code does not say that the patient is intubated, and assuming so would silence a critical card.
  'respiratory-rate-ventilator': { quantity: 'respiratory-rate', implies: 'non-invasive-ventilation' },
  temperature: { quantity: 'temperature' },
  spo2: { quantity: 'spo2' },
  'spo2-room-air': { quantity: 'spo2', implies: 'room-air' },
  'spo2-on-oxygen': { quantity: 'spo2', implies: 'oxygen-therapy' },
  'spo2-target': { quantity: 'spo2-target' },
  'oxygen-flow': { quantity: 'oxygen-flow' },
  fio2: { quantity: 'fio2' },
  pao2: { quantity: 'pao2' },
  po2: { quantity: 'pao2' },
  lactate: { quantity: 'lactate' },
  potassium: { quantity: 'potassium' },
  gcs: { quantity: 'gcs' },
  'gcs-eye': { quantity: 'gcs-eye' },
  'gcs-verbal': { quantity: 'gcs-verbal' },
  'gcs-motor': { quantity: 'gcs-motor' },
  barthel: { quantity: 'barthel' },
  crp: { quantity: 'crp' },
  urea: { quantity: 'urea' },
  'urea-nitrogen': { quantity: 'urea', units: 'urea-nitrogen' },
  creatinine: { quantity: 'creatinine' },
  'd-dimer': { quantity: 'd-dimer' },
  'd-dimer-feu': { quantity: 'd-dimer' },
  'd-dimer-ddu': { quantity: 'd-dimer' },
  ast: { quantity: 'ast' },
  alt: { quantity: 'alt' },
  ldh: { quantity: 'ldh' },
  'ldh-lactate-to-pyruvate': { quantity: 'ldh' },
  'ldh-pyruvate-to-lactate': { quantity: 'ldh' },
  sodium: { quantity: 'sodium' },
  haemoglobin: { quantity: 'haemoglobin' },
  platelets: { quantity: 'platelets' },
  leukocytes: { quantity: 'leukocytes' },
  lymphocytes: { quantity: 'lymphocytes' },
  'lymphocytes-percent': { quantity: 'lymphocytes-percent', family: 'lymphocytes' },
  neutrophils: { quantity: 'neutrophils' },
  'neutrophils-percent': { quantity: 'neutrophils-percent', family: 'neutrophils' },
} as const satisfies Record<string, Measure>;

export type MeasureConcept = keyof typeof MEASURES;

const measures: ReadonlyMap<string, Measure> = new Map(Object.entries(MEASURES));
export const measureOf = (concept: string): Measure | undefined => measures.get(concept);
export const isMeasureConcept = (concept: string): concept is MeasureConcept => measures.has(concept);

/** Orders for several tests at once. */
export const PANELS = {
  'blood-count-order': ['lymphocytes', 'neutrophils', 'haemoglobin', 'platelets'],
  'basic-metabolic-order': ['urea', 'sodium', 'creatinine'],
  'comprehensive-metabolic-order': ['urea', 'sodium', 'creatinine', 'ast', 'alt'],
  'liver-panel-order': ['ast', 'alt'],
} as const satisfies Record<string, readonly Quantity[]>;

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
  // Observations that hold a coded answer, or other Observations as components
  'blood-pressure-panel', 'barthel-panel', 'acvpu', 'smoking-status', 'oxygen-delivery', 'sars-cov-2-test',
  'pregnancy-status', 'news2-panel',
  // Answers and findings
  'alert', 'not-alert', 'positive', 'room-air', 'oxygen-therapy', 'smoker', 'never-smoker', 'news2-scale-2',
  'sars-cov-2-detected', ...GCS_ANSWERS,
  // Conditions and Procedures
  'covid-19', 'dyspnoea', 'confusion', 'dependency',
  'cerebrovascular-disease', 'peripheral-arterial-disease', 'myocardial-infarction', 'angina', 'heart-failure',
  'atrial-fibrillation', 'arrhythmia', 'life-threatening-arrhythmia', 'pericardial-effusion', 'pulmonary-oedema',
  'ckd-stage-4', 'ckd-stage-5', 'dialysis', 'septic-shock',
  'long-term-oxygen', 'hypercapnic-failure', 'sleep-apnoea',
  'invasive-ventilation', 'non-invasive-ventilation', 'cpap', 'ventilator-dependence',
  'chronic-cardiac-disease', 'chronic-respiratory-disease', 'liver-disease', 'dementia', 'neurological-disease',
  'connective-tissue-disease', 'diabetes', 'hiv', 'malignancy', 'obesity',
  'immunosuppression', 'transplant', 'pregnancy',
  'ventilation', 'extubation', 'palliative-care', 'treatment-limit', 'for-resuscitation', 'resuscitation-status',
  'oxygen-cannula', 'oxygen-mask', 'oxygen-venturi', 'oxygen-reservoir', 'oxygen-high-flow',
  'organism-test', 'sars-cov-2-organism', 'symptom-onset', 'arterial-specimen', 'venous-specimen', 'critical-result',
  'glucose', 'troponin', 'blood-ph', 'pco2', 'calcium', 'inr',
  // Encounters
  'ambulatory-care', 'discharged-dead', 'emergency-care', 'inpatient-care', 'intensive-care',
] as const;

/** Given by the reader, never by a mapping: to a Condition with no code, or with codes only in unknown systems. */
type UnreadDiagnosis = 'uncoded-diagnosis' | 'unmapped-diagnosis';

export type Concept = UnreadDiagnosis | MeasureConcept | keyof typeof PANELS | (typeof CODED)[number];

export const CONCEPTS = [...Object.keys(MEASURES), ...Object.keys(PANELS), ...CODED] as readonly Concept[];

/** A concept, or a look-alike that vetoes it. */
export type Meaning = Concept | `not:${string}`;

export function vetoOf(concept: Meaning): Meaning {
  const measure = measureOf(concept);
  return `not:${measure ? (measure.family ?? measure.quantity) : concept}`;
}

export const MEANINGS: readonly Meaning[] = [...CONCEPTS, ...new Set(CONCEPTS.map(vetoOf))];
