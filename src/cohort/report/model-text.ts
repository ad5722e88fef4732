// What `fit` and `recalibrate` print.
import { localRiskAt } from '../../scores/evaluate.js';
import { INPUTS } from '../../chart/catalogue.js';
import type { Score } from '../../scores/score.js';
import type { Bin, Characteristic } from '../../scores/scorecard.js';
import type { Fit } from '../fitting/fit-study.js';
import { countEvents } from '../statistics/tally.js';
import { count, decimal, listed, patients, percent, withInterval } from '../validation/figures.js';
import type { Recalibration } from '../validation/recalibrate.js';
import type { Study } from '../validation/study.js';
import { flagged, type Table, TOO_FEW } from './table.js';
import { cautions, cohortText, paragraphs, tableText } from './text.js';

function binRows({ input, bins: [first, ...rest], notMeasured }: Characteristic): string[][] {
  const { label, unit, answers } = INPUTS[input];
  const starts = rest.map((bin) => ('from' in bin ? bin.from : bin.above));
  const names = answers ?? [`< ${starts[0] ?? ''}`, ...starts.map((start) => `≥ ${start}`)];
  const row = ({ points, patients = 0, events = 0 }: Bin, index: number): string[] => [
    index > 0 ? '' : unit ? `${label} (${unit})` : label,
    names[index] ?? 'not measured',
    String(points),
    count(patients),
    percent(patients > 0 ? events / patients : null),
  ];
  return [first, ...rest, notMeasured].map(row);
}

const studyText = ({ outcome, intake, patients }: Study<unknown>): string =>
  cohortText({ outcome, cohort: { ...intake, ...countEvents(patients) } });

export function fitText(study: Study<unknown>, { scorecard, samples, leftOut, averageIfMissing }: Fit): string {
  const points: Table = {
    title: 'Points (500 is a risk of 50%, and each 20 doubles the odds)',
    head: ['Input', 'Bin', 'Points', 'Patients', 'With outcome'],
    labels: 2,
    rows: scorecard.inputs.flatMap(binRows),
  };
  const figures: Table = {
    title: 'Performance',
    head: ['Sample', 'Patients', 'Events', 'AUROC (95% CI)', 'Brier', 'Intercept (95% CI)', 'Slope (95% CI)'],
    labels: 1,
    rows: samples.map((sample) => [
      flagged(sample.sample, sample),
      count(sample.n),
      count(sample.events),
      withInterval(sample.auroc),
      decimal(sample.brier),
      withInterval(sample.intercept, 2),
      withInterval(sample.slope, 2),
    ]),
    notes: samples.some(({ tooFewEvents }) => tooFewEvents) ? [TOO_FEW] : [],
  };
  const averaged = listed(averageIfMissing.map((input) => INPUTS[input].label));
  const notes = [
    ...leftOut.map(({ input, reason }) => `Left out ${INPUTS[input].label}: ${reason}.`),
    ...(averaged
      ? [`Too few patients lacked ${averaged} to learn what that means, so “not measured” counts as average risk.`]
      : []),
    samples.length > 1
      ? 'The training figures flatter the scorecard. Quote the others.'
      : 'No patients were held out, so nothing here shows how the scorecard will do on others.',
  ];
  return paragraphs([studyText(study), tableText(points), tableText(figures), cautions(notes)]);
}

/** The score carries the new calibration. */
export function recalibrationText(score: Score, study: Study<unknown>, result: Recalibration): string {
  const { n, events, line, seen, crossValidated, brierBefore, brierOfEventRate } = result;
  const examples = new Set(
    [0, 0.25, 0.5, 0.75, 1]
      .map((share) => seen[0] + share * (seen[1] - seen[0]))
      .map((value) => (score.unit === 'points' ? Math.round(value) : value)),
  );
  return paragraphs([
    studyText(study),
    [
      `${score.name}, fitted on ${patients(n)} (${count(events)} with the outcome):`,
      `  logit(risk) = intercept + slope × ${score.unit === 'points' ? 'points' : 'logit(score)'}`,
      `  intercept ${withInterval(line.intercept)}, slope ${withInterval(line.slope)}`,
    ].join('\n'),
    tableText({
      title: 'Local risk, over the results seen. Cards quote none beyond them',
      head: ['Score', 'Local risk'],
      labels: 0,
      rows: [...examples].map((value) => [
        score.unit === 'points' ? String(value) : percent(value / 100),
        percent((localRiskAt(score, value) ?? NaN) / 100),
      ]),
    }),
    tableText({
      title: `By ${crossValidated.folds}-fold cross-validation`,
      head: ['Risk', 'Brier', 'Intercept (95% CI)', 'Slope (95% CI)'],
      labels: 1,
      rows: [
        [
          'recalibrated',
          decimal(crossValidated.brier, 4),
          withInterval(crossValidated.intercept, 2),
          withInterval(crossValidated.slope, 2),
        ],
        ['before', decimal(brierBefore, 4)],
        ['no score', decimal(brierOfEventRate, 4)],
      ],
    }),
    cautions(result.caveats),
  ]);
}
