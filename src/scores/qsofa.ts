import { type InputId, type Inputs, isYes, rangeOf } from '../chart/catalogue.js';
import { exceeds, reaches } from '../common/range.js';

/** The inputs that certainly give a qSOFA point: an unknown one gives none. */
export function qsofaSigns(inputs: Inputs): InputId[] {
  const signs: InputId[] = [];
  if (reaches(rangeOf(inputs, 'respiratory-rate').low, 22)) signs.push('respiratory-rate');
  if (!exceeds(rangeOf(inputs, 'systolic').high, 100)) signs.push('systolic');
  if (isYes(inputs, 'confusion')) signs.push('confusion');
  else if (!reaches(rangeOf(inputs, 'gcs').high, 15)) signs.push('gcs');
  return signs;
}
