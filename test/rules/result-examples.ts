import type { LimitName } from '../../src/verdict/rules/index.js';
import { dose } from '../support/medication.js';
import { condition, covid, DAYS, observation } from '../support/resources.js';
import { lactate } from '../support/rounds.js';
import { flagged, interval, LABORATORY, named, stay, VITAL_SIGN, well } from './charts.js';
import { example, type Examples, type Outcome } from './example.js';

/** The name, LOINC code and unit of each test. */
const TESTS = {
  lactate: ['lactate', '2524-7', 'mmol/L'],
  sodium: ['sodium', '2951-2', 'mmol/L'],
  potassium: ['potassium', '2823-3', 'mmol/L'],
  platelets: ['platelet count', '777-3', '10*9/L'],
  creatinine: ['creatinine', '2160-0', 'mg/dL'],
  urea: ['urea', '22664-7', 'mmol/L'],
  haemoglobin: ['haemoglobin', '718-7', 'g/dL'],
  ph: ['pH', '2744-1', '[pH]'],
  pco2: ['pCO2', '2019-8', 'kPa'],
  pao2: ['PaO2', '2703-7', 'mm[Hg]'],
  glucose: ['glucose', '14749-6', 'mmol/L'],
  alt: ['ALT', '1742-6', 'U/L'],
  ast: ['AST', '1920-8', 'U/L'],
  neutrophils: ['neutrophil count', '751-8', '10*9/L'],
  inr: ['INR', '6301-6', '{INR}'],
  troponin: ['troponin', '10839-9', 'ng/L'],
  crp: ['CRP', '1988-5', 'mg/L'],
  dDimer: ['D-dimer', '48065-7', 'ng/mL'],
  ldh: ['LDH', '2532-0', 'U/L'],
  lymphocytes: ['lymphocyte count', '731-0', '10*9/L'],
} as const;
type Test = keyof typeof TESTS;

const result = (test: Test, value: number, hoursAgo = 1) =>
  observation(TESTS[test][1], value, TESTS[test][2], hoursAgo);

/** At 30, with no earlier result of the test, so that nothing but the rule stands between the patient and "low". */
function oneResult(limit: LimitName, test: Test, ...sides: [[number, ...Outcome[]], [number, ...Outcome[]]]) {
  const given = `${/^[AEIOU]/.test(TESTS[test][0]) ? 'an' : 'a'} ${TESTS[test][0]} of #`;
  return [example<number>(limit, given, (value) => well({ age: 30, [test]: null }, result(test, value)), ...sides)];
}
const warns = (limit: LimitName, test: Test, past: number, within: number) =>
  oneResult(limit, test, [past, 'warning'], [within, 'info']);
const withholds = (limit: LimitName, test: Test, past: number, within: number) =>
  oneResult(limit, test, [past, 'info', 'tier withheld'], [within, 'tier low']);

/** For a result that a score weighs, so that the tier may not be low on either side. */
const unsettles = (limit: LimitName, test: Test, past: number, within: number) => [
  example<number>(
    limit,
    `steady observations, and ${test === 'ldh' ? 'an' : 'a'} ${TESTS[test][0]} of #`,
    (value) => stay([[13], [1]], result(test, value, 0.5)),
    [past, 'info', 'not called stable'],
    [within, 'called stable'],
  ),
];

const moved = (test: Test, from: number, to: number, days: number) =>
  well({ age: 30, [test]: null }, result(test, from, days * DAYS), result(test, to));

const inStage5 = (from: number, to: number, days: number) =>
  stay(
    [[13], [1]],
    condition('N18.5', 900 * DAYS),
    result('creatinine', from, days * DAYS),
    result('creatinine', to, 0.5),
  );

const afterChemotherapy = (temperature: number, days: number, ...more: unknown[]) =>
  well({ temperature, neutrophils: null }, dose('docetaxel', days * DAYS), ...more);

const magnesium = (value: number, hoursAgo: number, fields: object) =>
  observation('2601-3', value, 'mmol/L', hoursAgo, { ...named('2601-3', 'Magnesium'), ...fields });

const local = (name: string, value: number, low: number, high: number, unit: string) =>
  observation('0', value, unit, 1, { ...LABORATORY, ...named('urn:local|1', name), ...interval(low, high, unit) });

/** One observation of a patient of 30 who is otherwise well. */
const marked = (limit: LimitName, given: string, chart: (value: number) => unknown[], past: number, within: number) => [
  example<number>(limit, given, chart, [past, 'info', 'tier withheld'], [within, 'tier low']),
];
const withDiastolic = (value: number) => well({ age: 30, systolic: 150 }, observation('8462-4', value, 'mm[Hg]'));

// prettier-ignore
export const RESULT_EXAMPLES: Examples = {
  'dangerous-lactate': warns('dangerousLactate', 'lactate', 4, 3.9),
  'dangerous-low-sodium': warns('dangerousLowSodium', 'sodium', 119, 120),
  'dangerous-high-sodium': warns('dangerousHighSodium', 'sodium', 156, 155),
  'dangerous-low-potassium': warns('dangerousLowPotassium', 'potassium', 2.7, 2.8),
  'dangerous-high-potassium': warns('dangerousHighPotassium', 'potassium', 6.3, 6.2),
  'dangerous-platelets': warns('dangerousPlatelets', 'platelets', 49, 50),
  'dangerous-creatinine': warns('dangerousCreatinine', 'creatinine', 4.1, 4),
  'dangerous-haemoglobin': warns('dangerousHaemoglobin', 'haemoglobin', 6.9, 7),
  'dangerous-ph': warns('dangerousPh', 'ph', 7.24, 7.25),
  'dangerous-glucose': warns('dangerousLowGlucose', 'glucose', 2.1, 2.2),
  'low-haemoglobin': withholds('reassuringHaemoglobin', 'haemoglobin', 9.9, 10),
  'high-lactate': withholds('reassuringLactate', 'lactate', 2.1, 2),
  'high-creatinine': withholds('reassuringCreatinine', 'creatinine', 2.1, 2),
  'high-urea': withholds('reassuringUrea', 'urea', 20.1, 20),
  'low-sodium': withholds('reassuringLowSodium', 'sodium', 129, 130),
  'high-sodium': withholds('reassuringHighSodium', 'sodium', 151, 150),
  'low-potassium': withholds('reassuringLowPotassium', 'potassium', 2.9, 3),
  'high-potassium': withholds('reassuringHighPotassium', 'potassium', 5.6, 5.5),
  'low-platelets': withholds('reassuringPlatelets', 'platelets', 99, 100),
  'low-glucose': withholds('reassuringLowGlucose', 'glucose', 3.4, 3.5),
  'high-glucose': withholds('reassuringHighGlucose', 'glucose', 16.8, 16.7),
  'low-ph': withholds('reassuringLowPh', 'ph', 7.29, 7.3),
  'high-ph': withholds('reassuringHighPh', 'ph', 7.56, 7.55),
  'high-alt': withholds('reassuringAlt', 'alt', 201, 200),
  'high-ast': withholds('reassuringAst', 'ast', 201, 200),
  'high-neutrophils': withholds('reassuringHighNeutrophils', 'neutrophils', 15.1, 15),
  'high-inr': withholds('reassuringInr', 'inr', 3.6, 3.5),
  'high-pco2': withholds('reassuringPco2', 'pco2', 7.1, 7),
  'high-troponin': withholds('reassuringTroponin', 'troponin', 101, 100),
  'low-pao2': withholds('reassuringPao2', 'pao2', 59, 60),
  'low-neutrophils': withholds('reassuringNeutrophils', 'neutrophils', 0.9, 1),
  'high-crp': unsettles('reassuringCrp', 'crp', 301, 300),
  'high-d-dimer': unsettles('reassuringDDimer', 'dDimer', 5001, 5000),
  'high-ldh': unsettles('reassuringLdh', 'ldh', 1501, 1500),
  'high-lymphocytes': withholds('reassuringHighLymphocytes', 'lymphocytes', 30.1, 30),
  'high-platelets': withholds('reassuringHighPlatelets', 'platelets', 1001, 1000),
  'high-haemoglobin': withholds('reassuringHighHaemoglobin', 'haemoglobin', 20.1, 20),

  'doubled-creatinine': [
    example<number>('dangerousCreatinineRise', 'a creatinine of # mg/dL, after 0.8 five days ago', (creatinine) => well({ creatinine }, result('creatinine', 0.8, 5 * DAYS)), [1.6, 'warning'], [1.59, 'info']),
    example<number>(undefined, 'a creatinine of 1.6, after 1.2 seven and a half days before it and 0.8 # days before it', (days) => well({ creatinine: 1.6 }, result('creatinine', 0.8, days * DAYS + 2), result('creatinine', 1.2, 7.5 * DAYS)), [7, 'warning'], [8, 'info']),
    example<number>(undefined, 'a creatinine of 1.6, and only one earlier, of 0.8, # days before it', (days) => well({ creatinine: 1.6 }, result('creatinine', 0.8, days * DAYS + 2)), [365, 'warning'], [366, 'info']),
  ],
  'risen-creatinine': [example<number>('reassuringCreatinineRise', 'a creatinine of # mg/dL, after 0.8 five days ago', (creatinine) => well({ creatinine }, result('creatinine', 0.8, 5 * DAYS)), [1.2, 'tier withheld'], [1.19, 'tier low'])],
  'risen-high-creatinine': [
    example<number>('risingHighCreatinine', 'stage 5 kidney disease, and a creatinine of # mg/dL, after 4 a month ago', (value) => inStage5(4, value, 30), [6, 'warning'], [5.9, 'info']),
    example<number>('risenHighCreatinine', 'stage 5 kidney disease, and a creatinine of # mg/dL, after 2.5 a month ago', (value) => inStage5(2.5, value, 30), [4.1, 'warning'], [4, 'info']),
  ],
  'unusual-kidney-result': [
    example<number>('unusualKidneyRise', 'stage 5 kidney disease, and a creatinine of # mg/dL, after 4 a month ago', (value) => inStage5(4, value, 30), [5, 'info', 'not called stable'], [4.9, 'called stable']),
    example<number>(undefined, 'stage 5 kidney disease, and a creatinine of 5 mg/dL, as it was # days ago', (days) => inStage5(5, 5, days), [2, 'info', 'not called stable'], [30, 'called stable']),
  ],
  'fallen-platelets': [example<number>('fallingPlatelets', 'a platelet count of #, after 390 four days ago', (value) => moved('platelets', 390, value, 4), [195, 'info', 'tier withheld'], [196, 'tier low'])],
  'fallen-sodium': [
    example<number>('fallingSodium', 'a sodium of # mmol/L, after 142 yesterday', (value) => moved('sodium', 142, value, 1), [132, 'info', 'tier withheld'], [133, 'tier low']),
    example<number>('fallenSodium', 'a sodium of # mmol/L, after 146 yesterday', (value) => moved('sodium', 146, value, 1), [134, 'info', 'tier withheld'], [135, 'tier low']),
  ],
  'risen-sodium': [example<number>('risingSodium', 'a sodium of # mmol/L, after 124 yesterday', (value) => moved('sodium', 124, value, 1), [136, 'info', 'tier withheld'], [135, 'tier low'])],
  'risen-troponin': [
    example<number>('risingTroponin', 'a troponin of # ng/L, after 30 yesterday', (value) => moved('troponin', 30, value, 1), [45, 'info', 'tier withheld'], [44, 'tier low']),
    example<number>('risenTroponin', 'a troponin of # ng/L, after 6 yesterday', (value) => moved('troponin', 6, value, 1), [21, 'info', 'tier withheld'], [20, 'tier low']),
  ],
  'fallen-haemoglobin': [example<number>('fallingHaemoglobin', 'a haemoglobin of # g/dL, after 15 two days ago', (value) => well({}, result('haemoglobin', value), result('haemoglobin', 15, 2 * DAYS)), [12, 'tier withheld'], [12.1, 'tier low'])],
  'acidotic-hypercapnia': [
    example<number>('hypercapnicPh', 'a pCO2 of 8 kPa and a pH of #', (ph) => well({}, result('pco2', 8), result('ph', ph)), [7.34, 'warning'], [7.35, 'info']),
    example<number>('hypercapnicPco2', 'a pH of 7.3 and a pCO2 of # kPa', (pco2) => well({}, result('pco2', pco2), result('ph', 7.3)), [6.6, 'warning'], [6.5, 'info']),
  ],
  'febrile-neutropenia': [
    example<number>('neutropenicCount', '38.5 °C and a neutrophil count of #', (neutrophils) => well({ temperature: 38.5, neutrophils }), [0.5, 'critical'], [0.6, 'info']),
    example<number>('neutropenicFever', 'neutrophils of 0.2, and # °C earlier in the day', (fever) => well({ neutrophils: 0.2 }, observation('8310-5', fever, 'Cel', 5)), [38, 'critical'], [37.9, 'info']),
    example<number>(undefined, 'neutrophils of 0.2, and # °F earlier in the day', (fever) => well({ neutrophils: 0.2 }, observation('8310-5', fever, '[degF]', 5)), [100.4, 'critical'], [100.3, 'info']),
  ],
  'possible-neutropenic-sepsis': [
    example<number>('chemotherapyFever', '# °C, docetaxel ten days ago and no neutrophil count', (fever) => afterChemotherapy(fever, 10), [38, 'warning'], [37.9, 'info']),
    example<number>('chemotherapyDays', '38.5 °C, docetaxel # days ago and no neutrophil count', (days) => afterChemotherapy(38.5, days), [42, 'warning'], [43, 'info']),
    example<number>('outdatedCountHours', '38.5 °C, docetaxel ten days ago and neutrophils of 3 taken # hours before the fever', (hours) => afterChemotherapy(38.5, 10, result('neutrophils', 3, hours + 2)), [25, 'warning'], [24, 'info']),
  ],
  'unexplained-result': [
    example<number>(undefined, 'a lithium of # mmol/L, whose interval is 0.4 to 1', (value) => well({}, local('Lithium', value, 0.4, 1, 'mmol/L')), [1.1, 'info', 'tier withheld'], [1, 'tier low']),
    example<number>('unexplainedWidths', 'a lipase of # U/L, whose interval is 10 to 60', (value) => well({}, local('Lipase', value, 10, 60, 'U/L')), [161, 'info', 'tier withheld'], [160, 'tier low']),
    example<number>(undefined, 'a lactate of # mmol/L under a local code, whose interval is 0.5 to 2', (value) => well({}, local('Lactate', value, 0.5, 2, 'mmol/L')), [2.1, 'info', 'tier withheld'], [2, 'tier low']),
    example<number>('unexplainedNarrowWidths', 'a magnesium of # mmol/L, whose interval is 0.7 to 1.1', (value) => well({}, magnesium(value, 1, interval(0.7, 1.1, 'mmol/L'))), [1.41, 'info', 'tier withheld'], [1.4, 'tier low']),
    example<number>('unexplainedShare', 'a cortisol of # nmol/L, whose interval is 140 to 690', (value) => well({}, local('Cortisol', value, 140, 690, 'nmol/L')), [69, 'info', 'tier withheld'], [70, 'tier low']),
    example<string>(undefined, 'a magnesium with no interval, flagged #', (flag) => well({}, magnesium(1.2, 1, flagged(flag))), ['H', 'tier withheld'], ['N', 'tier low']),
  ],
  'typical-interval': [example<number>(undefined, 'a calcium of # mmol/L, with no interval and no flag', (value) => well({}, observation('2000-8', value, 'mmol/L')), [2.93, 'info', 'tier withheld'], [2.92, 'tier low'])],
  'marked-critical': [example<string>(undefined, 'a magnesium marked critical, and #', (later) => well({}, magnesium(0.3, 3, flagged('LL')), ...(later === 'no later one' ? [] : [magnesium(0.8, 1, flagged('N'))])), ['no later one', 'warning'], ['a later normal one', 'info', 'tier low'])],
  'old-result': [example<number>(undefined, 'a lactate of 7 taken # hours ago', (hours) => well({}, covid(4 * DAYS), lactate(7, hours)), [49, 'info', 'tier withheld'], [48, 'warning'])],

  'other-diagnosis': [example<string>(undefined, 'a new diagnosis of #', (name) => well({}, condition('0', 2, named(name === 'cough' ? 'R05.9' : 'K35.80', name))), ['acute appendicitis', 'info', 'tier withheld'], ['cough', 'tier low'])],
  complication: [example<string>(undefined, 'atrial fibrillation that began #', (began) => well({}, condition('I48.91', began === 'today' ? 2 : 900 * DAYS)), ['today', 'info', 'tier withheld'], ['years ago', 'tier low'])],
  'unknown-vital-sign': [example<string>(undefined, 'steady observations, and a vital sign called "#" under a local code', (name) => stay([[13], [1]], observation('0', 4, '1', 1, { ...VITAL_SIGN, ...named('urn:local|7', name) })), ['Capillary refill', 'info', 'not called stable'], ['Pain score', 'called stable'])],
  'exertional-spo2': [example<number>('exertionalSpo2', 'an SpO2 of #% on exertion', (value) => well({}, observation('89276-0', value, '%')), [89, 'info', 'tier withheld'], [90, 'tier low'])],
  'fast-pulse': marked('reassuringFastPulse', 'a pulse of #', (pulse) => well({ age: 30, pulse }), 121, 120),
  'slow-pulse': marked('reassuringSlowPulse', 'a pulse of #', (pulse) => well({ age: 30, pulse }), 44, 45),
  'high-systolic': marked('reassuringSystolic', 'a systolic pressure of #', (systolic) => well({ age: 30, systolic }), 200, 199),
  'high-diastolic': marked('reassuringHighDiastolic', 'a diastolic pressure of #', withDiastolic, 120, 119),
  'low-diastolic': marked('reassuringLowDiastolic', 'a diastolic pressure of #', withDiastolic, 39, 40),
  'high-fever': marked('reassuringTemperature', 'a temperature of # °C', (temperature) => well({ age: 30, temperature }), 39.5, 39.4),
  pregnancy: [example<number>('pregnancyWeeks', 'a pregnancy that was recorded # weeks ago', (weeks) => well({}, condition('Z33.1', weeks * 7 * DAYS)), [44, 'tier withheld'], [45, 'tier low'])],
};
