// The figures in sentences, for a reader who is no statistician. They describe; the decision is the committee's.
import { count, decimal, patients, percent, percentWithInterval, withInterval } from '../validation/figures.js';
import type { Intake } from '../validation/study.js';
import type { ScoreValidation } from '../validation/validate.js';
import { mainPopulation, type NamedPopulation } from './tables.js';

function ranking({ auroc, id, n }: NamedPopulation): string[] {
  if (!auroc) return [];
  const who = {
    complete: `In the ${patients(n)} with a complete score`,
    asCharted: `In all ${patients(n)}, at the low end of their range`,
    estimate: `In all ${patients(n)}, at its estimate`,
  }[id];
  const verdict =
    auroc.low > 0.5 ? '' : auroc.high < 0.5 ? ' That is worse than chance.' : ' That may be no better than chance.';
  return [`${who}, the AUROC is ${withInterval(auroc, 2)}.${verdict}`];
}

function agreement(score: ScoreValidation, { calibration, events, n, id }: NamedPopulation): string[] {
  // The low end of a range understates the risk by design, which is no finding about the score.
  if (!score.risk?.sameOutcome || !calibration?.intercept || id === 'asCharted') return [];
  const { intercept, slope, meanPredicted } = calibration;
  const level = intercept.high < 0 ? 'is too high here' : intercept.low > 0 ? 'is too low here' : 'agrees on average';
  const spread =
    slope && (slope.high < 1 || slope.low > 1)
      ? ` Its risks are too ${slope.high < 1 ? 'extreme' : 'close together'} (slope ${decimal(slope.estimate, 2)}).`
      : '';
  return [
    `The ${score.risk.source} risk ${level}: ${percent(meanPredicted)} predicted, ${percent(events / n)} observed.${spread}`,
  ];
}

function lowBand({ certainBands }: ScoreValidation): string[] {
  const band = certainBands.find(({ id }) => id === 'low');
  if (!band?.observed) return [];
  return [
    `Of the ${patients(band.n)} certainly in the low band, ${count(band.events)} had the outcome: ${percentWithInterval(band.observed)}.`,
  ];
}

export function findingsOf(score: ScoreValidation): string[] {
  const main = mainPopulation(score);
  if (!main) return ['No conclusion can be drawn: there are too few events.'];
  if (score.fittedOnThesePatients) return ['No conclusion can be drawn: the model was fitted on these patients.'];
  const partial =
    main.id === 'asCharted'
      ? [`${score.complete.n === 0 ? 'No patient has' : 'Too few have'} every input, so it is only partly tested.`]
      : [];
  return [...partial, ...ranking(main), ...agreement(score, main), ...lowBand(score)];
}

/** Who was read but is in no figure. */
export function exclusionsOf(intake: Intake): string[] {
  const { skipped, filteredOut, outcomeAtPresentation, outcomeUnknown, filters } = intake;
  const groups = [
    [skipped, 'unreadable or not eligible'],
    [filteredOut, `outside the selection (${filters.join(', ')})`],
    [outcomeAtPresentation, 'who already had the outcome at presentation'],
    [outcomeUnknown, 'with no known outcome'],
  ] as const;
  return groups.filter(([size]) => size > 0).map(([size, why]) => `${count(size)} ${why}`);
}
