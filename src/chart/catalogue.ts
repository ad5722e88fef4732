import { type Range, UNKNOWN } from '../common/range.js';

/** Where an input comes from, which decides how long it stays current and how a gap in it is closed. */
export type InputKind = 'demographic' | 'vital' | 'laboratory' | 'bedside' | 'history' | 'complication';

export interface InputDefinition {
  /** Written as in the middle of a sentence. */
  readonly label: string;
  readonly kind: InputKind;
  /** A value outside this is unusable, and an unknown value lies anywhere within it. */
  readonly plausible: Range;
  /** The unit that scores compute in. Only numbers have one; a count has the empty string. */
  readonly unit?: string;
  /** Only yes/no inputs have these: how to ask, and what 0 and 1 are called. */
  readonly question?: string;
  readonly answers?: readonly [no: string, yes: string];
}

function number(label: string, kind: InputKind, low: number, high: number, unit: string): InputDefinition {
  return { label, kind, plausible: { low, high }, unit, question: undefined, answers: undefined };
}

function yesNo(label: string, kind: InputKind, question: string, no = 'no', yes = 'yes'): InputDefinition {
  return { label, kind, plausible: UNKNOWN, unit: undefined, question, answers: [no, yes] };
}

export const INPUTS = {
  age: number('age', 'demographic', 18, 120, 'years'),
  sex: yesNo('sex', 'demographic', 'Female or male?', 'female', 'male'),

  spo2: number('SpO2', 'vital', 30, 100, '%'),
  'on-oxygen': yesNo('air or oxygen', 'bedside', 'On air or on oxygen?', 'on air', 'on oxygen'),
  'respiratory-rate': number('respiratory rate', 'vital', 4, 80, '/min'),
  systolic: number('systolic pressure', 'vital', 40, 300, 'mmHg'),
  diastolic: number('diastolic pressure', 'vital', 10, 200, 'mmHg'),
  pulse: number('pulse', 'vital', 20, 300, '/min'),
  temperature: number('temperature', 'vital', 25, 45, '°C'),
  gcs: number('GCS', 'vital', 3, 15, ''),
  dyspnoea: yesNo('dyspnoea', 'bedside', 'Breathless?'),
  confusion: yesNo('confusion', 'bedside', 'Newly confused, or not alert?'),
  'oxygen-increased': yesNo('more oxygen than usual', 'bedside', 'Needing more oxygen than usual?'),
  'desaturated-on-air': yesNo(
    'SpO2 before oxygen',
    'bedside',
    'What was the SpO2 before oxygen was started?',
    'at least 92% on air',
    'under 92% on air',
  ),

  crp: number('CRP', 'laboratory', 0, 1500, 'mg/L'),
  urea: number('urea', 'laboratory', 0.3, 150, 'mmol/L'),
  creatinine: number('creatinine', 'laboratory', 0.1, 40, 'mg/dL'),
  sodium: number('sodium', 'laboratory', 95, 200, 'mmol/L'),
  'd-dimer': number('D-dimer', 'laboratory', 0, 500_000, 'ng/mL'),
  ast: number('AST', 'laboratory', 1, 50_000, 'U/L'),
  alt: number('ALT', 'laboratory', 1, 50_000, 'U/L'),
  ldh: number('LDH', 'laboratory', 1, 50_000, 'U/L'),
  lymphocytes: number('lymphocytes', 'laboratory', 0, 600, '×10⁹/L'),
  neutrophils: number('neutrophils', 'laboratory', 0, 600, '×10⁹/L'),
  haemoglobin: number('haemoglobin', 'laboratory', 2, 25, 'g/dL'),
  platelets: number('platelets', 'laboratory', 1, 3000, '×10⁹/L'),
  pao2: number('PaO2', 'laboratory', 10, 800, 'mmHg'),

  barthel: number('Barthel index', 'history', 0, 100, ''),
  dependency: yesNo('dependency', 'history', 'Dependent on others for daily living (Barthel index under 60)?'),
  'cardiovascular-disease': yesNo(
    'cardiovascular disease',
    'history',
    'History of stroke or TIA, peripheral arterial disease, infarction, angina, heart failure or atrial fibrillation?',
  ),
  'severe-kidney-disease': yesNo(
    'severe kidney disease',
    'history',
    'Before this illness: dialysis, stage 5 kidney disease or creatinine over 3 mg/dL (265 µmol/L)?',
  ),
  comorbidities: number('comorbidities', 'history', 0, 11, ''),
  'ever-smoked': yesNo('ever smoked', 'history', 'Ever smoked?'),
  'long-term-oxygen': yesNo('long-term oxygen', 'history', 'On long-term oxygen?'),
  'hypercapnic-failure': yesNo('hypercapnic failure', 'history', 'Confirmed hypercapnic respiratory failure?'),
  'spo2-target-88-92': yesNo('SpO2 target of 88–92%', 'history', 'Prescribed an SpO2 target of 88–92%?'),
  'chronic-dialysis': yesNo('chronic dialysis', 'history', 'On chronic dialysis?'),
  immunosuppression: yesNo('immunosuppression', 'history', 'Immunosuppressed?'),
  transplant: yesNo('transplant', 'history', 'Has an organ or stem cell transplant?'),
  'active-cancer': yesNo('active cancer', 'history', 'Has active cancer?'),
  pregnancy: yesNo('pregnancy', 'history', 'Pregnant?'),

  'cardiac-complication': yesNo(
    'new cardiac complication',
    'complication',
    'New in this illness: arrhythmia, pericardial effusion, heart failure or pulmonary oedema?',
  ),
  'life-threatening-arrhythmia': yesNo(
    'life-threatening arrhythmia',
    'complication',
    'New ventricular tachycardia, ventricular fibrillation or complete heart block?',
  ),
  'septic-shock': yesNo('septic shock', 'complication', 'In septic shock?'),
  'acute-dialysis': yesNo('acute dialysis', 'complication', 'Dialysed for acute kidney failure?'),
  ventilation: yesNo('ventilation', 'complication', 'Unplanned ventilation in this illness, invasive or not?'),
  'invasive-ventilation': yesNo('invasive ventilation', 'complication', 'Invasively ventilated now?'),
  'intensive-care': yesNo('intensive care', 'complication', 'Admitted to intensive care in this illness?'),
} as const satisfies Record<string, InputDefinition>;

export type InputId = keyof typeof INPUTS;

export const INPUT_IDS = Object.keys(INPUTS) as InputId[];

export const isInputId = (id: string): id is InputId => Object.hasOwn(INPUTS, id);

export const isLaboratory = (id: InputId): boolean => INPUTS[id].kind === 'laboratory';

/** A normal range. The upper limit is itself a range when the assay method is not known. */
export interface Limits {
  readonly lower: number;
  readonly upper: Range;
}

export interface Value extends Range {
  readonly limits?: Limits | undefined;
}

/** An input that is left out has not been measured or asked. */
export type Inputs = Partial<Record<InputId, Value>>;

export const rangeOf = (inputs: Inputs, id: InputId): Value => inputs[id] ?? INPUTS[id].plausible;

export const isYes = (inputs: Inputs, id: InputId): boolean => inputs[id]?.low === 1;
