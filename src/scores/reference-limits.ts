import { type InputId, type Inputs, type Limits, rangeOf } from '../chart/catalogue.js';
import { exactly, type Range } from '../common/range.js';

const UREA_NITROGEN_MG_DL_PER_MMOL_L = 2.8014;
export const UREA_MG_DL_PER_MMOL_L = 6.006;

const upTo = (low: number, high = low): Limits => ({ lower: 0, upper: { low, high } });

/** Ours, for a result that has no range of its own at a site that has set none. Keyed by input or by assay. */
export const DEFAULT_LIMITS = {
  urea: { lower: 7 / UREA_NITROGEN_MG_DL_PER_MMOL_L, upper: exactly(20 / UREA_NITROGEN_MG_DL_PER_MMOL_L) },
  'd-dimer': upTo(250, 500),
  'd-dimer-feu': upTo(500),
  'd-dimer-ddu': upTo(250),
  ldh: upTo(250, 414),
  'ldh-lactate-to-pyruvate': upTo(250),
  'ldh-pyruvate-to-lactate': upTo(414),
  ast: upTo(40),
  alt: upTo(40),
  // The limit in the RCOS laboratory; used only where a site asks for CRP as a multiple of its limit.
  crp: upTo(5),
} as const;

export type LimitedInput = InputId & keyof typeof DEFAULT_LIMITS;

export const limitsOf = (inputs: Inputs, id: LimitedInput): Limits => inputs[id]?.limits ?? DEFAULT_LIMITS[id];

export function multipleOfUpperLimit(inputs: Inputs, id: LimitedInput): Range {
  const { low, high } = rangeOf(inputs, id);
  const { upper } = limitsOf(inputs, id);
  return { low: low / upper.high, high: high / upper.low };
}
