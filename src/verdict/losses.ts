// All that could not be read or used. Any of it withholds "low", and the summary says that there was some.
import type { InputId } from '../chart/catalogue.js';
import type { Gap } from '../chart/chart.js';
import type { Reading } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';

export interface Losses {
  readonly gaps: readonly Gap[];
  /** The inputs that have an entry which could not be used, and may be the latest. */
  readonly unusable: readonly InputId[];
  /** Resources that were malformed or about another patient. */
  readonly skipped: number;
  /** Entries in free text or in a code system that is not mapped. */
  readonly diagnoses: number;
  readonly procedures: number;
}

const hasUnusable = ({ unusable, doubt }: Reading): boolean =>
  unusable !== undefined || doubt === 'the cell cannot be read';

export function lossesOf({ readings, gaps = [], skipped, unrecognised }: Situation, read: readonly InputId[]): Losses {
  return {
    gaps,
    unusable: read.filter((id) => hasUnusable(readings[id])),
    skipped: (skipped?.malformed ?? 0) + (skipped?.otherPatient ?? 0),
    diagnoses: (unrecognised?.uncoded ?? 0) + (unrecognised?.unmapped ?? 0),
    procedures: unrecognised?.procedures ?? 0,
  };
}
