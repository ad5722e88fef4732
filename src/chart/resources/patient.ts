import { type Calendar, parseCivilDate, type Span } from '../../common/calendar.js';
import { fieldsOf, isAbsent, type Json, listOf, textOf } from '../../common/json.js';
import type { Fact } from '../facts.js';
import { idIn, sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';

// US Core's and UK Core's extensions.
const BIRTH_SEX = /\/(?:us-core-birthsex|Extension-UKCore-BirthSex)$/;
const IS_MALE: ReadonlyMap<unknown, boolean> = new Map([
  ['m', true],
  ['male', true],
  ['f', false],
  ['female', false],
]);

/** 4C's point is for sex at birth, and `gender` is administrative. */
function isMale({ extension, gender }: Json): boolean | undefined {
  const recorded = listOf(extension)
    .map(fieldsOf)
    .find(({ url }) => BIRTH_SEX.test(textOf(url) ?? ''));
  const atBirth = recorded?.valueCode ?? fieldsOf(listOf(fieldsOf(recorded?.valueCodeableConcept).coding)[0]).code;
  const [first, second] = [atBirth, gender].map((code) => IS_MALE.get(textOf(code)?.trim().toLowerCase()));
  return first ?? second;
}

/** Databases store "no date" as their first or last day. Nobody died of COVID-19 then, or before being born. */
export function isPlaceholderDeath({ deceasedDateTime, birthDate }: Json): boolean {
  const day = textOf(deceasedDateTime)?.slice(0, 10);
  if (day === undefined || !/^\d{4}/.test(day)) return false;
  return day < '1901' || day >= '2100' || day === '1970-01-01' || day < (textOf(birthDate)?.slice(0, day.length) ?? '');
}

/** A death at exactly midnight is a date that was padded out. */
const dateOfDeath = (written: unknown, calendar: Calendar): Span | undefined =>
  calendar.parse(textOf(written)?.replace(/[T ]00:00(?::00(?:\.0+)?)?(?:Z|[+-]\d\d:?\d\d)?$/, ''));

const MERGES: readonly unknown[] = ['replaces', 'replaced-by'];
const MOST_LINKS = 10;

export function readPatient(patient: Json, facts: Fact[], { calendar }: ChartRules): boolean {
  const birthDate = textOf(patient.birthDate);
  const death = isPlaceholderDeath(patient) ? undefined : patient.deceasedDateTime;
  const merges = listOf(patient.link)
    .map(fieldsOf)
    .filter(({ type }) => MERGES.includes(type));
  facts.push({
    kind: 'patient',
    source: sourceOf(patient, 'Patient'),
    born: birthDate === undefined ? undefined : parseCivilDate(birthDate.trim().split(/[T ]/, 1).join()),
    male: isMale(patient),
    deceased: patient.deceasedBoolean === true || !isAbsent(death),
    died: dateOfDeath(death, calendar),
    // One that cannot be followed still shows that some of the history is elsewhere.
    linked: merges
      .map(({ other }, index) => (index < MOST_LINKS && idIn(other, 'Patient')) || '')
      .slice(0, MOST_LINKS + 1),
  });
  return true;
}
