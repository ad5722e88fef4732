// The laboratory results that raise the card, or rule out "low" and "stable". This is not a general laboratory alert.
import { OTHER_TESTS, WHITE_COUNT } from '../../chart/inputs/laboratory-tests.js';
import { FERRITIN_WIDTHS } from '../../chart/resources/other-observations.js';
import { amount, change, level, type Rules } from './rule.js';
import {
  BTS_VENTILATION,
  HAWKES_BAY,
  KDIGO,
  NICE_NEUTROPENIA,
  OURS,
  SURVIVING_SEPSIS,
  TYPICAL_LABORATORY,
} from './sources.js';

const DANGEROUS = { effect: 'warning', reason: 'dangerous-result' } as const;
const DOUBTFUL = { effect: 'withholds "low" and "stable"', source: OURS } as const;

/** Each of these has one limit, and needs no other code. Of the rows for one test, the first that fires counts. */
export const RESULT_RULES = {
  'dangerous-lactate': {
    says: 'The lactate is dangerously high.',
    limits: { dangerousLactate: level('lactate', 'at least', 4, [2, 8]) },
    ...DANGEROUS,
    source: SURVIVING_SEPSIS,
  },
  'dangerous-low-sodium': {
    says: 'The sodium is dangerously low.',
    limits: { dangerousLowSodium: level('sodium', 'under', 120, [110, 132]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-high-sodium': {
    says: 'The sodium is dangerously high.',
    limits: { dangerousHighSodium: level('sodium', 'over', 155, [147, 170]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-low-potassium': {
    says: 'The potassium is dangerously low.',
    limits: { dangerousLowPotassium: level('potassium', 'under', 2.8, [2, 3.4]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-high-potassium': {
    says: 'The potassium is dangerously high.',
    limits: { dangerousHighPotassium: level('potassium', 'over', 6.2, [5.3, 7.5]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-platelets': {
    says: 'The platelet count is dangerously low.',
    limits: { dangerousPlatelets: level('platelets', 'under', 50, [10, 120]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-creatinine': {
    says: 'The creatinine is very high, in a patient without severe kidney disease.',
    limits: { dangerousCreatinine: level('creatinine', 'over', 4, [1.5, 10]) },
    unless: 'severe-kidney-disease',
    ...DANGEROUS,
    source: KDIGO,
  },
  'dangerous-haemoglobin': {
    says: 'The haemoglobin is dangerously low.',
    limits: { dangerousHaemoglobin: level('haemoglobin', 'under', 7, [5, 9]) },
    ...DANGEROUS,
    source: HAWKES_BAY,
  },
  'dangerous-ph': {
    says: 'The blood is dangerously acid.',
    limits: { dangerousPh: level('blood-ph', 'under', 7.25, [7.1, 7.35]) },
    ...DANGEROUS,
    source: OURS,
  },
  'dangerous-glucose': {
    says: 'The glucose is dangerously low.',
    limits: { dangerousLowGlucose: level('glucose', 'under', 2.2, [1.5, 3.5]) },
    ...DANGEROUS,
    source: OURS,
  },
  'low-haemoglobin': {
    says: 'The haemoglobin is low.',
    limits: { reassuringHaemoglobin: level('haemoglobin', 'under', 10, [7, 12]) },
    ...DOUBTFUL,
  },
  'high-lactate': {
    says: 'The lactate is raised.',
    limits: { reassuringLactate: level('lactate', 'over', 2, [1.5, 4]) },
    ...DOUBTFUL,
    source: SURVIVING_SEPSIS,
  },
  'high-creatinine': {
    says: 'The creatinine is high, in a patient without severe kidney disease.',
    limits: { reassuringCreatinine: level('creatinine', 'over', 2, [1.2, 4]) },
    unless: 'severe-kidney-disease',
    ...DOUBTFUL,
  },
  'high-urea': {
    says: 'The urea is very high, in a patient without severe kidney disease.',
    limits: { reassuringUrea: level('urea', 'over', 20, [10, 50]) },
    unless: 'severe-kidney-disease',
    ...DOUBTFUL,
  },
  'low-sodium': {
    says: 'The sodium is low.',
    limits: { reassuringLowSodium: level('sodium', 'under', 130, [120, 135]) },
    ...DOUBTFUL,
  },
  'high-sodium': {
    says: 'The sodium is high.',
    limits: { reassuringHighSodium: level('sodium', 'over', 150, [145, 160]) },
    ...DOUBTFUL,
  },
  'low-potassium': {
    says: 'The potassium is low.',
    limits: { reassuringLowPotassium: level('potassium', 'under', 3, [2.5, 3.5]) },
    ...DOUBTFUL,
  },
  'high-potassium': {
    says: 'The potassium is high.',
    limits: { reassuringHighPotassium: level('potassium', 'over', 5.5, [5, 6.5]) },
    ...DOUBTFUL,
  },
  'low-platelets': {
    says: 'The platelet count is low.',
    limits: { reassuringPlatelets: level('platelets', 'under', 100, [50, 150]) },
    ...DOUBTFUL,
  },
  'low-glucose': {
    says: 'The glucose is low.',
    limits: { reassuringLowGlucose: level('glucose', 'under', 3.5, [2.2, 4.5]) },
    ...DOUBTFUL,
  },
  'high-glucose': {
    says: 'The glucose is high.',
    limits: { reassuringHighGlucose: level('glucose', 'over', 16.7, [11, 30]) },
    ...DOUBTFUL,
  },
  'low-ph': {
    says: 'The blood is acid.',
    limits: { reassuringLowPh: level('blood-ph', 'under', 7.3, [7.2, 7.38]) },
    ...DOUBTFUL,
  },
  'high-ph': {
    says: 'The blood is alkaline.',
    limits: { reassuringHighPh: level('blood-ph', 'over', 7.55, [7.45, 7.65]) },
    ...DOUBTFUL,
  },
  'high-alt': {
    says: 'The ALT is about five times its usual upper limit.',
    limits: { reassuringAlt: level('alt', 'over', 200, [80, 1000]) },
    ...DOUBTFUL,
  },
  'high-ast': {
    says: 'The AST is about five times its usual upper limit.',
    limits: { reassuringAst: level('ast', 'over', 200, [80, 1000]) },
    ...DOUBTFUL,
  },
  'high-neutrophils': {
    says: 'The neutrophil count is high.',
    limits: { reassuringHighNeutrophils: level('neutrophils', 'over', 15, [8, 30]) },
    ...DOUBTFUL,
  },
  'high-inr': {
    says: 'The INR is high.',
    limits: { reassuringInr: level('inr', 'over', 3.5, [1.5, 6]) },
    ...DOUBTFUL,
  },
  'high-pco2': {
    says: 'A pCO2 that is not known to be venous is high.',
    limits: { reassuringPco2: level('pco2', 'over', 7, [6, 10]) },
    ...DOUBTFUL,
  },
  'high-troponin': {
    says: 'The troponin is high, whatever the assay.',
    limits: { reassuringTroponin: level('troponin', 'over', 100, [14, 1000]) },
    ...DOUBTFUL,
  },
  'low-pao2': {
    says: 'The PaO2 is low.',
    limits: { reassuringPao2: level('pao2', 'under', 60, [45, 85]) },
    ...DOUBTFUL,
  },
  'low-neutrophils': {
    says: 'The neutrophil count is low.',
    limits: { reassuringNeutrophils: level('neutrophils', 'under', 1, [0.1, 2]) },
    ...DOUBTFUL,
  },
  'high-crp': {
    says: 'The CRP is far higher than is usual in COVID-19.',
    limits: { reassuringCrp: level('crp', 'over', 300, [100, 500]) },
    ...DOUBTFUL,
  },
  'high-d-dimer': {
    says: 'The D-dimer is far higher than is usual in COVID-19, whatever the assay.',
    limits: { reassuringDDimer: level('d-dimer', 'over', 5000, [1000, 50_000]) },
    ...DOUBTFUL,
  },
  'high-ldh': {
    says: 'The LDH is far higher than is usual in COVID-19, whatever the assay.',
    limits: { reassuringLdh: level('ldh', 'over', 1500, [500, 5000]) },
    ...DOUBTFUL,
  },
  'high-lymphocytes': {
    says: 'The lymphocyte count is very high.',
    limits: { reassuringHighLymphocytes: level('lymphocytes', 'over', 30, [5, 100]) },
    ...DOUBTFUL,
  },
  'high-platelets': {
    says: 'The platelet count is very high.',
    limits: { reassuringHighPlatelets: level('platelets', 'over', 1000, [450, 2000]) },
    ...DOUBTFUL,
  },
  'high-haemoglobin': {
    says: 'The haemoglobin is very high.',
    limits: { reassuringHighHaemoglobin: level('haemoglobin', 'over', 20, [17, 23]) },
    ...DOUBTFUL,
  },
} as const satisfies Rules;

const TYPICAL_INTERVALS = [WHITE_COUNT, ...Object.values(OTHER_TESTS)]
  .map(({ label, typical: [low, high], unit }) => `${label} ${low} to ${high} ${unit}`)
  .join(', ');

/** The logic of these is in results.ts, result-changes.ts and paired-results.ts, in the folder above. */
export const OTHER_RESULT_RULES = {
  'doubled-creatinine': {
    says: 'The creatinine has doubled from its baseline, which is the lowest of the week before and the last before that in a year.',
    limits: { dangerousCreatinineRise: amount('creatinine', 'at least', 2, '× baseline', [1.3, 4]) },
    reads: ['creatinine'],
    ...DANGEROUS,
    source: KDIGO,
  },
  'risen-high-creatinine': {
    says: 'The creatinine has risen from that baseline to a very high level, with or without kidney disease.',
    limits: {
      risingHighCreatinine: amount('creatinine', 'at least', 1.5, '× baseline', [1.2, 3]),
      risenHighCreatinine: level('creatinine', 'over', 4, [1.5, 10]),
    },
    ...DANGEROUS,
    source: OURS,
  },
  'risen-creatinine': {
    says: 'The creatinine has risen from that baseline as far as the first stage of acute kidney injury.',
    limits: { reassuringCreatinineRise: amount('creatinine', 'at least', 1.5, '× baseline', [1.2, 3]) },
    reads: ['creatinine'],
    ...DOUBTFUL,
    source: KDIGO,
  },
  'unusual-kidney-result': {
    says: 'In severe kidney disease without dialysis, a urea or creatinine that would otherwise count is above its last value in the year before this illness, or has no such value.',
    limits: { unusualKidneyRise: amount('urea or creatinine', 'at least', 1.25, '× its usual value', [1.1, 2]) },
    onlyWith: 'severe-kidney-disease',
    ...DOUBTFUL,
  },
  'fallen-haemoglobin': {
    says: 'The haemoglobin has fallen far within a week.',
    limits: { fallingHaemoglobin: change('fall', 'haemoglobin', 3, [1.5, 6]) },
    ...DOUBTFUL,
  },
  'fallen-platelets': {
    says: 'The platelet count has fallen far within two weeks, as it may on heparin.',
    limits: { fallingPlatelets: amount('fall in platelets', 'at least', 50, '%', [30, 80]) },
    reads: ['platelets'],
    ...DOUBTFUL,
  },
  'fallen-sodium': {
    says: 'The sodium has fallen far within two days, to below normal.',
    limits: {
      fallingSodium: change('fall', 'sodium', 10, [5, 20]),
      fallenSodium: level('sodium', 'under', 135, [130, 145]),
    },
    ...DOUBTFUL,
  },
  'risen-sodium': {
    says: 'The sodium has risen far within two days, as it does with dehydration or when a low one is corrected too fast.',
    limits: { risingSodium: change('rise', 'sodium', 12, [6, 20]) },
    ...DOUBTFUL,
  },
  'risen-troponin': {
    says: 'The troponin has risen within a week, to more than a trace.',
    limits: {
      risingTroponin: amount('troponin', 'at least', 1.5, '× its earlier value', [1.2, 5]),
      risenTroponin: level('troponin', 'over', 20, [5, 100]),
    },
    ...DOUBTFUL,
  },
  'acidotic-hypercapnia': {
    says: 'The blood is acid, with a high pCO2 that is not known to be venous.',
    limits: {
      hypercapnicPh: level('blood-ph', 'under', 7.35, [7.25, 7.38]),
      hypercapnicPco2: level('pco2', 'over', 6.5, [5.5, 9]),
    },
    ...DANGEROUS,
    source: BTS_VENTILATION,
  },
  'febrile-neutropenia': {
    says: 'The patient has had a fever in the last 24 hours, and the last neutrophil count of this stay, or since a week before the diagnosis, is very low.',
    limits: {
      neutropenicFever: level('temperature', 'at least', 38, [37.4, 38.5]),
      neutropenicCount: level('neutrophils', 'at most', 0.5, [0.2, 1.5]),
    },
    effect: 'critical',
    reason: 'febrile-neutropenia',
    source: NICE_NEUTROPENIA,
  },
  'possible-neutropenic-sepsis': {
    says: 'The patient has had a fever in the last 24 hours, with a diagnosis of neutropenia or after recent chemotherapy, and has no current neutrophil count, or one that is low.',
    limits: {
      chemotherapyFever: level('temperature', 'at least', 38, [37.4, 38.5]),
      chemotherapyDays: amount('time since chemotherapy', 'at most', 42, 'days', [14, 180]),
      outdatedCountHours: amount('age of any count at the last fever', 'over', 24, 'hours', [6, 72]),
    },
    reads: ['immunosuppression', 'neutrophils'],
    effect: 'warning',
    reason: 'possible-neutropenia',
    source: `${NICE_NEUTROPENIA}, and so are the two periods`,
  },
  'unexplained-result': {
    says: `A result that no score weighs, and that is not listed as harmless, lies far outside its own reference interval by any one of these measures, or has none and is positive or flagged abnormal, or is outside it at all under an unmapped code with the name of a test that has limits here, or is a drug level above its range; a ferritin counts only beyond ${FERRITIN_WIDTHS} widths.`,
    limits: {
      unexplainedWidths: amount('distance outside the interval', 'over', 2, '× its width', [0.5, 5]),
      unexplainedNarrowWidths: amount(
        'distance outside a narrow interval (an anion gap’s, or one whose lower limit is negative or at least half its upper)',
        'over',
        0.75,
        '× its width',
        [0.25, 5],
      ),
      unexplainedShare: amount('value', 'under', 0.5, '× the lower limit', [0.1, 0.9]),
    },
    ...DOUBTFUL,
  },
  'typical-interval': {
    says: `A result with no reference interval of its own can still be unexplained, since a typical interval stands in for these tests: ${TYPICAL_INTERVALS}.`,
    effect: 'as the rule that it meets',
    source: TYPICAL_LABORATORY,
  },
  'marked-critical': {
    says: 'The laboratory has marked a result as critical, whatever the test, unless it is a test for SARS-CoV-2.',
    reads: ['critical-result'],
    ...DANGEROUS,
    source: OURS,
  },
  'old-result': {
    says: 'A dangerous result is over 48 hours old and was not repeated, so it is named and no longer raises the card.',
    ...DOUBTFUL,
  },
} as const satisfies Rules;
