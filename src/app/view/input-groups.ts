import { type InputId, type InputKind, INPUTS } from '../../scores/inputs.js';

const TITLES: Record<InputKind, string> = {
  demographic: 'Patient',
  vital: 'Vital signs and bedside',
  bedside: 'Vital signs and bedside',
  laboratory: 'Laboratory',
  history: 'History',
  complication: 'Complications',
};

export function groupInputs(ids: readonly InputId[]): { title: string; ids: InputId[] }[] {
  return [...new Set(ids.map((id) => TITLES[INPUTS[id].kind]))].map((title) => ({
    title,
    ids: ids.filter((id) => TITLES[INPUTS[id].kind] === title),
  }));
}
