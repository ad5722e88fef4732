import type { Inputs } from '../../scores/inputs.js';

/** What can be derived from a FHIR record, after presentation. */
export const DERIVED_OUTCOMES = ['death', 'critical-illness', 'hypoxaemia-or-death'] as const;
export type DerivedOutcome = (typeof DERIVED_OUTCOMES)[number];

export interface ReadPatient {
  readonly id: string;
  readonly inputs: Inputs;
  /** Only from FHIR read at presentation. One that the record cannot settle is left out. */
  readonly outcomes?: Partial<Record<DerivedOutcome, boolean>> | undefined;
  /** Only from CSV: the cells of the other columns that were asked for, such as an outcome or a split. */
  readonly columns?: Readonly<Record<string, string>> | undefined;
}

export interface SkippedPatient {
  readonly id: string;
  readonly skipped: string;
}

export type CohortPatient = ReadPatient | SkippedPatient;
