import type { InputId } from '../../chart/catalogue.js';
import type { Score } from '../../scores/score.js';
import { type AurocComparison, compareAurocs } from '../statistics/auroc.js';
import { countEvents, type Counts } from '../statistics/tally.js';
import { caveatsOf } from './caveats.js';
import { hasTooFewEvents } from './evidence.js';
import { isSameOutcome, type Outcome } from './outcome.js';
import { type BandFigures, bandFigures, describePopulation, type Population } from './population.js';
import type { Entry, Mark, MarkSheet } from './marks.js';
import type { Intake, Study } from './study.js';

export interface ScoreFigures {
  readonly id: string;
  readonly name: string;
  readonly unit: Score['unit'];
  readonly citation: string;
  /** What the score was made to predict, and whether that is this cohort's outcome. Null: the words do not tell. */
  readonly outcome: string;
  readonly sameOutcome: boolean | null;
  /** The risk whose calibration is judged. */
  readonly risk: {
    readonly source: 'published' | 'refit' | 'local';
    readonly outcome: string;
    readonly sameOutcome: boolean | null;
    readonly cohort: string | null;
  } | null;
  /** True when the cohort is known to hold the patients that its scorecard or calibration was fitted on. */
  readonly fittedOnThesePatients: boolean;
  readonly notApplicable: number;
  /** Patients in the figures who had met the score's own outcome, which is not the cohort's, at presentation. */
  readonly outcomeAlreadyMet: number;
  readonly missingInputs: readonly { readonly input: InputId; readonly patients: number }[];
  readonly bandCutOffs: readonly number[];
  /** The bands as cards would name them: only where both ends of the range agree. */
  readonly certainBands: readonly BandFigures[];
  readonly complete: Population;
  readonly asCharted: Population;
  /** Everyone, at the score's own estimate, if it makes one. */
  readonly estimate?: Population;
}

export interface ScoreValidation extends ScoreFigures {
  readonly caveats: readonly string[];
}

export type PairFigures = Counts & { readonly tooFewEvents: boolean } & Partial<AurocComparison>;

export interface Comparison {
  readonly first: string;
  readonly second: string;
  readonly complete: PairFigures;
  readonly asCharted: PairFigures;
}

export interface Validation {
  readonly outcome: Outcome;
  readonly cohort: Intake & Counts;
  readonly scores: readonly ScoreValidation[];
  readonly comparisons: readonly Comparison[];
}

type Marks = readonly (Mark | null)[];

function riskOf(score: Score, outcome: Outcome): ScoreFigures['risk'] {
  const { calibration, cohort = null } = score;
  const riskOutcome = calibration?.outcome ?? score.outcome;
  const subject = { outcome: riskOutcome, sameOutcome: isSameOutcome(riskOutcome, outcome.description) };
  if (calibration) return { source: 'local', ...subject, cohort: calibration.source };
  if (score.unit === 'points' && score.bands.some(({ observed }) => observed === undefined)) return null;
  return { source: cohort === null ? 'published' : 'refit', ...subject, cohort };
}

function validateScore(sheet: MarkSheet, all: Marks, study: Study<Entry>): ScoreValidation {
  const { score, fingerprints } = sheet;
  const atEstimate = score.estimate && sheet.marks(study.patients, 'estimate').filter((mark) => mark !== null);
  const marks = all.filter((mark) => mark !== null);
  const complete = marks.filter((mark) => mark.complete);
  const certain = marks.filter((mark) => mark.bandIsCertain);
  const asCharted = describePopulation(score, marks);
  const figures: ScoreFigures = {
    id: score.id,
    name: score.name,
    unit: score.unit,
    citation: score.citation,
    outcome: score.outcome,
    sameOutcome: isSameOutcome(score.outcome, study.outcome.description),
    risk: riskOf(score, study.outcome),
    fittedOnThesePatients: fingerprints.includes(study.fingerprint),
    notApplicable: sheet.notApplicable,
    outcomeAlreadyMet: sheet.outcomeMet,
    missingInputs: [...sheet.missing]
      .map(([input, patients]) => ({ input, patients }))
      .sort((a, b) => b.patients - a.patients),
    bandCutOffs: score.bands.slice(1).map(({ from }) => from),
    certainBands: score.bands.map((band) => bandFigures(score, band, certain)),
    complete: complete.length === marks.length ? asCharted : describePopulation(score, complete),
    asCharted,
    ...(atEstimate && { estimate: describePopulation(score, atEstimate) }),
  };
  return { ...figures, caveats: caveatsOf(figures, study.outcome) };
}

function comparePair(a: Marks, b: Marks, counts: (mark: Mark) => boolean): PairFigures {
  const [first, second]: [Mark[], Mark[]] = [[], []];
  a.forEach((mark, index) => {
    const other = b[index];
    if (!mark || !other || !counts(mark) || !counts(other)) return;
    first.push(mark);
    second.push(other);
  });
  const shared = countEvents(first);
  return { ...shared, tooFewEvents: hasTooFewEvents(shared), ...compareAurocs(first, second) };
}

export function validate(sheets: readonly MarkSheet[], study: Study<Entry>): Validation {
  const columns = sheets.map((sheet) => ({ sheet, id: sheet.score.id, all: sheet.marks(study.patients) }));
  return {
    outcome: study.outcome,
    cohort: { ...study.intake, ...countEvents(study.patients) },
    scores: columns.map(({ sheet, all }) => validateScore(sheet, all, study)),
    comparisons: columns.flatMap((first, index) =>
      columns.slice(index + 1).map((second) => ({
        first: first.id,
        second: second.id,
        complete: comparePair(first.all, second.all, (mark) => mark.complete),
        asCharted: comparePair(first.all, second.all, () => true),
      })),
    ),
  };
}
