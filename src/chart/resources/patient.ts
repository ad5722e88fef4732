import { parseCivilDate } from '../../common/calendar.js';
import type { Fact } from '../facts.js';
import { isAbsent, type Json, textOf } from '../../common/json.js';
import { sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';

export function readPatient(patient: Json, facts: Fact[], { calendar }: ChartRules): boolean {
  const gender = textOf(patient.gender)?.trim().toLowerCase();
  const birthDate = textOf(patient.birthDate);
  facts.push({
    kind: 'patient',
    source: sourceOf(patient, 'Patient'),
    born: birthDate === undefined ? undefined : parseCivilDate(birthDate.trim().split(/[T ]/, 1).join()),
    male: gender === 'male' || gender === 'female' ? gender === 'male' : undefined,
    deceased: patient.deceasedBoolean === true || !isAbsent(patient.deceasedDateTime),
    died: calendar.parse(patient.deceasedDateTime),
  });
  return true;
}
