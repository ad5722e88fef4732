import { isMeasureConcept, type MeasureConcept } from '../chart/concepts.js';
import type { Measurement } from '../chart/facts.js';
import type { ChartRules } from '../chart/rules.js';
import type { Unit } from '../chart/units.js';
import type { InputId } from '../chart/catalogue.js';

export interface UnitChoice {
  readonly label: string;
  readonly concept: MeasureConcept;
  readonly unit: Unit;
}

/** Inputs for which a unit alone does not say what was measured. */
const VARIANTS: Partial<Record<InputId, readonly (readonly [MeasureConcept, string])[]>> = {
  urea: [
    ['urea', 'urea'],
    ['urea-nitrogen', 'BUN'],
  ],
  'd-dimer': [
    ['d-dimer-feu', 'FEU'],
    ['d-dimer-ddu', 'DDU'],
    ['d-dimer', '(kind unknown)'],
  ],
};

/** The labels that each custom starts with. Any other input starts in the first unit of its table. */
export const CUSTOMS = {
  SI: { creatinine: 'µmol/L', haemoglobin: 'g/L' },
  US: { temperature: '°F', urea: 'mg/dL BUN' },
} satisfies Record<string, Partial<Record<InputId, string>>>;

export type Custom = keyof typeof CUSTOMS;

/** None for a plain count, such as age. */
export function unitChoices(id: InputId, { units }: ChartRules): UnitChoice[] {
  const variants = VARIANTS[id] ?? (isMeasureConcept(id) ? [[id, ''] as const] : []);
  return variants.flatMap(([concept, suffix]) =>
    units.listFor(concept).map((unit) => ({ label: `${unit.display} ${suffix}`.trim(), concept, unit })),
  );
}

/** The unit that the chart uses for this input, or else the custom's. */
export function firstChoice(id: InputId, rules: ChartRules, custom: Custom, charted?: Measurement): string {
  const choices = unitChoices(id, rules);
  const preferred: Partial<Record<InputId, string>> = CUSTOMS[custom];
  const likeChart = ({ concept, unit }: UnitChoice): boolean =>
    unit.display === charted?.written.unit && (concept === charted.concept || !VARIANTS[id]);
  return (choices.find(likeChart) ?? choices.find(({ label }) => label === preferred[id]) ?? choices[0])?.label ?? '';
}
