import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fitScorecard, RISK_SCALE } from '../../src/cohort/fitting/fit-scorecard.js';
import { fitStudy } from '../../src/cohort/fitting/fit-study.js';
import { roundestCut } from '../../src/cohort/fitting/tree.js';
import { gatherStudy } from '../../src/cohort/validation/study.js';
import { percentAt, totalPoints } from '../../src/scores/scorecard.js';
import { cohortOf, type Group, measured } from './synthetic.js';

const byAge: Group[] = [
  [measured({ age: 44 }), 1000, 100],
  [measured({ age: 76 }), 1000, 400],
];
const fitAge = (groups: Group[]) => fitScorecard(cohortOf(groups), ['age']).characteristics[0];

test('one input gives points that are 500 + 20 × log2(odds)', () => {
  // 500 + 20 log2(1/9) = 436.6, 500 + 20 log2(2/3) = 488.3, and at the average risk 500 + 20 log2(1/3) = 468.3
  expect(fitAge(byAge)).toEqual({
    input: 'age',
    unit: 'years',
    bins: [
      { points: 437, patients: 1000, events: 100 },
      { from: 60, points: 488, patients: 1000, events: 400 },
    ],
    notMeasured: { points: 468, patients: 0, events: 0 },
  });
});

test('two inputs give back the risks of the model that made the patients', () => {
  // Odds of 1:9, times 3 for age and times 3 for smoking.
  const groups: Group[] = [
    [measured({ age: 40, 'ever-smoked': 0 }), 1000, 100],
    [measured({ age: 80, 'ever-smoked': 0 }), 400, 100],
    [measured({ age: 40, 'ever-smoked': 1 }), 600, 150],
    [measured({ age: 80, 'ever-smoked': 1 }), 800, 400],
  ];
  const total = totalPoints(fitScorecard(cohortOf(groups), ['age', 'ever-smoked']).characteristics);
  for (const [inputs, n, events] of groups) {
    expect(Math.abs(percentAt(RISK_SCALE)(total(inputs)) - (100 * events) / n)).toBeLessThan(1);
  }
});

describe('the "not measured" bin', () => {
  test('counts as average risk when a handful of survivors are all it holds', () => {
    expect(fitAge([...byAge, [{}, 15, 0]])?.notMeasured).toEqual({ points: 468, patients: 15, events: 0 });
  });

  test('is learned when it is as big as a bin must be', () => {
    // 500 + 20 log2(1/4) = 460
    expect(fitAge([...byAge, [{}, 1000, 200]])?.notMeasured.points).toBe(460);
  });

  test('is never safer than the best result', () => {
    const age = fitAge([...byAge, [{}, 500, 0]]);
    expect(age?.notMeasured.points).toBe(age?.bins[0].points);
  });
});

test('a bin with no events gets a finite weight and a risk above nothing', () => {
  const age = fitAge([[measured({ age: 20 }), 200, 0], ...byAge]);
  expect(age?.bins).toHaveLength(3);
  expect(percentAt(RISK_SCALE)(age?.bins[0].points ?? NaN)).toBeGreaterThan(0.5);
});

test('a worse result never looks safer, though both ends may be risky', () => {
  const fitSodium = (events: number[]) =>
    fitScorecard(cohortOf(events.map((count, index) => [measured({ sodium: 120 + 10 * index }), 500, count])), [
      'sodium',
    ]).characteristics[0]?.bins.map((bin) => bin.events);
  expect(fitSodium([200, 50, 250])).toEqual([200, 50, 250]);
  expect(fitSodium([50, 250, 180])).toEqual([50, 430]);
});

test('inputs that say nothing are left out, each with its reason', () => {
  const groups = byAge.flatMap(([inputs, n, events]) =>
    [130, 140].map((sodium): Group => [{ ...inputs, ...measured({ sodium }) }, n, events]),
  );
  expect(fitScorecard(cohortOf(groups), ['age', 'sodium', 'crp']).leftOut).toEqual([
    { input: 'sodium', reason: 'no cut-off tells the outcomes apart' },
    { input: 'crp', reason: 'no patient has it' },
  ]);
});

test('an input whose effect reverses once the others are known is left out', () => {
  const groups: Group[] = [
    [measured({ age: 40, crp: 10 }), 900, 90],
    [measured({ age: 40, crp: 90 }), 100, 5],
    [measured({ age: 80, crp: 10 }), 100, 60],
    [measured({ age: 80, crp: 90 }), 900, 400],
  ];
  expect(fitScorecard(cohortOf(groups), ['age', 'crp']).leftOut).toEqual([
    { input: 'crp', reason: 'it adds nothing to the other inputs' },
  ]);
});

test.each<[string, Group[], RegExp]>([
  [
    'complete separation',
    [
      [measured({ age: 40 }), 100, 0],
      [measured({ age: 80 }), 100, 100],
    ],
    /separate the outcomes/,
  ],
  [
    'too few events',
    [
      [measured({ age: 40 }), 500, 5],
      [measured({ age: 80 }), 500, 20],
    ],
    /25 of the 1000/,
  ],
  ['no useful input', [[measured({ age: 40 }), 500, 100]], /None of these inputs/],
])('%s is refused', (_, groups, message) => {
  expect(() => fitAge(groups)).toThrow(message);
});

test('the default split is 40/30/30 within each outcome, whatever the order of the rows', async () => {
  const fit = async (patients: ReturnType<typeof cohortOf>) => {
    const outcome = { name: 'died', description: 'death' };
    const study = await gatherStudy(patients, { outcome, keep: ({ inputs }) => ({ inputs, sample: undefined }) });
    return fitStudy(study, ['age'], 'synthetic patients');
  };
  const forwards = await fit(cohortOf(byAge));
  expect(forwards.samples).toMatchObject([
    { sample: 'training', n: 800, events: 200 },
    { sample: 'validation', n: 600, events: 150 },
    { sample: 'test', n: 600, events: 150 },
  ]);
  expect(await fit(cohortOf(byAge).reverse())).toEqual(forwards);
});

test('a cut always falls in the gap between two bins', () => {
  const hundredths = fc.integer({ min: 1, max: 300_000 });
  const property = fc.property(hundredths, hundredths, (start, gap) => {
    const cut = roundestCut(start / 100, (start + gap) / 100);
    expect(cut).toBeGreaterThan(start / 100);
    expect(cut).toBeLessThanOrEqual((start + gap) / 100);
  });
  fc.assert(property, { seed: 1 });
});
