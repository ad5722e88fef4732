// Guesses from names, for a person to judge. Nothing here is ever applied: a chart is not read by display text.
import { INPUT_IDS, INPUTS } from '../../chart/catalogue.js';
import {
  type Concept,
  CONCEPTS,
  DEVICES,
  isMeasureConcept,
  type MeasureConcept,
  PANELS,
} from '../../chart/concepts.js';
import { isOtherTest } from '../../chart/inputs/laboratory-tests.js';
import type { CodeTable, Mappings } from '../../chart/mapping-files.js';
import type { Units } from '../../chart/units.js';
import { wordsIn } from '../sources/tables/names.js';
import { OTHER_SPELLINGS, USUAL_NAMES } from '../sources/tables/usual-headers.js';

/** Where a name is used: a type of resource, an Observation's value, or an Encounter's discharge disposition. */
export interface Usage {
  readonly display: string | undefined;
  readonly usedIn: string;
  /** Only when its value is a number. */
  readonly unit: string | undefined;
}

const readFrom = (source: 'conditions' | 'procedures' | 'orders'): Concept[] =>
  INPUT_IDS.flatMap((id) => INPUTS[id].from[source] ?? []);

const BREATHING: Concept[] = ['room-air', 'oxygen-therapy', 'extubation', ...DEVICES];
const TESTS = CONCEPTS.filter((concept) => isMeasureConcept(concept) || isOtherTest(concept));

/** The concepts that are read in each place. */
// prettier-ignore
const SUITED: Partial<Record<string, readonly Concept[]>> = {
  Observation: [
    ...TESTS, ...BREATHING, 'blood-pressure-panel', 'acvpu', 'smoking-status', 'oxygen-delivery', 'sars-cov-2-test',
    'pregnancy-status', 'symptom-onset', 'resuscitation-status', 'dyspnoea', 'confusion',
  ],
  Answer: [...BREATHING, 'positive', 'alert', 'not-alert', 'smoker', 'never-smoker', 'treatment-limit', 'for-resuscitation'],
  Condition: ['covid-19', ...readFrom('conditions')],
  Procedure: readFrom('procedures'),
  ServiceRequest: [...TESTS, ...(Object.keys(PANELS) as Concept[]), ...readFrom('orders')],
  Consent: readFrom('orders'),
  Flag: readFrom('orders'),
  Encounter: ['ambulatory-care', 'emergency-care', 'inpatient-care', 'intensive-care'],
  Disposition: ['discharged-dead'],
};

/** What wards and laboratories say, and no official name does. */
const EVERYDAY_NAMES: Partial<Record<Concept, string>> = {
  'oxygen-delivery': 'oxygen device, o2 device, o2 delivery device, oxygen delivery device, oxygen delivery method',
  'blood-pressure-panel': 'blood pressure, bp',
  acvpu: 'avpu, level of consciousness',
  lymphocytes: 'lymphocyte, lymphs',
  neutrophils: 'neutrophil',
  platelets: 'platelet',
  troponin: 'troponin i, troponin t',
  ventilation: 'ventilator, ventilated',
  'invasive-ventilation': 'intubation, endotracheal tube',
  'non-invasive-ventilation': 'niv, noninvasive ventilation',
  dialysis: 'haemodialysis, haemofiltration, crrt',
  'inpatient-care': 'inpatient',
  'emergency-care': 'emergency',
  'ambulatory-care': 'outpatient, ambulatory',
  'intensive-care': 'icu',
  'discharged-dead': 'died, dead, deceased, death',
};

/** These leave a test what it is. Any other word may make it a different one, as "ratio", "urine" and "mean" do. */
const HARMLESS = new Set(
  (
    'serum plasma blood whole level lvl count abs absolute auto automated total value result measured poc quant ' +
    'quantitative ser plas or in the hs hypersensitive high sensitivity oral tympanic axillary cuff noninvasive r'
  ).split(' '),
);
/** A diagnosis or a procedure with one of these is about the thing, and is not the thing. */
const DENIALS =
  /\b(?:no|not|non|without|family|screening|risk|rule|suspected|negative|exposure|contact|vaccin\w*|education|assessment|evaluation|consult\w*|referral|declined|catheter|access|scan|perfusion|tube|donor|hypertension|insipidus|gestational|prediabetes|test|associated|filter|tubal|ectopic)\b/;
const COUNTS_WHEN_PAST: readonly string[] = [
  'cerebrovascular-disease',
  'myocardial-infarction',
  'smoker',
  'transplant',
];
const OTHER_SPECIMEN = /\b(?:urine|fluid|csf|stool|dialysate|cord|marrow|saliva|tissue)\b/i;
const SHARE = /%|percent(?:age)?|\/100 leukocytes/i;
const LONGEST_PHRASE = 8;

/** With British and American spellings made alike. */
const wordsOf = (text: string): string[] => wordsIn(text).replace(/[ao]e/g, 'e').split(' ');

/** A LOINC name goes on with its property, specimen and method. */
const coreOf = (name: string): string =>
  wordsOf(name.replace(/ \[[^\]]*\]| (?:in (?:Serum|Blood|Plasma|Arterial|Platelet)|by ).*/g, ''))
    .filter((word) => !HARMLESS.has(word))
    .sort()
    .join(' ');

export const officialNames = ({ concepts }: CodeTable): [concept: string, name: string][] =>
  Object.entries(concepts).flatMap(([concept, codes]) =>
    Object.values(codes).map((name): [string, string] => [concept, name]),
  );

function index(names: readonly (readonly [string, string])[], keyOf: (name: string) => string): Map<string, string[]> {
  const concepts = new Map<string, string[]>();
  for (const [concept, name] of names) {
    const key = keyOf(name);
    const known = concepts.get(key) ?? [];
    if (key !== '' && !known.includes(concept)) concepts.set(key, [...known, concept]);
  }
  return concepts;
}

export class Guesser {
  private readonly byCore: ReadonlyMap<string, readonly string[]>;
  private readonly byPhrase: ReadonlyMap<string, readonly string[]>;

  constructor(
    { codeTables, answers }: Mappings,
    private readonly units: Units,
  ) {
    const listed = Object.entries({ ...USUAL_NAMES, temperature: ['temp', ...USUAL_NAMES.temp] });
    const names = [
      ...CONCEPTS.map((concept) => [concept, concept] as const),
      ...Object.entries(OTHER_SPELLINGS).map(([name, concept]) => [concept, name] as const),
      ...Object.entries(EVERYDAY_NAMES).flatMap(([concept, text]) =>
        text.split(', ').map((name) => [concept, name] as const),
      ),
      ...[...listed, ...Object.entries(answers)].flatMap(([concept, all]) =>
        all.map((name) => [concept, name] as const),
      ),
      // Without its property, LOINC's name for pCO2 is that of total carbon dioxide too.
      ...codeTables.flatMap(officialNames).filter(([concept]) => concept !== 'pco2'),
    ];
    this.byCore = index(names, coreOf);
    this.byPhrase = index(names, (name) => wordsOf(name.replace(/ \(.*\)$/, '')).join(' '));
  }

  conceptOf({ display = '', usedIn, unit }: Usage): string | undefined {
    const suited: readonly string[] = SUITED[usedIn] ?? [];
    if (usedIn === 'Observation' && (unit !== undefined || display.includes('['))) {
      const named = OTHER_SPECIMEN.test(display) ? [] : this.byCore.get(coreOf(display));
      return (unit !== undefined && this.measureOf(display, unit)) || named?.find(isOtherTest);
    }
    // "Heart rhythm" has no number, and so is no pulse.
    const suits = (concept: string): boolean =>
      suited.includes(concept) && (usedIn !== 'Observation' || !isMeasureConcept(concept));
    const words = wordsOf(display);
    const whole = this.byPhrase.get(words.join(' '))?.find(suits);
    if (whole || OTHER_SPECIMEN.test(display)) return whole;
    if (['Condition', 'Procedure', 'Encounter', 'Disposition'].includes(usedIn)) return this.longestIn(words, suits);
    return this.byCore.get(coreOf(display))?.find(suits);
  }

  /** The whole name must be that of the test, and the unit one of its own, if there is a unit. */
  measureOf(name: string, unit: string): MeasureConcept | undefined {
    if (OTHER_SPECIMEN.test(name)) return undefined;
    const isShare = unit === '%' || SHARE.test(name);
    const own = name
      .replace(SHARE, ' ')
      .replace(/\(([^()]*)\)/g, (part, inner: string) => (this.byCore.has(coreOf(inner)) ? ' ' : part));
    const concepts = (this.byCore.get(coreOf(own)) ?? []).flatMap((concept) => {
      const share = `${concept}-percent`;
      if (concept === 'pao2' && !/arterial|pao2/i.test(name)) return 'po2';
      return isShare && isMeasureConcept(share) ? share : concept;
    });
    return concepts.filter(isMeasureConcept).find((concept) => unit === '' || this.units.find(concept, unit));
  }

  private longestIn(words: readonly string[], suits: (concept: string) => boolean): string | undefined {
    for (let length = Math.min(words.length, LONGEST_PHRASE); length > 0; length--) {
      for (let start = 0; start + length <= words.length; start++) {
        const concept = this.byPhrase.get(words.slice(start, start + length).join(' '))?.find(suits);
        if (!concept) continue;
        const rest = words.toSpliced(start, length).join(' ');
        return DENIALS.test(rest) || (/\bhistory\b/.test(rest) && !COUNTS_WHEN_PAST.includes(concept))
          ? undefined
          : concept;
      }
    }
    return undefined;
  }
}
