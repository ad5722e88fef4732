// Tables 2 and 3 of the paper.
import { type InputId, type Inputs, isYes, rangeOf } from '../../chart/catalogue.js';
import { justAbove, reaches } from '../../common/range.js';
import { UREA_MG_DL_PER_MMOL_L } from '../../chart/inputs/laboratory-tests.js';
import type { ScoreDefinition, ScoreSettings } from '../score.js';
import { type Axis, each, from, ladder, steps, term, timesUpperLimit } from '../terms.js';

function inMgPerDl(input: InputId, factor: number): Axis {
  const read = (inputs: Inputs) => {
    const { low, high } = rangeOf(inputs, input);
    return { low: low * factor, high: high * factor };
  };
  return { input, read, unit: 'mg/dL' };
}

const RATIOS = [3, 4, 6, 8];
const ratioScale = ladder(0, each(from, RATIOS));

/** Where one count moves the ratio to another step, with the other count at either of its ends. */
function ratioCuts(other: InputId, cut: (count: number, ratio: number) => number) {
  return (inputs: Inputs): number[] => {
    const { low, high } = rangeOf(inputs, other);
    return [...RATIOS.map((ratio) => cut(low, ratio)), ...RATIOS.map((ratio) => cut(high, ratio))];
  };
}

export default function rcos({ relativeLimits = [] }: ScoreSettings): ScoreDefinition {
  return {
    name: 'RCOS',
    outcome: 'hypoxaemia or death',
    citation: 'Alvarez-Uria et al., Interdiscip Perspect Infect Dis 2022',
    unit: 'points',
    terms: [
      steps('age', each(from, [40, 50, 60, 70])),
      steps('systolic', [from(140, 1)]),
      steps('pulse', [from(100, 1)]),
      steps('respiratory-rate', [from(22, 2)]),
      relativeLimits.includes('ast')
        ? steps(timesUpperLimit('ast'), each(from, [1, 2]))
        : steps('ast', each(from, [40, 80])),
      steps(
        timesUpperLimit('ldh'),
        each(from, [700 / 414, 900 / 414]),
        'Always as a multiple of the limit, since methods differ twofold; 700/414 and 900/414 exactly, where the paper prints 1.69 and 2.17.',
      ),
      relativeLimits.includes('urea')
        ? steps(timesUpperLimit('urea'), [from(1, 2), from(1.25, 3)])
        : steps(inMgPerDl('urea', UREA_MG_DL_PER_MMOL_L), [from(40, 2), from(50, 3)]),
      relativeLimits.includes('crp')
        ? steps(timesUpperLimit('crp'), each(from, [1, 2, 4, 8, 12, 18, 24]))
        : steps(inMgPerDl('crp', 0.1), each(from, [0.5, 1, 2, 4, 6, 9, 12])),
      steps('sodium', ladder(1, [from(135, 0)])),
      steps('lymphocytes', ladder(3, [from(0.8, 1), from(1, 0)])),
      steps('neutrophils', each(from, [8, 10])),
      term({
        label: 'neutrophils / lymphocytes',
        axes: [
          { input: 'neutrophils', cuts: ratioCuts('lymphocytes', (count, ratio) => count * ratio) },
          { input: 'lymphocytes', cuts: ratioCuts('neutrophils', (count, ratio) => justAbove(count / ratio)) },
        ],
        points: (neutrophils, lymphocytes) => ratioScale.points(neutrophils === 0 ? 0 : neutrophils / lymphocytes),
        rule: ratioScale.rule,
      }),
    ],
    bands: [
      { id: 'low', from: 0, level: 'low', observed: 2.78 },
      { id: 'intermediate-low', from: 3, level: 'intermediate', soundsLow: true, observed: 10.97 },
      { id: 'intermediate-high', from: 5, level: 'intermediate', observed: 16.6 },
      { id: 'high', from: 7, level: 'high', observed: 36.94 },
      { id: 'very-high', from: 9, level: 'high', observed: 78.53 },
    ],
    outcomeMet(inputs) {
      const oxygenIsNew = inputs['long-term-oxygen']?.high === 0 || isYes(inputs, 'oxygen-increased');
      return !reaches(rangeOf(inputs, 'spo2').high, 93) || (isYes(inputs, 'on-oxygen') && oxygenIsNew);
    },
    alsoReads: ['spo2', 'on-oxygen', 'long-term-oxygen'],
    notes: [
      'India, 2020, admitted whatever the severity. Urea is the whole molecule, not urea nitrogen. The observed risks are from the validation cohort.',
      'A patient with SpO2 < 93%, or newly on oxygen, has already met the outcome: the result has `outcomeMet`, and the card shows no reassuring band or percentage.',
      'Ours: AST, urea and CRP are read as multiples of their upper limits only where a site lists them in `relativeLimits`.',
    ],
  };
}
