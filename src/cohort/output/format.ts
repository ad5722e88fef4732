import type { SourcedPatient } from '../sources/cohort-patient.js';

/** Turns patients into text as they arrive. */
export interface ResultFormat<Row = unknown> {
  /** Plain data that depends on this patient alone, so another thread may work it out. */
  rowOf(patient: SourcedPatient): Row;
  /** It may hold some rows back until the end. */
  add(row: Row): string;
  end?(): string;
}
