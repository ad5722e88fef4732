// Each value is first rounded to the precision of the paper chart, which is the last argument of its ladder.
import { type Inputs, isYes } from '../../chart/catalogue.js';
import type { ScoreDefinition } from '../score.js';
import { from, ifYes, ladder, steps, term } from '../terms.js';

const scale1 = ladder(3, [from(92, 2), from(94, 1), from(96, 0)], 1);
const scale2OnAir = ladder(3, [from(84, 2), from(86, 1), from(88, 0)], 1);
const scale2OnOxygen = ladder(3, [from(84, 2), from(86, 1), from(88, 0), from(93, 1), from(95, 2), from(97, 3)], 1);

const SCALES = {
  'respiratory-rate': ladder(3, [from(9, 1), from(12, 0), from(21, 2), from(25, 3)], 1),
  systolic: ladder(3, [from(91, 2), from(101, 1), from(111, 0), from(220, 3)], 1),
  pulse: ladder(3, [from(41, 1), from(51, 0), from(91, 1), from(111, 2), from(131, 3)], 1),
  temperature: ladder(3, [from(35.1, 1), from(36.1, 0), from(38.1, 1), from(39.1, 2)], 0.1),
};
const IF_YES = { 'on-oxygen': 2, confusion: 3 };

export const NEWS2_PARAMETERS = [
  'spo2',
  'respiratory-rate',
  'systolic',
  'pulse',
  'temperature',
  'confusion',
  'on-oxygen',
] as const;
export type News2Parameter = (typeof NEWS2_PARAMETERS)[number];

/** One parameter at this many points calls for a review by itself. */
export const RED_SCORE = 3;

const spo2Scale = (isScale2: boolean, isOnOxygen: boolean) =>
  isScale2 ? (isOnOxygen ? scale2OnOxygen : scale2OnAir) : scale1;

/** The points of one exact value, for a patient with these inputs. */
export function news2Points(id: News2Parameter, value: number, inputs: Inputs): number {
  if (id === 'on-oxygen' || id === 'confusion') return value * IF_YES[id];
  if (id !== 'spo2') return SCALES[id].points(value);
  const isScale2 = isYes(inputs, 'hypercapnic-failure') && isYes(inputs, 'spo2-target-88-92');
  return spo2Scale(isScale2, isYes(inputs, 'on-oxygen')).points(value);
}

export default function news2(): ScoreDefinition {
  return {
    name: 'NEWS2',
    outcome: 'acute deterioration',
    citation: 'Royal College of Physicians, National Early Warning Score 2, 2017',
    unit: 'points',
    earlyWarning: true,
    terms: [
      steps('respiratory-rate', SCALES['respiratory-rate']),
      term({
        label: 'SpO2',
        axes: [
          { input: 'spo2', cuts: [...scale1.cuts, ...scale2OnOxygen.cuts] },
          { input: 'on-oxygen' },
          { input: 'hypercapnic-failure' },
          { input: 'spo2-target-88-92' },
        ],
        points: (spo2, onOxygen, hypercapnic, targetPrescribed) =>
          spo2Scale(hypercapnic === 1 && targetPrescribed === 1, onOxygen === 1).points(spo2),
        rule: `Scale 1: ${scale1.rule}. Scale 2 on air: ${scale2OnAir.rule}. Scale 2 on oxygen: ${scale2OnOxygen.rule} (%)`,
      }),
      ifYes('on-oxygen', IF_YES['on-oxygen']),
      steps('systolic', SCALES.systolic),
      steps('pulse', SCALES.pulse),
      ifYes('confusion', IF_YES.confusion),
      steps('temperature', SCALES.temperature),
    ],
    bands: [
      { id: 'low', from: 0, level: 'low' },
      { id: 'low-medium', from: 5, orOneTermAt: RED_SCORE, level: 'intermediate', soundsLow: true },
      { id: 'medium', from: 5, level: 'intermediate' },
      { id: 'high', from: 7, level: 'high' },
    ],
    notes: [
      'Values are first rounded to whole numbers, and temperature to one decimal.',
      'Scale 2 is only for confirmed hypercapnic failure with a prescribed target of 88–92%.',
    ],
  };
}
