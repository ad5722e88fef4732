import type { Score } from '../../scores/score.js';
import { brier, type CalibrationFigures, calibrationFigures } from '../statistics/calibration.js';
import { crossValidatedRisks, fitRiskLine, FOLDS, type RiskLine } from '../statistics/cross-validation.js';
import { countEvents, type Counts, rescale, tally } from '../statistics/tally.js';
import { fewEvents, selection } from './caveats.js';
import { canBeModelled, LEAST_EVENTS } from './evidence.js';
import { count, patients, percent, withInterval } from './figures.js';
import { isSameOutcome } from './outcome.js';
import { predictorOf, publishedRisks } from './population.js';
import type { Entry, Mark, MarkSheet } from './marks.js';
import type { Study } from './study.js';

export type FittingPopulation = 'complete' | 'asCharted';

export interface Recalibration extends Counts {
  readonly line: RiskLine;
  /** The least and the greatest result among the patients, in the score's unit. */
  readonly seen: readonly [number, number];
  readonly brierBefore: number | null;
  readonly brierOfEventRate: number;
  readonly crossValidated: { readonly folds: number; readonly brier: number } & Omit<CalibrationFigures, 'groups'>;
  readonly caveats: readonly string[];
}

function otherOutcome(score: Score, outcome: string): string[] {
  const same = isSameOutcome(score.outcome, outcome);
  if (same) return [];
  const rewording = same === null ? ' If a clinician would not understand that, reword it with --outcome-is.' : '';
  return [
    `Cards will give a local risk of “${outcome}”, though ${score.name} was made to predict ${score.outcome}.${rewording}`,
  ];
}

/** Bands do not move with a calibration, so a card could call a patient low and give a risk that is not. */
function riskyLowBand(marks: readonly Mark[]): string[] {
  const { n, events } = countEvents(marks.filter(({ band, bandIsCertain }) => bandIsCertain && band?.level === 'low'));
  if (n === 0 || events < 0.1 * n) return [];
  return [
    `${percent(events / n)} of the patients in the low band had the outcome. Recalibration moves no band: consider a lower cut-off.`,
  ];
}

/** Fits the line from a score to local risk, or says why the patients cannot support one. */
export function recalibrate(sheet: MarkSheet, study: Study<Entry>, population: FittingPopulation): Recalibration {
  const { score, fingerprints } = sheet;
  const everyone = sheet.marks(study.patients).filter((mark) => mark !== null);
  const marks = everyone.filter((mark) => mark.complete || population === 'asCharted');
  const counts = countEvents(marks);
  if (!canBeModelled(counts)) {
    const incomplete = everyone.length - marks.length;
    throw new Error(
      `Too few events to recalibrate ${score.name}: ${count(counts.events)} of ${patients(counts.n)} had the outcome, ` +
        `and it takes at least ${LEAST_EVENTS} with it and ${LEAST_EVENTS} without.` +
        (incomplete > 0
          ? ` The score is incomplete for ${count(incomplete)} more; \`validate --score ${score.id}\` lists what they lack.`
          : ''),
    );
  }

  const [values, predictor] = [tally(marks), predictorOf(score)];
  const [line, risks] = [fitRiskLine(rescale(values, predictor)), crossValidatedRisks(marks, predictor)];
  if (!line || !risks) {
    throw new Error(
      `${score.name} cannot be recalibrated: it is the same for every patient, or parts the outcomes too perfectly to be true.`,
    );
  }
  if (line.slope.low <= 0) {
    throw new Error(
      `Risk does not clearly rise with ${score.name} in these patients: the slope is ${withInterval(line.slope)}. Check that the outcome is the right way round.`,
    );
  }

  const before = publishedRisks(score, marks, values);
  const { intercept, slope, meanPredicted } = calibrationFigures(risks);
  const [brierBefore, brierAfter] = [before.length > 0 ? brier(before) : null, brier(risks)];
  const rate = counts.events / counts.n;
  return {
    ...counts,
    line,
    seen: [values[0]?.value ?? NaN, values.at(-1)?.value ?? NaN],
    brierBefore,
    brierOfEventRate: rate * (1 - rate),
    crossValidated: { folds: FOLDS, brier: brierAfter, intercept, slope, meanPredicted },
    caveats: [
      ...fewEvents('these patients', counts),
      ...selection(counts, countEvents(everyone)),
      ...riskyLowBand(marks),
      ...otherOutcome(score, study.outcome.description),
      ...(marks.some((mark) => !mark.complete)
        ? [
            'The line was fitted on the low ends of ranges, so it will tend to overstate the risk of a fully tested patient.',
          ]
        : []),
      ...(fingerprints.includes(study.fingerprint)
        ? ['The scorecard was fitted on these patients, so the cross-validated figures flatter it.']
        : []),
      ...(brierBefore !== null && brierAfter >= brierBefore
        ? ['Recalibration does not improve the Brier score in these patients.']
        : []),
    ],
  };
}
