import type { Inputs } from '../../chart/catalogue.js';
import { percentAt, type Scorecard, type ScorecardInput, totalPoints } from '../../scores/scorecard.js';
import { brier, calibrationFigures } from '../statistics/calibration.js';
import { deal } from '../statistics/cross-validation.js';
import type { Interval } from '../statistics/intervals.js';
import { tally } from '../statistics/tally.js';
import { type Discrimination, discrimination } from '../validation/population.js';
import { fingerprintOf, type Participant, type Study } from '../validation/study.js';
import { fitScorecard, type Fitted, RISK_SCALE } from './fit-scorecard.js';

export type Sample = 'training' | 'validation' | 'test';

export interface Trainee {
  readonly inputs: Inputs;
  /** From the split column, if there is one. */
  readonly sample: Sample | undefined;
}

export interface SampleFigures extends Discrimination {
  readonly sample: Sample;
  readonly brier: number;
  readonly intercept: Interval | null;
  readonly slope: Interval | null;
}

export interface Fit extends Omit<Fitted, 'characteristics'> {
  readonly scorecard: Scorecard;
  readonly samples: readonly SampleFigures[];
}

const SAMPLE_WORDS: Readonly<Record<Sample, readonly string[]>> = {
  training: ['training', 'train', 'derivation', 'development'],
  validation: ['validation'],
  test: ['test'],
};
const SAMPLES = Object.keys(SAMPLE_WORDS) as Sample[];

export function sampleNamed(cell: string, column: string): Sample {
  const sample = SAMPLES.find((name) => SAMPLE_WORDS[name].includes(cell.trim().toLowerCase()));
  if (sample) return sample;
  throw new Error(
    `Every cell of the split column "${column}" must be one of: ${Object.values(SAMPLE_WORDS).flat().join(', ')}.`,
  );
}

/** By the split column, or else 40/30/30 as in the paper. */
function split(patients: readonly Participant<Trainee>[]): Record<Sample, Participant<Trainee>[]> {
  if (patients.some(({ kept }) => kept.sample)) {
    const named = (sample: Sample) => patients.filter(({ kept }) => kept.sample === sample);
    return { training: named('training'), validation: named('validation'), test: named('test') };
  }
  const tenths = deal(patients, 10);
  return { training: tenths.slice(0, 4).flat(), validation: tenths.slice(4, 7).flat(), test: tenths.slice(7).flat() };
}

/** Fits on the training sample alone. The other two play no part in any choice, so both give honest figures. */
export function fitStudy(study: Study<Trainee>, candidates: readonly ScorecardInput[], cohort: string): Fit {
  const samples = split(study.patients);
  const { characteristics, ...notes } = fitScorecard(
    samples.training.map(({ kept, event }) => ({ inputs: kept.inputs, event })),
    candidates,
  );
  const [total, link] = [totalPoints(characteristics), percentAt(RISK_SCALE)];
  const figuresOf = (sample: Sample): SampleFigures => {
    const risks = tally(samples[sample].map(({ kept, event }) => ({ value: link(total(kept.inputs)) / 100, event })));
    const { intercept, slope } = calibrationFigures(risks);
    return {
      sample,
      ...discrimination(risks),
      brier: brier(risks),
      intercept,
      slope,
    };
  };
  return {
    ...notes,
    samples: SAMPLES.filter((sample) => samples[sample].length > 0).map(figuresOf),
    scorecard: {
      format: 'prognosis-cds-scorecard',
      version: 1,
      kind: 'refit',
      cohort,
      outcome: study.outcome.description,
      inputs: characteristics,
      risk: RISK_SCALE,
      fingerprints: [...new Set([fingerprintOf(samples.training), ...study.containedIn])],
    },
  };
}
