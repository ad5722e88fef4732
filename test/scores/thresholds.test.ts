// Every threshold, below, on and above it and with the value missing, in each unit, from Observation to points.
import { describe, expect, test } from 'vitest';
import { inputsOf } from '../../src/chart/situation.js';
import { contributions } from '../../src/scores/evaluate.js';
import { chartOf, chartWith, scoreNamed } from '../support/chart.js';
import { condition, covid, finding, observation, patient, quantity } from '../support/resources.js';

type Form = readonly [code: string, unit: string, fromPaperUnit: (value: number) => number];
const form = (code: string, unit: string, factor = 1): Form => [code, unit, (value) => value * factor];
const enzyme = (code: string): Form[] => [
  form(code, 'U/L'),
  form(code, 'IU/L'),
  form(code, 'ukat/L', 1 / 60),
  form(code, 'nkat/L', 1000 / 60),
];
const cells = (code: string): Form[] => [
  form(code, '10*9/L'),
  form(code, 'K/uL'),
  form(code, '/uL', 1000),
  form(code, '10*2/uL', 10),
];
const urea = (mmol: number): Form[] => [
  form('22664-7', 'mmol/L', mmol),
  form('14937-7', 'mmol/L', mmol),
  form('3094-0', 'mg/dL', mmol * 2.8014),
  form('3091-6', 'mg/dL', mmol * 6.006),
  form('3091-6', 'g/L', mmol * 0.06006),
  form('3091-6', 'mg/L', mmol * 60.06),
];
const crp = (mgL: number): Form[] => [form('1988-5', 'mg/L', mgL), form('1988-5', 'mg/dL', mgL / 10)];
const RATE = [form('9279-1', '/min'), form('9279-1', '{breaths}/min')];
const PULSE = [form('8867-4', '/min'), form('8867-4', 'bpm')];
const SYSTOLIC = [form('8480-6', 'mm[Hg]'), form('8480-6', 'kPa', 1 / 7.5006)];
const SPO2 = [form('59408-5', '%')];
const TEMPERATURE: Form[] = [form('8310-5', 'Cel'), ['8310-5', '[degF]', (celsius) => celsius * 1.8 + 32]];
const D_DIMER = [
  form('48065-7', 'ng/mL', 500),
  form('48065-7', 'mg/L', 0.5),
  form('48066-5', 'ng/mL', 250),
  form('7799-0', 'ug/mL FEU', 0.5),
];
const LDH = [...enzyme('14805-6'), form('14804-9', 'U/L', 250 / 414)];

/** A threshold, and the points below, on and above it. */
type Edge = readonly [at: number, below: number, on: number, above: number];
const reachedAt = (thresholds: number[], step = 1): Edge[] =>
  thresholds.map((at, i) => [at, i * step, (i + 1) * step, (i + 1) * step]);
const exceededAt = (thresholds: number[]): Edge[] => thresholds.map((at, i) => [at, i, i, i + 1]);

// prettier-ignore
const TABLE: readonly (readonly [score: string, term: string, forms: Form[], step: number, edges: Edge[], missing: [number, number]])[] = [
  ['priority', 'respiratory rate', RATE, 0.01, [[20, 0, 0, 0.911]], [0, 0.911]],
  ['priority', 'SpO2 or oxygen', SPO2, 0.01, [[93, 1.2, 1.2, 0]], [0, 1.2]],
  ['caps-d', 'CRP', crp(1), 0.001, reachedAt([3, 30, 70, 120, 180, 250], 2), [0, 12]],
  ['caps-d', 'urea', urea(1 / 2.8014), 0.001, [[7, 0, 3, 3], [20, 3, 3, 6], [40, 6, 6, 9]], [0, 9]],
  ['caps-d', 'D-dimer', D_DIMER, 0.001, exceededAt([1, 2, 5, 10, 20]), [0, 5]],
  ['caps-d', 'complicated phase', SPO2, 0.01, [[90, 5, 0, 0]], [0, 5]],
  ['rcos', 'systolic pressure', SYSTOLIC, 0.01, reachedAt([140]), [0, 1]],
  ['rcos', 'pulse', PULSE, 0.01, reachedAt([100]), [0, 1]],
  ['rcos', 'respiratory rate', RATE, 0.01, reachedAt([22], 2), [0, 2]],
  ['rcos', 'sodium', [form('2951-2', 'mmol/L'), form('2951-2', 'mEq/L')], 0.01, [[135, 1, 0, 0]], [0, 1]],
  ['rcos', 'AST', enzyme('1920-8'), 0.01, reachedAt([40, 80]), [0, 2]],
  ['rcos', 'LDH', LDH, 0.01, reachedAt([700, 900]), [0, 2]],
  ['rcos', 'urea', urea(1 / 6.006), 0.001, [[40, 0, 2, 2], [50, 2, 3, 3]], [0, 3]],
  ['rcos', 'CRP', crp(10), 0.001, reachedAt([0.5, 1, 2, 4, 6, 9, 12]), [0, 7]],
  ['rcos', 'lymphocytes', cells('731-0'), 0.001, [[0.8, 3, 1, 1], [1, 1, 0, 0]], [0, 3]],
  ['rcos', 'neutrophils', cells('751-8'), 0.001, reachedAt([8, 10]), [0, 2]],
  ['4c', 'respiratory rate', RATE, 0.01, reachedAt([20, 30]), [0, 2]],
  ['4c', 'SpO2 on air', SPO2, 0.01, [[92, 2, 0, 0]], [0, 2]],
  ['4c', 'urea', urea(1), 0.001, [[7, 0, 1, 1], [14, 1, 1, 3]], [0, 3]],
  ['4c', 'CRP', crp(1), 0.001, reachedAt([50, 100]), [0, 2]],
  ['news2', 'respiratory rate', RATE, 1, [[8, 3, 3, 1], [11, 1, 1, 0], [20, 0, 0, 2], [24, 2, 2, 3]], [0, 3]],
  ['news2', 'SpO2', SPO2, 1, [[91, 3, 3, 2], [93, 2, 2, 1], [95, 1, 1, 0]], [0, 3]],
  ['news2', 'systolic pressure', SYSTOLIC, 1, [[90, 3, 3, 2], [100, 2, 2, 1], [110, 1, 1, 0], [219, 0, 0, 3]], [0, 3]],
  ['news2', 'pulse', PULSE, 1, [[40, 3, 3, 1], [50, 1, 1, 0], [90, 0, 0, 1], [110, 1, 1, 2], [130, 2, 2, 3]], [0, 3]],
  ['news2', 'temperature', TEMPERATURE, 0.1, [[35, 3, 3, 1], [36, 1, 1, 0], [38, 0, 0, 1], [39, 1, 1, 2]], [0, 3]],
];

const AIR = finding('722742002');

function points(score: string, label: string, chart: ReturnType<typeof chartOf>): number | number[] {
  const found = contributions(scoreNamed(score), inputsOf(chart)).find(({ term }) => term.label === label);
  if (!found) throw new Error(`${score} has no term ${label}.`);
  return found.low === found.high ? found.low : [found.low, found.high];
}

const pointsWith = (score: string, label: string, ...resources: unknown[]) =>
  points(score, label, chartWith(resources));

describe.each(TABLE)('%s: %s', (score, label, forms, step, edges, missing) => {
  test.each(forms)('as %s in %s', (code, unit, convert) => {
    for (const [at, ...expected] of edges) {
      const around = [at - step, at, at + step].map((value) =>
        pointsWith(score, label, AIR, observation(code, convert(value), unit)),
      );
      expect(around, `at ${at}`).toEqual(expected);
    }
  });
  test('missing', () => expect(pointsWith(score, label, AIR)).toEqual(missing));
});

describe.each([
  ['caps-d', reachedAt([26, 36, 46, 56, 66, 76, 86]), 7],
  ['rcos', reachedAt([40, 50, 60, 70]), 4],
  [
    '4c',
    [
      [50, 0, 2, 2],
      [60, 2, 4, 4],
      [70, 4, 6, 6],
      [80, 6, 7, 7],
    ] satisfies Edge[],
    7,
  ],
])('%s: age', (score, edges, most) => {
  test.each(edges)('at %i', (at, ...expected) => {
    expect([at - 1, at, at + 1].map((age) => points(score, 'age', chartOf([patient(age), covid()])))).toEqual(expected);
  });
  test('missing', () =>
    expect(points(score, 'age', chartOf([patient(0, { birthDate: undefined }), covid()]))).toEqual([0, most]));
});

test.each([
  [2.4, 1],
  [3.2, 2],
  [4.8, 3],
  [6.4, 4],
])('RCOS: %f neutrophils to 0.8 lymphocytes give %i, in spite of float error', (neutrophils, expected) => {
  for (const [, unit, convert] of cells('')) {
    const around = [neutrophils - 0.001, neutrophils, neutrophils + 0.001].map((count) =>
      pointsWith(
        'rcos',
        'neutrophils / lymphocytes',
        observation('751-8', convert(count), unit),
        observation('731-0', 0.8, '10*9/L'),
      ),
    );
    expect(around).toEqual([expected - 1, expected, expected]);
  }
});

test.each([
  ['PaO2', [form('2703-7', 'mm[Hg]'), form('2703-7', 'kPa', 1 / 7.5006)], 70, [5, 0, 0]],
  ['AST', enzyme('1920-8'), 200, [0, 0, 5]],
  ['ALT', enzyme('1742-6'), 200, [0, 0, 5]],
])('CAPS-D: the phase turns on %s', (_name, forms, at, expected) => {
  for (const [code, unit, convert] of forms) {
    const around = [at - 0.01, at, at + 0.01].map((value) =>
      pointsWith(
        'caps-d',
        'complicated phase',
        AIR,
        observation('59408-5', 97, '%'),
        observation(code, convert(value), unit),
      ),
    );
    expect(around).toEqual(expected);
  }
});

test('4C: GCS, sex and comorbidity groups', () => {
  expect([14, 15].map((gcs) => pointsWith('4c', 'GCS', observation('9269-2', gcs, '1')))).toEqual([2, 0]);
  expect(pointsWith('4c', 'GCS')).toEqual([0, 2]);
  expect(
    ['female', 'male', 'other'].map((gender) => points('4c', 'sex', chartOf([patient(45, { gender }), covid()]))),
  ).toEqual([0, 1, [0, 1]]);
  const histories = [[], ['E11.9'], ['E11.9', '44054006'], ['E11.9', 'J44.9'], ['E11.9', 'J44.9', 'F03']];
  const counted = histories.map((codes) => pointsWith('4c', 'comorbidities', ...codes.map((code) => condition(code))));
  expect(counted).toEqual([0, 1, 1, 2, 2]);
});

test('4C: a good saturation says nothing unless it is on air', () => {
  const oxygen = observation('3151-8', 2, 'L/min');
  expect(pointsWith('4c', 'SpO2 on air', observation('59408-5', 96, '%'))).toEqual([0, 2]);
  expect(pointsWith('4c', 'SpO2 on air', observation('59408-5', 96, '%'), oxygen)).toEqual([0, 2]);
  expect(pointsWith('4c', 'SpO2 on air', observation('59408-5', 91, '%'), oxygen)).toBe(2);
});

describe('NEWS2', () => {
  const target = { referenceRange: [{ low: quantity(88, '%'), high: quantity(92, '%') }] };
  const hypercapnic = condition('J96.12');
  const saturations = [83, 84, 85, 86, 87, 88, 92, 93, 94, 95, 96, 97];
  const scored = (fields: object, ...others: unknown[]) =>
    saturations.map((value) => pointsWith('news2', 'SpO2', observation('59408-5', value, '%', 1, fields), ...others));

  test('scale 2 on air and on oxygen', () => {
    expect(scored(target, hypercapnic, AIR)).toEqual([3, 2, 2, 1, 1, 0, 0, 0, 0, 0, 0, 0]);
    expect(scored(target, hypercapnic, observation('3151-8', 1, 'L/min'))).toEqual([
      3, 2, 2, 1, 1, 0, 0, 1, 1, 2, 2, 3,
    ]);
  });

  test('scale 2 needs both the diagnosis and the target', () => {
    const scale1 = [3, 3, 3, 3, 3, 3, 2, 2, 1, 1, 0, 0];
    expect(scored(target, condition('J44.9'), AIR)).toEqual(scale1);
    expect(scored({}, hypercapnic, AIR)).toEqual(scale1);
  });

  test('values are rounded to the chart’s precision first', () => {
    expect(
      [38.04, 38.05].map((value) => pointsWith('news2', 'temperature', observation('8310-5', value, 'Cel'))),
    ).toEqual([0, 1]);
    expect([91.4, 91.5].map((value) => pointsWith('news2', 'SpO2', observation('59408-5', value, '%')))).toEqual([
      3, 2,
    ]);
  });
});
