import { exactly, type Range } from '../../common/range.js';
import type { Excerpt } from '../excerpt.js';
import { UNDATED } from '../facts.js';
import { NOT_KNOWN, type Reading } from '../reading.js';
import { number, yesNo } from './declare.js';

const fromPatient = ({ patient }: Excerpt, value: Range): Reading => ({
  ...NOT_KNOWN,
  basis: 'recorded',
  value,
  evidence: [{ start: UNDATED.start, end: UNDATED.end, source: patient?.source }],
});

export const DEMOGRAPHICS = {
  age: number({
    label: 'age',
    kind: 'demographic',
    plausible: [18, 120],
    unit: 'years',
    from: { patient: [] },
    read(record, { episode: { age } }) {
      const { low, high } = record.plausible;
      if (!age || age.low > high) return NOT_KNOWN;
      return fromPatient(record, { low: Math.max(age.low, low), high: Math.min(age.high, high) });
    },
  }),
  sex: yesNo({
    label: 'sex',
    kind: 'demographic',
    question: 'Female or male, at birth?',
    answers: ['female', 'male'],
    from: { patient: [] },
    read(record) {
      const male = record.patient?.male;
      return male === undefined ? NOT_KNOWN : fromPatient(record, exactly(Number(male)));
    },
  }),
};
