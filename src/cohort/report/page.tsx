import { render } from 'preact-render-to-string';
import { FOLDS } from '../statistics/cross-validation.js';
import { ENOUGH_EVENTS } from '../../scores/score.js';
import { count, listed, percent } from '../validation/figures.js';
import type { ScoreValidation, Validation } from '../validation/validate.js';
import { exclusionsOf, findingsOf } from './findings.js';
import { type Definition, TableView, Terms } from './parts.js';
import { ForestMark, ForestScale } from './plots.js';
import { ScoreSection } from './score-section.js';
import { STYLES } from './styles.js';
import { comparisonTable, summaryPopulations, summaryTable } from './tables.js';

/** What a reader needs in order to tell which run made the report. */
export interface Provenance {
  readonly source: string;
  readonly date: string;
  readonly version: string;
}

const METHOD: readonly Definition[] = [
  [
    'Complete',
    'Patients whose inputs are known well enough to give one result. This is the score as its authors meant it, but in the patients who were most fully tested.',
  ],
  [
    'As charted',
    'Everyone, at the low end of their range: much as a calculator that counts a missing input as normal would score them. It understates risk by design. Cards give the whole range.',
  ],
  ['Estimate', 'Everyone, with PANDEMYC’s own points for an input that was not measured.'],
  ['Band certain', 'Patients whose whole range lies in one band. Only for them can a card name a band.'],
  [
    'AUROC',
    'The chance that a patient who had the outcome scored higher than one who did not: 0.5 is a coin toss and 1 is perfect. Intervals and comparisons are DeLong’s, with no correction for making several.',
  ],
  [
    'Calibration',
    'The intercept should be 0: under it, the risks are too high. The slope should be 1: under it, they are too extreme. For a points score, the published risk is that of the patient’s band. Proportions have Wilson’s intervals.',
  ],
  [
    'Brier score',
    `The mean squared error of the risk; lower is better. “If recalibrated” is that of a local logistic model of the score, by ${FOLDS}-fold cross-validation. “No score” gives everyone the cohort’s event rate.`,
  ],
  [
    'Cut-offs',
    'Patients at or above the cut-off are flagged; “missed” counts those below it who had the outcome. Youden’s optimum weighs sensitivity and specificity equally, which is seldom the clinical trade-off, and is chosen on these same patients, so it will do a little worse on others.',
  ],
  [
    'Decision curve',
    'Net benefit is true positives a patient, less false positives weighted by the odds of the risk at which you would act. A score helps where its line is above both zero and acting on everyone.',
  ],
  [
    'Too few events',
    `Under ${ENOUGH_EVENTS} patients with the outcome, or without it, intervals are too wide for a decision.`,
  ],
  [
    'Limits',
    'This is a look back at one cohort, whose outcome may be defined or timed differently from a paper’s outcome of the same name. It does not show that displaying a score improves care, and it lapses as variants, immunity and treatment change.',
  ],
];

function Header({ validation: { outcome, cohort }, provenance }: { validation: Validation; provenance: Provenance }) {
  const exclusions = exclusionsOf(cohort);
  const tiles = {
    Patients: count(cohort.n),
    'With the outcome': count(cohort.events),
    'Event rate': percent(cohort.events / cohort.n),
    'Left out': count(cohort.read - cohort.n),
  };
  return (
    <header>
      <p class="eyebrow">Local validation report</p>
      <h1>How well the COVID-19 scores predict {outcome.description}</h1>
      <p class="soft">
        {provenance.source} · outcome “{outcome.name}” · {provenance.date} · prognosis-cds {provenance.version}
      </p>
      <dl class="tiles">
        {Object.entries(tiles).map(([name, value]) => (
          <div>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {exclusions.length > 0 && <p class="soft">Left out: {listed(exclusions)}.</p>}
      {cohort.assumptions.map((assumption) => (
        <p class="soft">{assumption}</p>
      ))}
    </header>
  );
}

function summaryOf(score: ScoreValidation): Definition {
  const { length } = score.caveats;
  return [
    <a href={`#${score.id}`}>{score.name}</a>,
    <>
      {findingsOf(score).join(' ')}{' '}
      {length > 0 && (
        <a class="soft" href={`#${score.id}`}>
          {length === 1 ? '1 caveat' : `${length} caveats`}
        </a>
      )}
    </>,
  ];
}

function Body({ validation, provenance }: { validation: Validation; provenance: Provenance }) {
  const marks = validation.scores
    .flatMap(summaryPopulations)
    .map(({ id, auroc, tooFewEvents }) => <ForestMark auroc={auroc} kind={tooFewEvents ? `${id} faint` : id} />);
  const comparisons = [comparisonTable(validation, 'complete'), comparisonTable(validation, 'asCharted')];
  return (
    <main>
      <Header validation={validation} provenance={provenance} />
      <section>
        <h2>Summary</h2>
        <Terms items={validation.scores.map(summaryOf)} />
        <TableView table={summaryTable(validation)} drawings={[<ForestScale />, ...marks]} />
        <p class="soft">
          Each score has its own patients here, so do not rank the scores by this table.{' '}
          <a href="#method">The terms are explained at the end.</a>
        </p>
      </section>
      {validation.scores.map((score) => (
        <ScoreSection score={score} />
      ))}
      {comparisons.some(({ rows }) => rows.length > 0) && (
        <section class="score">
          <h2>The scores compared</h2>
          <p class="soft">
            Each pair is judged on the patients who have both. A score that lacks inputs is at a disadvantage.
          </p>
          {comparisons.map((table) => (
            <TableView table={table} />
          ))}
        </section>
      )}
      <section class="method" id="method">
        <h2>Terms and methods</h2>
        <Terms items={METHOD} />
      </section>
    </main>
  );
}

/** One page with no scripts and nothing to fetch. It holds counts and statistics, never a patient's id or values. */
export function validationPage(validation: Validation, provenance: Provenance): string {
  const page = (
    <html lang="en-GB">
      <head>
        <meta charSet="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta httpEquiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <title>Local validation: {validation.outcome.description}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLES }} />
      </head>
      <body>
        <Body validation={validation} provenance={provenance} />
      </body>
    </html>
  );
  return `<!doctype html>\n${render(page)}\n`;
}
