// Where in a record each input is looked for. The prefetch templates are derived from this and from mappings/.
import type { Topic } from '../chart/chart.js';
import type { Concept } from '../chart/concepts.js';
import { EPISODE_DAYS } from '../chart/episode.js';
import { LABORATORY_HOURS, VITAL_HOURS } from '../chart/view.js';

export interface Source {
  readonly key: string;
  /** What the card calls it when it could not be read. */
  readonly label: string;
  readonly resourceType: 'Patient' | 'Condition' | 'Encounter' | 'Observation' | 'Procedure' | 'ServiceRequest';
  /** What it informs and, for Observations, the concepts to search for. */
  readonly topics: Partial<Record<Topic, readonly Concept[]>>;
  readonly parameters?: string;
  /** How many the EHR is asked to prefetch; of Observations, for each input in the key. */
  readonly count?: number;
  /** How far back it matters. Left out: at any time. */
  readonly hours?: number;
  /** Charted at the bedside. Epic returns these row by row, whatever order is asked for. */
  readonly isFlowsheet?: boolean;
}

const informs = (...topics: Topic[]): Source['topics'] => Object.fromEntries(topics.map((topic) => [topic, []]));

const NEWEST_FIRST = '_sort=-date';
const GCS: readonly Concept[] = ['gcs', 'gcs-eye', 'gcs-verbal', 'gcs-motor'];

const observations = (
  key: string,
  label: string,
  count: number,
  hours: number | undefined,
  topics: Source['topics'],
): Source => ({
  key,
  label,
  resourceType: 'Observation',
  parameters: NEWEST_FIRST,
  count,
  hours,
  topics,
  isFlowsheet: hours === VITAL_HOURS,
});

// Frequent and rare results have separate keys, so that hourly vital signs cannot push a rare one off a page.
export const SOURCES: readonly Source[] = [
  { key: 'patient', label: 'the patient’s details', resourceType: 'Patient', topics: informs('patient') },
  {
    key: 'conditions',
    label: 'diagnoses and problems',
    resourceType: 'Condition',
    count: 200,
    // prettier-ignore
    topics: informs(
      'covid-19', 'dyspnoea', 'confusion', 'dependency', 'cardiovascular-disease', 'severe-kidney-disease',
      'comorbidities', 'ever-smoked', 'long-term-oxygen', 'hypercapnic-failure', 'chronic-dialysis',
      'immunosuppression', 'transplant', 'active-cancer', 'pregnancy',
      'cardiac-complication', 'life-threatening-arrhythmia', 'septic-shock', 'acute-dialysis',
    ),
  },
  observations('covidTests', 'SARS-CoV-2 tests', 20, EPISODE_DAYS * 24, {
    'covid-19': ['sars-cov-2-test', 'sars-cov-2-detected'],
  }),
  {
    key: 'encounters',
    label: 'encounters',
    resourceType: 'Encounter',
    parameters: NEWEST_FIRST,
    count: 20,
    hours: EPISODE_DAYS * 24,
    topics: informs('encounter', 'intensive-care'),
  },
  {
    key: 'procedures',
    label: 'procedures',
    resourceType: 'Procedure',
    count: 200,
    topics: informs(
      'on-oxygen',
      'severe-kidney-disease',
      'chronic-dialysis',
      'acute-dialysis',
      'ventilation',
      'invasive-ventilation',
    ),
  },
  observations('vitals', 'vital signs', 10, VITAL_HOURS, {
    spo2: ['spo2', 'spo2-room-air', 'spo2-on-oxygen'],
    'respiratory-rate': ['respiratory-rate', 'respiratory-rate-ventilator'],
    // Oracle Health finds a blood pressure only by its panel code.
    systolic: ['blood-pressure-panel', 'systolic'],
    diastolic: ['blood-pressure-panel', 'diastolic'],
    pulse: ['pulse'],
    temperature: ['temperature'],
  }),
  observations('oxygen', 'oxygen therapy', 10, VITAL_HOURS, {
    'on-oxygen': ['oxygen-flow', 'fio2', 'oxygen-delivery', 'room-air', 'oxygen-therapy'],
  }),
  observations('consciousness', 'level of consciousness', 13, VITAL_HOURS, { gcs: GCS, confusion: [...GCS, 'acvpu'] }),
  observations('labs', 'laboratory results', 5, LABORATORY_HOURS, {
    crp: ['crp'],
    urea: ['urea', 'urea-nitrogen'],
    sodium: ['sodium'],
    'd-dimer': ['d-dimer', 'd-dimer-feu', 'd-dimer-ddu'],
    ast: ['ast'],
    alt: ['alt'],
    ldh: ['ldh', 'ldh-lactate-to-pyruvate', 'ldh-pyruvate-to-lactate'],
    pao2: ['pao2'],
  }),
  observations('bloodCount', 'the blood count', 6, LABORATORY_HOURS, {
    lymphocytes: ['lymphocytes', 'lymphocytes-percent', 'leukocytes'],
    neutrophils: ['neutrophils', 'neutrophils-percent', 'leukocytes'],
    haemoglobin: ['haemoglobin'],
    platelets: ['platelets'],
  }),
  observations('creatinine', 'creatinine results', 100, undefined, {
    creatinine: ['creatinine'],
    'severe-kidney-disease': ['creatinine'],
  }),
  observations('assessments', 'smoking, dependency, pregnancy and SpO2 target entries', 30, undefined, {
    'ever-smoked': ['smoking-status'],
    pregnancy: ['pregnancy-status'],
    dependency: ['barthel', 'barthel-panel'],
    barthel: ['barthel', 'barthel-panel'],
    'spo2-target-88-92': ['spo2-target', 'news2-scale-2'],
  }),
  {
    key: 'orders',
    label: 'open orders',
    resourceType: 'ServiceRequest',
    parameters: 'status=active',
    count: 100,
    topics: informs('pending-tests'),
  },
];
