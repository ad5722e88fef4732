// Each value is first rounded to the precision of the paper chart, which is the last argument of its ladder.
import type { ScoreDefinition } from '../score.js';
import { from, ifYes, ladder, steps, term } from '../terms.js';

const scale1 = ladder(3, [from(92, 2), from(94, 1), from(96, 0)], 1);
const scale2OnAir = ladder(3, [from(84, 2), from(86, 1), from(88, 0)], 1);
const scale2OnOxygen = ladder(3, [from(84, 2), from(86, 1), from(88, 0), from(93, 1), from(95, 2), from(97, 3)], 1);

export default function news2(): ScoreDefinition {
  return {
    name: 'NEWS2',
    outcome: 'acute deterioration',
    citation: 'Royal College of Physicians, National Early Warning Score 2, 2017',
    unit: 'points',
    earlyWarning: true,
    terms: [
      steps('respiratory-rate', ladder(3, [from(9, 1), from(12, 0), from(21, 2), from(25, 3)], 1)),
      term({
        label: 'SpO2',
        axes: [
          { input: 'spo2', cuts: [...scale1.cuts, ...scale2OnOxygen.cuts] },
          { input: 'on-oxygen' },
          { input: 'hypercapnic-failure' },
          { input: 'spo2-target-88-92' },
        ],
        points(spo2, onOxygen, hypercapnic, targetPrescribed) {
          if (hypercapnic === 0 || targetPrescribed === 0) return scale1.points(spo2);
          return (onOxygen === 1 ? scale2OnOxygen : scale2OnAir).points(spo2);
        },
        rule: `Scale 1: ${scale1.rule}. Scale 2 on air: ${scale2OnAir.rule}. Scale 2 on oxygen: ${scale2OnOxygen.rule} (%)`,
      }),
      ifYes('on-oxygen', 2),
      steps('systolic', ladder(3, [from(91, 2), from(101, 1), from(111, 0), from(220, 3)], 1)),
      steps('pulse', ladder(3, [from(41, 1), from(51, 0), from(91, 1), from(111, 2), from(131, 3)], 1)),
      ifYes('confusion', 3),
      steps('temperature', ladder(3, [from(35.1, 1), from(36.1, 0), from(38.1, 1), from(39.1, 2)], 0.1)),
    ],
    bands: [
      { id: 'low', from: 0, level: 'low' },
      { id: 'low-medium', from: 5, orOneTermAt: 3, level: 'intermediate' },
      { id: 'medium', from: 5, level: 'intermediate' },
      { id: 'high', from: 7, level: 'high' },
    ],
    notes: [
      'Values are first rounded to whole numbers, and temperature to one decimal.',
      'Scale 2 is only for confirmed hypercapnic failure with a prescribed target of 88–92%.',
    ],
  };
}
