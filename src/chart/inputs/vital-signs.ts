// The normal ranges are those that NEWS2 gives no points.
import type { Concept, Quantity } from '../concepts.js';
import { VITAL_HOURS } from '../timeline.js';
import { type Ends, type InputDefinition, number } from './declare.js';
import { readLatest } from './latest.js';

interface VitalSign {
  readonly label: string;
  readonly unit: string;
  readonly plausible: Ends;
  readonly normal: Ends;
}

const vitalSign = (concepts: readonly [Quantity & Concept, ...Concept[]], sign: VitalSign): InputDefinition =>
  number({
    ...sign,
    kind: 'vital',
    from: { vitals: concepts },
    read: (record, time) => readLatest(record.measurements(concepts[0]), VITAL_HOURS, record, time),
  });

// Oracle Health finds a blood pressure only by its panel code.
// prettier-ignore
export const VITAL_SIGNS = {
  spo2: vitalSign(['spo2', 'spo2-room-air', 'spo2-on-oxygen'], {
    label: 'SpO2', unit: '%', plausible: [30, 100], normal: [96, 100],
  }),
  'respiratory-rate': vitalSign(['respiratory-rate', 'respiratory-rate-ventilator'], {
    label: 'respiratory rate', unit: '/min', plausible: [1, 80], normal: [12, 20],
  }),
  // Oracle Health finds a blood pressure only by its panel.
  systolic: vitalSign(['systolic', 'blood-pressure-panel'], {
    label: 'systolic pressure', unit: 'mmHg', plausible: [40, 300], normal: [111, 219],
  }),
  diastolic: vitalSign(['diastolic', 'blood-pressure-panel'], {
    label: 'diastolic pressure', unit: 'mmHg', plausible: [10, 200], normal: [10, 200],
  }),
  pulse: vitalSign(['pulse'], { label: 'pulse', unit: '/min', plausible: [20, 300], normal: [51, 90] }),
  temperature: vitalSign(['temperature'], { label: 'temperature', unit: '°C', plausible: [25, 45], normal: [36.1, 38] }),
};
