// What one resource says, with codes, units and dates resolved. A fact depends on neither the patient nor the clock.
import type { Range } from '../common/range.js';
import type { CivilDate, Span } from '../common/calendar.js';
import type { Concept, MeasureConcept, Quantity } from './concepts.js';
import type { SourcedLimits } from './rules.js';

export type Comparator = '<' | '<=' | '>=' | '>';

/** A number as the record has it. */
export interface Written {
  readonly value: number;
  /** The far end, when the record gives a range. */
  readonly upTo?: number | undefined;
  readonly comparator?: Comparator | undefined;
  readonly unit: string;
}

export type Problem =
  | 'no unit'
  | 'unknown unit'
  | 'implausible value'
  | 'not a number'
  | 'no usable date'
  | 'unknown answer'
  | 'ambiguous scale';

/** Something in the record, with its time. Both ends of an undated one are NaN, which lies in no window. */
export interface Evidence extends Span {
  /** Such as "Observation/12". */
  readonly source: string | undefined;
}

/** A number in its input's own unit. With a `problem` it is unusable, and `written.unit` is unchecked text. */
export interface Measurement extends Evidence, Range {
  readonly kind: 'measurement';
  readonly quantity: Quantity;
  readonly concept: MeasureConcept;
  readonly written: Written;
  readonly limits: SourcedLimits | undefined;
  readonly problem: Problem | undefined;
}

/** A coded Observation. `present` is undefined when its answer could not be read. */
export interface Finding extends Evidence {
  readonly kind: 'finding';
  readonly concept: Concept;
  readonly present: boolean | undefined;
}

export interface ConditionFact {
  readonly kind: 'condition';
  readonly concept: Concept;
  readonly source: string | undefined;
  readonly certainty: 'confirmed' | 'unconfirmed' | 'refuted';
  readonly onset: Span | undefined;
  readonly recorded: Span | undefined;
  readonly encounter: string | undefined;
  readonly abated: Span | undefined;
  /** By its status today, which `abated` overrides when judging an earlier time. */
  readonly resolved: boolean;
}

export interface ProcedureFact {
  readonly kind: 'procedure';
  readonly concept: Concept;
  readonly source: string | undefined;
  readonly began: Span | undefined;
  readonly ended: Span | undefined;
  readonly running: boolean;
}

export type Setting = 'inpatient' | 'emergency' | 'other';

export interface EncounterFact {
  readonly kind: 'encounter';
  readonly source: string | undefined;
  /** The ids that references to it may use. */
  readonly ids: readonly string[];
  readonly setting: Setting;
  readonly intensive: boolean;
  /** Part of a longer stay, so its start is no presentation. */
  readonly nested: boolean;
  readonly began: Span | undefined;
  readonly ended: Span | undefined;
  readonly running: boolean;
}

/** A test that has been asked for and has no result yet. */
export interface PendingTest {
  readonly kind: 'pending';
  readonly quantity: Quantity;
  readonly ordered: Span | undefined;
}

export interface PatientFact {
  readonly kind: 'patient';
  readonly source: string | undefined;
  readonly born: CivilDate | undefined;
  readonly male: boolean | undefined;
  readonly deceased: boolean;
  readonly died: Span | undefined;
}

export type Fact = Measurement | Finding | ConditionFact | ProcedureFact | EncounterFact | PendingTest | PatientFact;

export const UNDATED: Span = { start: NaN, end: NaN };
