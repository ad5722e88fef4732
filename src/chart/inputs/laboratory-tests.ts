// Every laboratory input. A new one is an entry here, with its codes and units in mappings/.
import { exactly } from '../../common/range.js';
import type { Limits } from '../limits.js';

export interface LaboratoryTest {
  readonly label: string;
  readonly unit: string;
  readonly plausible: readonly [low: number, high: number];
  /** Ours. It only tells which of two values is the worse. */
  readonly normal: readonly [low: number, high: number];
  /** The search that it is fetched in, if not `labs`. */
  readonly source?: 'bloodCount' | 'creatinine' | 'flaggedTests';
  /** Other concepts that measure it, such as a particular assay. */
  readonly variants?: readonly string[];
  /** Our default limits for each assay. They serve when neither the result nor the site gives any. */
  readonly limits?: Readonly<Record<string, Limits>>;
}

const UREA_NITROGEN_MG_DL_PER_MMOL_L = 2.8014;
export const UREA_MG_DL_PER_MMOL_L = 6.006;

const upTo = (low: number, high = low): Limits => ({ lower: 0, upper: { low, high } });

// prettier-ignore
export const LABORATORY_TESTS = {
  // The limit is that of the RCOS laboratory, used only where a site asks for CRP as a multiple of it.
  crp: { label: 'CRP', unit: 'mg/L', plausible: [0, 1500], normal: [0, 10], limits: { crp: upTo(5) } },
  urea: {
    label: 'urea', unit: 'mmol/L', plausible: [0.3, 150], normal: [0, 7], variants: ['urea-nitrogen'],
    limits: { urea: { lower: 7 / UREA_NITROGEN_MG_DL_PER_MMOL_L, upper: exactly(20 / UREA_NITROGEN_MG_DL_PER_MMOL_L) } },
  },
  creatinine: { label: 'creatinine', unit: 'mg/dL', plausible: [0.1, 40], normal: [0, 1.2], source: 'creatinine' },
  sodium: { label: 'sodium', unit: 'mmol/L', plausible: [95, 200], normal: [135, 145] },
  potassium: { label: 'potassium', unit: 'mmol/L', plausible: [1, 15], normal: [3.5, 5.2] },
  lactate: { label: 'lactate', unit: 'mmol/L', plausible: [0.1, 50], normal: [0, 2] },
  'd-dimer': {
    label: 'D-dimer', unit: 'ng/mL', plausible: [0, 500_000], normal: [0, 500], variants: ['d-dimer-feu', 'd-dimer-ddu'],
    limits: { 'd-dimer': upTo(250, 500), 'd-dimer-feu': upTo(500), 'd-dimer-ddu': upTo(250) },
  },
  ast: { label: 'AST', unit: 'U/L', plausible: [1, 50_000], normal: [0, 40], limits: { ast: upTo(40) } },
  alt: { label: 'ALT', unit: 'U/L', plausible: [1, 50_000], normal: [0, 40], limits: { alt: upTo(40) } },
  ldh: {
    label: 'LDH', unit: 'U/L', plausible: [1, 50_000], normal: [0, 250],
    variants: ['ldh-lactate-to-pyruvate', 'ldh-pyruvate-to-lactate'],
    limits: { ldh: upTo(250, 414), 'ldh-lactate-to-pyruvate': upTo(250), 'ldh-pyruvate-to-lactate': upTo(414) },
  },
  lymphocytes: { label: 'lymphocytes', unit: '×10⁹/L', plausible: [0, 600], normal: [1, 600], source: 'bloodCount' },
  neutrophils: { label: 'neutrophils', unit: '×10⁹/L', plausible: [0, 600], normal: [1.5, 8], source: 'bloodCount' },
  haemoglobin: { label: 'haemoglobin', unit: 'g/dL', plausible: [2, 25], normal: [12, 25], source: 'bloodCount' },
  platelets: { label: 'platelets', unit: '×10⁹/L', plausible: [1, 3000], normal: [150, 3000], source: 'bloodCount' },
  pao2: { label: 'PaO2', unit: 'mmHg', plausible: [10, 800], normal: [70, 800], variants: ['po2'] },
  glucose: { label: 'glucose', unit: 'mmol/L', plausible: [0.3, 150], normal: [4, 11], source: 'flaggedTests' },
  'blood-ph': { label: 'blood pH', unit: '', plausible: [6.3, 8], normal: [7.35, 7.45], source: 'flaggedTests' },
  pco2: { label: 'pCO2', unit: 'kPa', plausible: [0.5, 35], normal: [4, 6], source: 'flaggedTests' },
  troponin: { label: 'troponin', unit: 'ng/L', plausible: [0, 1_000_000], normal: [0, 14], source: 'flaggedTests' },
  inr: { label: 'INR', unit: '', plausible: [0.4, 30], normal: [0.4, 1.2], source: 'flaggedTests' },
} as const satisfies Record<string, LaboratoryTest>;

type Tests = typeof LABORATORY_TESTS;
export type TestId = keyof Tests;
export type TestConcept = TestId | Extract<Tests[TestId], { variants: unknown }>['variants'][number];
/** The tests that a score may grade against a normal range. */
export type LimitedTest = { [Id in TestId]: Tests[Id] extends { limits: unknown } ? Id : never }[TestId];

export const TEST_ENTRIES = Object.entries(LABORATORY_TESTS) as [TestId, LaboratoryTest][];

export const conceptsOfTest = (id: TestId, { variants = [] }: LaboratoryTest): TestConcept[] =>
  [id, ...variants] as TestConcept[];

export const DEFAULT_LIMITS = Object.fromEntries(
  TEST_ENTRIES.flatMap(([, { limits = {} }]) => Object.entries(limits)),
) as Readonly<Record<LimitedTest, Limits> & Partial<Record<string, Limits>>>;

export interface OtherTest {
  readonly label: string;
  readonly unit: string;
  /** It stands in for the result's own reference interval, when the laboratory sends none. */
  readonly typical: readonly [low: number, high: number];
  /** Its whole name, by which it is known under a local code that is not mapped. */
  readonly names: string;
}

/** Tests that are no input, but whose extremes mean another illness. docs/rules.md has the source of the intervals. */
// prettier-ignore
export const OTHER_TESTS = {
  calcium: { label: 'calcium', unit: 'mmol/L', typical: [2.1, 2.57], names: '(?:total |corrected |adjusted )?calcium' },
  'ionised-calcium': { label: 'ionised calcium', unit: 'mmol/L', typical: [1.12, 1.32], names: '(?:ioni[sz]ed|free) calcium' },
  magnesium: { label: 'magnesium', unit: 'mmol/L', typical: [0.66, 1.07], names: 'magnesium' },
  phosphate: { label: 'phosphate', unit: 'mmol/L', typical: [0.87, 1.45], names: 'phosphate|phosphorus' },
  bicarbonate: { label: 'bicarbonate', unit: 'mmol/L', typical: [22, 32], names: 'bicarbonate|hco3' },
  ketones: { label: 'ketones', unit: 'mmol/L', typical: [0, 0.6], names: 'ketones|beta.?hydroxybutyrate' },
  bilirubin: { label: 'bilirubin', unit: 'mg/dL', typical: [0, 1.5], names: '(?:total )?bilirubin(?:,? total)?' },
  ammonia: { label: 'ammonia', unit: 'µmol/L', typical: [10, 60], names: 'ammonia' },
  lipase: { label: 'lipase', unit: 'U/L', typical: [0, 60], names: 'lipase' },
  'creatine-kinase': { label: 'creatine kinase', unit: 'U/L', typical: [0, 322], names: 'creatine kinase|cp?k' },
  hcg: { label: 'hCG', unit: 'IU/L', typical: [0, 5], names: '(?:beta.?)?hcg' },
} as const satisfies Record<string, OtherTest>;

export type OtherTestId = keyof typeof OTHER_TESTS;

export const isOtherTest = (meaning: string): meaning is OtherTestId => meaning in OTHER_TESTS;

/** The white count is read as a number, to work out the other counts, and is otherwise judged like those tests. */
export const WHITE_COUNT: OtherTest = {
  label: 'white cells',
  unit: '×10⁹/L',
  typical: [4, 11],
  names: 'wbc|white (?:blood )?cells?|leu[ck]ocytes',
};
