import { SyntheticRecord } from '../../src/demo/patients/record.js';

/**
 * A man of 66 with diabetes, observed hourly and tested daily since he was admitted `hours` ago. Only the last set of
 * each is abnormal, so a reader that misses the newest page takes him to be well.
 */
export function inpatient(now: number, hours: number): SyntheticRecord {
  const record = new SyntheticRecord('inpatient', now, { name: 'Inpatient', age: 66, gender: 'male' })
    .encounter('IMP', hours + 1)
    .condition('diabetes', 8 * 365 * 24)
    .answer('sars-cov-2-rna', 'detected', hours + 0.5)
    .condition('covid-19', hours)
    .condition('dyspnoea', hours)
    .answer('smoking-status', 'never-smoked', hours);
  for (let ago = hours; ago >= 1; ago--) {
    record.vitals(ago, { spo2: 97, rate: 16, pressure: [124, 78], pulse: 78, temperature: 37, oxygen: 0, gcs: 15 });
    if (ago % 24 === 0) {
      record.labs(ago, { crp: 20, 'urea-nitrogen': 14, creatinine: 0.9, sodium: 139, 'd-dimer': 400, ast: 25 });
      record.labs(ago, { ldh: 190, lymphocytes: 1.8, neutrophils: 4, haemoglobin: 14, platelets: 240 });
    }
  }
  return record
    .labs(2, { crp: 140, 'urea-nitrogen': 30, creatinine: 1.4, sodium: 134, 'd-dimer': 2100, ast: 60, ldh: 480 })
    .labs(2, { lymphocytes: 0.7, neutrophils: 8.2, haemoglobin: 13, platelets: 160 })
    .vitals(0.25, { spo2: 88, rate: 28, pressure: [104, 62], pulse: 118, temperature: 38.7, oxygen: 4, gcs: 15 });
}

/** By hand, from the published tables. */
export const INPATIENT_SCORES = {
  // SpO2 3, oxygen 2, respiratory rate 3, systolic 1, pulse 2, temperature 1.
  news2: { status: 'complete', low: 12, high: 12 },
  // Age 4, sex 1, one comorbidity 1, respiratory rate 1, SpO2 2, urea of 10.7 mmol/L 1, CRP 2.
  '4c': { status: 'complete', low: 12, high: 12 },
};
