// The formula under Table 2 of the paper.
import { logistic } from '../../common/log-odds.js';
import { isYes } from '../../chart/catalogue.js';
import { exceeds, justAbove } from '../../common/range.js';
import type { ScoreDefinition } from '../score.js';
import { above, ifYes, steps, term } from '../terms.js';

export default function priority(): ScoreDefinition {
  return {
    name: 'PRIORITY',
    outcome: 'death, ventilation or intensive care',
    citation: 'Martínez-Lacalzada et al., Clin Microbiol Infect 2021;27:1838',
    url: 'https://doi.org/10.1016/j.cmi.2021.07.006',
    unit: 'percent',
    link: (z) => 100 * logistic(z),
    intercept: -4.665,
    terms: [
      term({
        label: 'age',
        axes: [{ input: 'age' }],
        points: (age) => 2.663 * (age / 100) ** 2,
        rule: '2.663 × (age / 100)²',
        continuous: true,
      }),
      ifYes('dependency', 0.164, 'A coded dependency for daily living counts, as well as a Barthel index under 60.'),
      ifYes('cardiovascular-disease', 0.316, 'Atrial flutter counts with fibrillation.'),
      ifYes(
        'severe-kidney-disease',
        0.586,
        'Stage 5 counts. A creatinine over 3 mg/dL counts when more than 14 days before the diagnosis; a later one, or stage 4, leaves it unknown.',
      ),
      ifYes('dyspnoea', 0.504),
      term({
        label: 'systolic pressure',
        axes: [{ input: 'systolic' }],
        points: (systolic) => 0.844 / (systolic / 100) ** 2,
        rule: '0.844 / (systolic / 100)²',
        continuous: true,
      }),
      steps('respiratory-rate', [above(20, 0.911)]),
      term({
        label: 'SpO2 or oxygen',
        axes: [{ input: 'spo2', cuts: [justAbove(93)] }, { input: 'on-oxygen' }],
        points: (spo2, onOxygen) => (!exceeds(spo2, 93) || onOxygen === 1 ? 1.2 : 0),
        rule: 'SpO2 ≤ 93%, or on oxygen: 1.2',
      }),
      ifYes('confusion', 0.681),
    ],
    bands: [
      { id: 'low', from: 0, level: 'low' },
      { id: 'intermediate', from: 10, level: 'intermediate' },
      { id: 'high', from: 20, level: 'high' },
    ],
    notApplicable(inputs) {
      if (isYes(inputs, 'ventilation') || isYes(inputs, 'invasive-ventilation')) return 'already ventilated';
      return isYes(inputs, 'intensive-care') ? 'already admitted to intensive care' : undefined;
    },
    alsoReads: ['ventilation', 'invasive-ventilation', 'intensive-care'],
    notes: [
      'Spain, spring 2020, admitted adults. The risk is 100 / (1 + e^-z), where z is -4.665 plus the terms.',
      'It does not apply once the patient is ventilated or in intensive care.',
      'Ours: the bands. The paper sets none, and mentions a cut-off of up to 20%.',
    ],
  };
}
