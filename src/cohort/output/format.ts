import type { SourcedPatient } from '../sources/cohort-patient.js';

/** Turns patients into text as they arrive. It may hold some back until the end. */
export interface ResultFormat {
  add(patient: SourcedPatient): string;
  end?(): string;
}
