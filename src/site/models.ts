// The stored scorecard and calibrations. A mistake in either would put a wrong risk on a card, so it stops the start.
import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import { INPUTS } from '../chart/catalogue.js';
import type { Calibration, ScoreSettings } from '../scores/score.js';
import { type Characteristic, ladderOf, PUBLISHED_CUT_OFF, type Scorecard } from '../scores/scorecard.js';
import { type Config, pathIn } from './config.js';
import { packaged, readJson } from './files.js';
import { checker } from './schemas.js';
import type { SiteDescription } from './site.js';

/** schemas/calibration.schema.json, less the record of how well it did. */
export interface CalibrationFile extends Calibration {
  readonly format: 'prognosis-cds-calibration';
  readonly version: 1;
  readonly score: string;
  readonly scorecard?: string | undefined;
  readonly fingerprints?: readonly string[] | undefined;
}

export interface Models {
  readonly scorecard?: Scorecard;
  readonly pooled?: ScoreSettings['pooled'];
  readonly calibration?: Calibration & Pick<CalibrationFile, 'fingerprints'>;
}

const DEFAULT_SCORECARD = 'models/pandemyc-refit.json';

const OUTLOOK_MODEL = 'models/outlook.json';

const checkScorecard = checker<Scorecard>('scorecard');
export const checkCalibration = checker<CalibrationFile>('calibration');

const rises = (values: readonly number[]): boolean =>
  values.every((value, index) => value > (values[index - 1] ?? -Infinity));

function faultIn(characteristic: Characteristic): string | undefined {
  const { unit, plausible } = INPUTS[characteristic.input];
  if (characteristic.unit !== unit)
    return unit ? `must have the unit "${unit}", with its bins converted to it` : 'takes no unit';
  const starts = characteristic.bins.map((bin) => Number('from' in bin) + Number('above' in bin));
  if (starts.some((count, index) => count !== Math.min(index, 1))) {
    return 'needs either "from" or "above" in every bin but the first, which takes neither';
  }
  const { cuts } = ladderOf(characteristic);
  if (rises([plausible.low, ...cuts]) && cuts.every((cut) => cut <= plausible.high)) return undefined;
  return `needs bins that rise, within ${plausible.low} to ${plausible.high}${unit ? ` ${unit}` : ''}`;
}

export function asScorecard(data: unknown, where: string): Scorecard {
  const scorecard = checkScorecard(data, where);
  const { inputs, risk } = scorecard;
  for (const characteristic of inputs) {
    const isRepeat = inputs.find(({ input }) => input === characteristic.input) !== characteristic;
    const fault = isRepeat ? 'is given twice' : faultIn(characteristic);
    if (fault) throw new Error(`${where}: ${characteristic.input} ${fault}.`);
  }
  if (!rises(risk.map(({ points }) => points)) || !rises(risk.map(({ percent }) => percent))) {
    throw new Error(`${where}: risk must rise in both points and percent.`);
  }
  // A scale written in fractions would show every patient a hundredth of their risk.
  if (risk.every(({ percent }) => percent < 1))
    throw new Error(`${where}: risk must be in percent, not fractions of 1.`);
  const total = (end: typeof Math.min): number =>
    inputs.reduce((sum, { bins }) => sum + end(...bins.map(({ points }) => points)), 0);
  if (scorecard.kind === 'published' && (total(Math.min) >= PUBLISHED_CUT_OFF || total(Math.max) < PUBLISHED_CUT_OFF)) {
    throw new Error(
      `${where}: this cannot be the published table, whose totals lie on both sides of ${PUBLISHED_CUT_OFF}.`,
    );
  }
  return scorecard;
}

/** Changes with the points or the scale, and with nothing else in the file. */
export function scorecardDigest({ kind, inputs, risk }: Scorecard): string {
  const rows = inputs.map((row) => [
    row.input,
    ladderOf(row).cuts,
    row.bins.map(({ points }) => points),
    row.notMeasured.points,
  ]);
  return hash('sha256', JSON.stringify([kind, rows, risk.map(({ points, percent }) => [points, percent])])).slice(
    0,
    16,
  );
}

/** The scorecard and calibrations that the configuration names, by score id. */
export function loadModels(config: Config): SiteDescription['models'] {
  // The tests check our own files, which spares every start their schemas.
  const refit = readJson(packaged(DEFAULT_SCORECARD)) as Scorecard;
  const scorecard =
    config.scorecard === undefined ? refit : asScorecard(readJson(pathIn(config, config.scorecard)), config.scorecard);
  // The outlook was standardised on the scores as they ship, so it keeps them whatever the site installs.
  const pooled = { model: readJson(packaged(OUTLOOK_MODEL)), settings: { pandemyc: { scorecard: refit } } };
  const models = new Map<string, Models>([
    ['pandemyc', { scorecard }],
    ['outlook', { pooled }],
  ]);
  for (const path of config.calibrations ?? []) {
    const file = checkCalibration(readJson(pathIn(config, path)), path);
    const { score, intercept, slope, outcome, source, patients, events, range, fingerprints } = file;
    const loaded = models.get(score);
    if (!existsSync(new URL(`../scores/definitions/${score}${extname(import.meta.url)}`, import.meta.url))) {
      throw new Error(`${path}: there is no score called "${score}".`);
    }
    if (loaded?.calibration) throw new Error(`${path}: calibrations already has a file for ${score}.`);
    if (loaded?.scorecard && file.scorecard !== scorecardDigest(loaded.scorecard)) {
      throw new Error(`${path} was fitted with another scorecard. Take it out of calibrations, and recalibrate.`);
    }
    models.set(score, {
      ...loaded,
      calibration: { intercept, slope, outcome, source, patients, events, range, fingerprints },
    });
  }
  return Object.fromEntries(models);
}

export const modelsOf = ({ models }: SiteDescription, scoreId: string): Models => (models[scoreId] ?? {}) as Models;
