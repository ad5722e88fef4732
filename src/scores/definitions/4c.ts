import { reaches } from '../../common/range.js';
import type { ScoreDefinition } from '../score.js';
import { above, askedOnOxygen, each, from, ifYes, ladder, steps, term } from '../terms.js';

export default function fourC(): ScoreDefinition {
  return {
    name: '4C',
    outcome: 'death in hospital',
    citation: 'Knight et al., BMJ 2020;370:m3339',
    url: 'https://doi.org/10.1136/bmj.m3339',
    unit: 'points',
    terms: [
      steps('age', [from(50, 2), from(60, 4), from(70, 6), from(80, 7)]),
      ifYes('sex', 1),
      steps('comorbidities', each(from, [1, 2]), 'The codes in each group; the paper publishes none.'),
      steps('respiratory-rate', each(from, [20, 30])),
      term({
        label: 'SpO2 on air',
        axes: [{ input: 'spo2', cuts: [92] }, { input: 'on-oxygen' }, askedOnOxygen('desaturated-on-air')],
        points: (spo2, onOxygen, desaturated) => (!reaches(spo2, 92) || (onOxygen === 1 && desaturated === 1) ? 2 : 0),
        rule: '< 92: 2; ≥ 92: 0 (%)',
        ours: 'A saturation of 92% or more leaves this unknown unless the patient is on air.',
      }),
      steps('gcs', ladder(2, [from(15, 0)])),
      steps('urea', [from(7, 1), above(14, 3)]),
      steps('crp', each(from, [50, 100])),
    ],
    bands: [
      { id: 'low', from: 0, level: 'low', observed: 1.2 },
      { id: 'intermediate', from: 4, level: 'intermediate', observed: 9.9 },
      { id: 'high', from: 9, level: 'high', observed: 31.4 },
      { id: 'very-high', from: 15, level: 'high', observed: 61.5 },
    ],
    notes: [
      'The 4C Mortality score. Its eleven comorbidity groups count once each: cardiac, respiratory (not asthma), kidney (stage 4 or worse), liver, dementia, neurological, connective tissue, diabetes, HIV, malignancy and obesity.',
    ],
  };
}
