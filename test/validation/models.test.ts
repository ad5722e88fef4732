import { describe, expect, test } from 'vitest';
import { packaged, readJson } from '../../src/site/files.js';
import { loadSite } from '../../src/site/load.js';
import { asScorecard, scorecardDigest } from '../../src/site/models.js';
import { scratchFolder } from '../support/cli.js';
import { NO_LABS, wellChart } from '../support/resources.js';
import { useService } from '../support/service.js';
import { MADE_UP_SCORECARD } from './synthetic.js';

// Version 1 of each format, as a site has stored it. These must load in every release.
const CALIBRATION = {
  format: 'prognosis-cds-calibration',
  version: 1,
  score: 'caps-d',
  intercept: -5,
  slope: 0.2,
  outcome: 'death',
  source: 'a test',
  patients: 900,
};
const [AGE] = MADE_UP_SCORECARD.inputs;

function load(scorecard: object, ...calibrations: object[]) {
  const named = calibrations.map((calibration, index) => [`${index}.json`, calibration] as const);
  const folder = scratchFolder({ 'scorecard.json': scorecard, ...Object.fromEntries(named) });
  return loadSite({ folder, scorecard: 'scorecard.json', calibrations: named.map(([name]) => name) });
}

test('the default scorecard passes the checks of a site’s own', () => {
  const { kind, inputs } = asScorecard(readJson(packaged('models/pandemyc-refit.json')), 'default');
  expect(kind).toBe('refit');
  expect(inputs.map(({ input }) => input)).toEqual([
    'age',
    'spo2',
    'creatinine',
    'lymphocytes',
    'platelets',
    'crp',
    'sodium',
  ]);
});

test('a site’s files replace the default, each for its own score', async () => {
  const forPandemyc = { ...CALIBRATION, score: 'pandemyc', slope: 0.9, scorecard: scorecardDigest(MADE_UP_SCORECARD) };
  const { scores } = await load({ ...MADE_UP_SCORECARD, cohort: 'renamed' }, CALIBRATION, forPandemyc);
  expect(scores.filter(({ calibration }) => calibration)).toMatchObject([
    { id: 'caps-d', calibration: { slope: 0.2 } },
    { id: 'pandemyc', cohort: 'renamed', calibration: { slope: 0.9 } },
  ]);
});

test('a table marked as published drops the word "refit", and gains the paper’s band', async () => {
  const { scores } = await load({ ...MADE_UP_SCORECARD, kind: 'published' });
  const bands = [{ id: 'low' }, { id: 'raised', from: expect.closeTo(50, 9) as number }];
  expect(scores.find(({ id }) => id === 'pandemyc')).toMatchObject({ name: 'PANDEMYC', advisory: false, bands });
});

const withBins = (...bins: object[]) => ({ inputs: [{ ...AGE, bins }] });
const withRisk = (...percents: number[]) => ({ risk: percents.map((percent, points) => ({ points, percent })) });

test.each([
  ['a later version', { version: 2 }, /version/],
  ['another unit', { inputs: [{ ...AGE, input: 'crp', unit: 'mg/dL' }] }, /crp must have the unit "mg\/L"/],
  ['an input twice', { inputs: [AGE, AGE] }, /age is given twice/],
  ['no "not measured" bin', { inputs: [{ ...AGE, notMeasured: undefined }] }, /notMeasured is required/],
  ['bins out of order', withBins({ points: 0 }, { from: 70, points: 2 }, { from: 50, points: 1 }), /bins that rise/],
  ['a bin that nobody can be in', withBins({ points: 0 }, { from: 800, points: 1 }), /within 18 to 120 years/],
  ['a bin with no start', withBins({ points: 0 }, { points: 1 }), /"from" or "above"/],
  ['a first bin with a start', withBins({ from: 30, points: 0 }, { from: 50, points: 1 }), /"from" or "above"/],
  ['risk that falls with points', withRisk(50, 20), /risk must rise/],
  ['the name "published" on another scale', { kind: 'published', inputs: [AGE] }, /cannot be the published table/],
  ['risk in fractions', withRisk(0.2, 0.5), /not fractions/],
])('a scorecard with %s stops the start', async (_, changes, message) => {
  await expect(load({ ...MADE_UP_SCORECARD, ...changes })).rejects.toThrow(message);
});

test.each([
  ['for an unknown score', [{ ...CALIBRATION, score: 'capsd' }], /no score called "capsd"/],
  ['that falls with the score', [{ ...CALIBRATION, slope: -0.2 }], /slope must be > 0/],
  ['given twice', [CALIBRATION, CALIBRATION], /already has a file for caps-d/],
  ['of another scorecard', [{ ...CALIBRATION, score: 'pandemyc', scorecard: '0' }], /fitted with another scorecard/],
])('a calibration %s stops the start', async (_, calibrations, message) => {
  await expect(load(MADE_UP_SCORECARD, ...calibrations)).rejects.toThrow(message);
});

describe('the pandemyc service', () => {
  const service = useService();

  test('names the refit and its cohort, and raises nothing however high the risk', async () => {
    const { card, scores } = await service.open(
      wellChart({ age: 90, crp: 300, creatinine: 2.5, sodium: 150 }),
      'pandemyc',
    );
    expect(scores.pandemyc?.status === 'complete' && scores.pandemyc.low).toBeGreaterThan(50);
    expect(card?.detail).toMatch(/PANDEMYC \(refit\).*Montefiore/);
    expect(card?.indicator).toBe('info');
    expect(card?.suggestions ?? []).toEqual([]);
  });

  test('orders no test to narrow its range', async () => {
    const { card, scores } = await service.open(wellChart(NO_LABS), 'pandemyc');
    expect(scores.pandemyc).toMatchObject({ status: 'bounded', estimate: expect.any(Number) as number });
    expect(card?.suggestions ?? []).toEqual([]);
  });

  test('has a line on the combined card', async () => {
    expect((await service.open(wellChart())).text).toContain('PANDEMYC (refit)');
  });
});
