import { type InputId, type InputKind, INPUTS, isYes } from '../../chart/catalogue.js';
import type { Worksheet } from '../worksheet.js';

const TITLES: Record<InputKind, string> = {
  demographic: 'Patient',
  vital: 'Vital signs and bedside',
  bedside: 'Vital signs and bedside',
  laboratory: 'Laboratory',
  history: 'History',
  complication: 'Complications',
};

/** Questions that mean nothing for a patient on air. */
const ON_OXYGEN: readonly InputId[] = ['oxygen-increased', 'desaturated-on-air'];

export function groupInputs({ assessment: { panel, inputs }, given }: Worksheet): { title: string; ids: InputId[] }[] {
  const ids = panel.inputs.filter((id) => !ON_OXYGEN.includes(id) || isYes(inputs, 'on-oxygen') || given.includes(id));
  return [...new Set(ids.map((id) => TITLES[INPUTS[id].kind]))].map((title) => ({
    title,
    ids: ids.filter((id) => TITLES[INPUTS[id].kind] === title),
  }));
}
