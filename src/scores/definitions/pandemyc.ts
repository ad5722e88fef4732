// The points come from a scorecard file: see docs/pandemyc.md.
import { INPUTS, type Inputs, isYes } from '../../chart/catalogue.js';
import { exactly } from '../../common/range.js';
import type { Band, ScoreDefinition, ScoreSettings } from '../score.js';
import {
  type Characteristic,
  ladderOf,
  percentAt,
  PUBLISHED_CUT_OFF,
  type Scorecard,
  totalPoints,
  typicalValue,
} from '../scorecard.js';
import { type Term, term } from '../terms.js';

/** Under every plausible value, so that the bounds of a missing input take in its "not measured" bin too. */
const NOT_MEASURED = -1;

function termOf(characteristic: Characteristic, saturationIsOnAir: boolean): Term {
  const { input, notMeasured } = characteristic;
  const { label, plausible, unit, answers } = INPUTS[input];
  const scale = ladderOf(characteristic);
  const unknown = { low: NOT_MEASURED, high: plausible.high };
  const axis = {
    input,
    cuts: [plausible.low, ...scale.cuts],
    read: (inputs: Inputs) => (typicalValue(inputs, input) === undefined ? undefined : inputs[input]) ?? unknown,
  };
  const points = (value: number): number => (value === NOT_MEASURED ? notMeasured.points : scale.points(value));
  const measured = answers ? `no: ${points(0)}; yes: ${points(1)}` : `${scale.rule} (${unit ?? ''})`;
  const rule = `${measured}; not measured: ${notMeasured.points}`;
  if (input !== 'spo2' || !saturationIsOnAir)
    return term({ label, axes: [axis], points: (value) => points(value), rule });
  return term({
    label,
    axes: [axis, { input: 'on-oxygen' }],
    points: (value, onOxygen) => points(onOxygen === 1 ? plausible.low : value),
    rule,
    ours: 'The table is for SpO2 on air, so a patient on oxygen takes the points of its lowest saturations.',
  });
}

export default function pandemyc(settings: ScoreSettings): ScoreDefinition {
  if (!settings.scorecard) throw new Error('pandemyc needs a scorecard.');
  const scorecard = settings.scorecard as Scorecard;
  const published = scorecard.kind === 'published';
  const link = percentAt(scorecard.risk);
  const total = totalPoints(scorecard.inputs);
  const asOnAir = (inputs: Inputs): Inputs =>
    published && isYes(inputs, 'on-oxygen') ? { ...inputs, spo2: exactly(INPUTS.spo2.plausible.low) } : inputs;
  const bands: Band[] = [
    { id: 'low', from: 0, level: 'low' },
    { id: 'raised', from: link(PUBLISHED_CUT_OFF), level: 'intermediate' },
  ];
  return {
    name: published ? 'PANDEMYC' : 'PANDEMYC (refit)',
    outcome: scorecard.outcome,
    citation: `${published ? '' : 'The method of '}Torres-Macho et al., J Clin Med 2020;9:3066`,
    url: 'https://doi.org/10.3390/jcm9103066',
    unit: 'percent',
    terms: scorecard.inputs.map((characteristic) => termOf(characteristic, published)),
    link,
    estimate: (inputs) => link(total(asOnAir(inputs))),
    bands: published ? bands : [],
    advisory: !published,
    ...(published ? {} : { cohort: scorecard.cohort }),
    notes: [
      published
        ? `The paper’s table, as this site transcribed it. The low band is a total under ${PUBLISHED_CUT_OFF} points.`
        : `This is not the published point table. It was fitted by the paper’s method on ${scorecard.cohort}, has no bands, and sets no indicator or suggestion.`,
      'The bounds range over the bins of the missing inputs; the estimate uses their “not measured” bins.',
    ],
  };
}
