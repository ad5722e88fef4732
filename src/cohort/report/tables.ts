// The report's tables as plain cells, which the terminal and the page both lay out.
import { INPUTS } from '../../chart/catalogue.js';
import type { CutOff } from '../statistics/cut-offs.js';
import { count, decimal, percent, percentWithInterval, pValue, withInterval } from '../validation/figures.js';
import type { Discrimination, Population } from '../validation/population.js';
import type { PairFigures, ScoreValidation, Validation } from '../validation/validate.js';

export interface Table {
  readonly title: string;
  readonly head: readonly string[];
  /** How many columns, from the left, hold words. The rest hold figures. */
  readonly labels: number;
  readonly rows: readonly (readonly string[])[];
}

export const POPULATIONS = { complete: 'Complete', asCharted: 'As charted', estimate: 'Estimate' } as const;

export type PopulationId = keyof typeof POPULATIONS;

export interface NamedPopulation extends Population {
  readonly id: PopulationId;
  readonly label: string;
}

const FOOTNOTES = ['† Too few events to conclude anything.', '‡ Fitted on these patients, which flatters it.'];

export const footnotesTo = (text: string): string[] => FOOTNOTES.filter((note) => text.includes(note.charAt(0)));

const nameOf = ({ name, fittedOnThesePatients }: ScoreValidation): string =>
  fittedOnThesePatients ? `${name} ‡` : name;

export const flagged = (text: string, { tooFewEvents, n }: Pick<Discrimination, 'tooFewEvents' | 'n'>): string =>
  tooFewEvents && n > 0 ? `${text} †` : text;

/** When every score is complete the populations are the same patients, and one is enough. */
function populationsOf(score: ScoreValidation): NamedPopulation[] {
  const ids =
    score.complete.n === score.asCharted.n ? (['complete'] as const) : (['complete', 'asCharted', 'estimate'] as const);
  return ids.flatMap((id) => (score[id] ? [{ ...score[id], id, label: POPULATIONS[id] }] : []));
}

export const withPatients = (score: ScoreValidation): NamedPopulation[] =>
  populationsOf(score).filter(({ n }) => n > 0);

/** The population to draw conclusions from, if any has enough events. The low end of a range is the last resort. */
export function mainPopulation(score: ScoreValidation): NamedPopulation | undefined {
  const usable = populationsOf(score).filter(({ tooFewEvents }) => !tooFewEvents);
  return usable.find(({ id }) => id === 'estimate') ?? usable[0];
}

/** Repeats a table for each population, naming it on its first row. */
function byPopulation(score: ScoreValidation, rowsOf: (population: NamedPopulation) => string[][]): string[][] {
  return withPatients(score).flatMap((population) =>
    rowsOf(population).map((row, index) => [index === 0 ? population.label : '', ...row]),
  );
}

/** A score that applies to nobody still gets its row. */
export const summaryPopulations = (score: ScoreValidation): NamedPopulation[] =>
  score.asCharted.n > 0 ? withPatients(score) : populationsOf(score);

export function summaryTable({ scores }: Validation): Table {
  return {
    title: 'Discrimination',
    head: ['Score', 'Population', 'Patients', 'Events', 'AUROC (95% CI)'],
    labels: 2,
    rows: scores.flatMap((score) =>
      summaryPopulations(score).map((population, index) => [
        index === 0 ? nameOf(score) : '',
        flagged(population.label, population),
        count(population.n),
        count(population.events),
        withInterval(population.auroc),
      ]),
    ),
  };
}

export function calibrationTable(score: ScoreValidation): Table {
  return {
    title: score.risk ? `Calibration of the ${score.risk.source} risk of ${score.risk.outcome}` : 'Calibration',
    head: [
      'Population',
      'Predicted',
      'Observed',
      'Intercept (95% CI)',
      'Slope (95% CI)',
      'Brier',
      'If recalibrated',
      'No score',
    ],
    labels: 1,
    rows: withPatients(score).map((population) => [
      flagged(population.label, population),
      percent(population.calibration?.meanPredicted),
      percent(population.events / population.n),
      withInterval(population.calibration?.intercept, 2),
      withInterval(population.calibration?.slope, 2),
      decimal(population.brier),
      decimal(population.recalibrated?.brier),
      decimal(population.brierOfEventRate),
    ]),
  };
}

export function bandTable(score: ScoreValidation): Table {
  const rowsOf = (bands: Population['bands']): string[][] =>
    bands.map(({ id, n, events, observed, published }) => [
      id,
      count(n),
      count(events),
      percentWithInterval(observed),
      percent(published),
    ]);
  const certain = score.certainBands.reduce((sum, { n }) => sum + n, 0);
  const onCards = certain > score.complete.n ? rowsOf(score.certainBands) : [];
  return {
    title: `Risk by band${score.sameOutcome || !score.risk ? '' : ` (the published risk is of ${score.outcome})`}`,
    head: ['Population', 'Band', 'Patients', 'Events', 'Observed (95% CI)', 'Published'],
    labels: 2,
    rows: [
      ...byPopulation(score, ({ bands }) => rowsOf(bands)),
      ...onCards.map((row, index) => [index === 0 ? 'Band certain' : '', ...row]),
    ],
  };
}

/** All the cut-offs, or only Youden's optimum and those at which a band starts. */
export function cutOffTable(score: ScoreValidation, which: 'all' | 'main'): Table {
  const row = (cutOff: CutOff, { youden, n }: Population): string[] => {
    // Rounded down, so that the cut-off as written flags the same patients.
    const value = score.unit === 'percent' ? `${Math.floor(100 * cutOff.atLeast) / 100}%` : String(cutOff.atLeast);
    return [
      `≥ ${value}${cutOff.atLeast === youden?.atLeast ? ' (Youden)' : ''}`,
      percent(cutOff.flagged / n),
      count(cutOff.missedEvents),
      ...[cutOff.sensitivity, cutOff.specificity, cutOff.ppv, cutOff.npv].map((share) => percent(share?.estimate)),
      decimal(cutOff.positiveLikelihoodRatio, 2),
      decimal(cutOff.negativeLikelihoodRatio, 2),
    ];
  };
  return {
    title: which === 'all' ? 'Every cut-off' : 'Cut-offs',
    head: ['Population', 'Cut-off', 'Flagged', 'Missed', 'Sensitivity', 'Specificity', 'PPV', 'NPV', 'LR+', 'LR−'],
    labels: 2,
    rows: byPopulation(score, (population) => {
      const { cutOffs, youden } = population;
      return cutOffs
        .filter(
          ({ atLeast }) => atLeast !== youden?.atLeast && (which === 'all' || score.bandCutOffs.includes(atLeast)),
        )
        .concat(youden ?? [])
        .sort((a, b) => a.atLeast - b.atLeast)
        .map((cutOff) => row(cutOff, population));
    }),
  };
}

export function subgroupTable(score: ScoreValidation): Table {
  return {
    title: 'By sex and age',
    head: ['Population', 'Group', 'Patients', 'Events', 'AUROC (95% CI)', 'Predicted', 'Observed'],
    labels: 2,
    rows: byPopulation(score, ({ subgroups }) =>
      subgroups
        .filter(({ n }) => n > 0)
        .map((group) => [
          flagged(group.label, group),
          count(group.n),
          count(group.events),
          withInterval(group.auroc),
          percent(group.meanPredicted),
          percent(group.events / group.n),
        ]),
    ),
  };
}

export function comparisonTable({ scores, comparisons }: Validation, population: 'complete' | 'asCharted'): Table {
  const names = new Map(scores.map((score) => [score.id, nameOf(score)]));
  const row = (first: string, second: string, pair: PairFigures): string[] => [
    flagged(`${names.get(first) ?? first} against ${names.get(second) ?? second}`, pair),
    count(pair.n),
    count(pair.events),
    (pair.aurocs ?? []).map((area) => decimal(area)).join(', '),
    withInterval(pair.difference),
    pValue(pair.p),
  ];
  return {
    title: `On the same patients: ${POPULATIONS[population].toLowerCase()}`,
    head: ['Scores', 'Patients', 'Events', 'AUROCs', 'Difference (95% CI)', 'p'],
    labels: 1,
    rows: comparisons
      .filter(
        (pair) => pair[population].difference && (population === 'complete' || pair.asCharted.n > pair.complete.n),
      )
      .map((pair) => row(pair.first, pair.second, pair[population])),
  };
}

export function missingInputs({ missingInputs, asCharted }: ScoreValidation): string | undefined {
  const shares = missingInputs.map(({ input, patients }) => {
    const share = patients / asCharted.n;
    return `${INPUTS[input].label} ${share < 0.01 ? '<1%' : percent(share, 0)}`;
  });
  return shares.length > 0 ? `Missing or inexact: ${shares.join(', ')}.` : undefined;
}
