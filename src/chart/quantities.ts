import type { Range } from '../common/range.js';
import { INPUTS } from './catalogue.js';
import type { Quantity } from './concepts.js';
import { WHITE_COUNT } from './inputs/laboratory-tests.js';

/** Every number that is read: the inputs, and those that inputs are worked out from. */
export const QUANTITIES: Record<Quantity, { label: string; unit?: string | undefined; plausible: Range }> = {
  ...INPUTS,
  leukocytes: { label: WHITE_COUNT.label, unit: WHITE_COUNT.unit, plausible: { low: 0, high: 1000 } },
  'lymphocytes-percent': { label: 'lymphocytes', unit: '%', plausible: { low: 0, high: 100 } },
  'neutrophils-percent': { label: 'neutrophils', unit: '%', plausible: { low: 0, high: 100 } },
  'gcs-eye': { label: 'GCS eyes', unit: '', plausible: { low: 1, high: 4 } },
  'gcs-verbal': { label: 'GCS verbal', unit: '', plausible: { low: 1, high: 5 } },
  'gcs-motor': { label: 'GCS motor', unit: '', plausible: { low: 1, high: 6 } },
};
