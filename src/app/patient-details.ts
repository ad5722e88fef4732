import { capitalised } from '../common/text.js';
import { parseCivilDate } from '../common/calendar.js';
import { fieldsOf, type Json, listOf, textOf } from '../common/json.js';
import { civilDateText } from './times.js';

export function nameOf(patient: Json): string {
  const names = listOf(patient.name).map(fieldsOf);
  const name = names.find(({ use }) => use === 'official') ?? names.find(({ use }) => use !== 'old') ?? names[0] ?? {};
  const given = listOf(name.given).map(textOf).filter(Boolean).join(' ');
  return [textOf(name.family), given].filter(Boolean).join(', ') || (textOf(name.text) ?? 'Name not recorded');
}

function recordNumber(patient: Json): string {
  const isRecordNumber = ({ type }: Json): boolean =>
    listOf(fieldsOf(type).coding).some((coding) => fieldsOf(coding).code === 'MR');
  const number = textOf(listOf(patient.identifier).map(fieldsOf).find(isRecordNumber)?.value);
  return number ? `MRN ${number}` : `ID ${textOf(patient.id) ?? 'not recorded'}`;
}

/** What tells this patient from another of the same name. */
export function detailsOf(patient: Json): string[] {
  const born = parseCivilDate(textOf(patient.birthDate)?.slice(0, 10) ?? '');
  const gender = capitalised(textOf(patient.gender) ?? '');
  return [gender, born ? `Born ${civilDateText(born)}` : '', recordNumber(patient)].filter(Boolean);
}
