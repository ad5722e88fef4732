import { isMeasureConcept, type MeasureConcept, measureOf, MEASURES } from '../../../chart/concepts.js';
import { INPUT_IDS, type InputId, isInputId } from '../../../chart/catalogue.js';

/** The input that a column gives. A measured number also has the concept that decides its units. */
export interface Target {
  readonly input: InputId;
  readonly concept: MeasureConcept | undefined;
}

/** Headers match whatever their letter case, spaces, hyphens and underscores. */
export const headerKey = (header: string): string =>
  header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\p{Pd}\p{Cf}]+/gu, '');

const OTHER_NAMES = {
  patient: 'id',
  'patient-id': 'id',
  gender: 'sex',
  dyspnea: 'dyspnoea',
  hemoglobin: 'haemoglobin',
  'heart-rate': 'pulse',
  bun: 'urea-nitrogen',
};

const NAMES: ReadonlyMap<string, string> = new Map([
  ...[...INPUT_IDS, ...Object.keys(MEASURES)].map((name) => [headerKey(name), name] as const),
  ...Object.entries(OTHER_NAMES).map(([other, name]) => [headerKey(other), name] as const),
]);

const NAME_AND_UNIT = /^([^[(]*)(?:\[(.*)\]|\((.*)\))$/s;

/** Splits "CRP [mg/dL]". */
export function parseHeader(header: string): { name: string; unit: string } {
  const [, name = header, square, round] = NAME_AND_UNIT.exec(header.trim()) ?? [];
  const key = headerKey(name);
  return { name: NAMES.get(key) ?? key, unit: (square ?? round ?? '').trim() };
}

export function targetOf(name: string): Target | undefined {
  const measure = measureOf(name);
  const input = measure && !measure.implies ? measure.quantity : name;
  return isInputId(input) ? { input, concept: isMeasureConcept(name) ? name : undefined } : undefined;
}
