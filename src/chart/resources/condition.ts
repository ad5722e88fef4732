import type { Calendar, Span } from '../../common/calendar.js';
import type { Meaning } from '../concepts.js';
import type { ConditionFact, Fact } from '../facts.js';
import { fieldsOf, isAbsent, isJson, isList, type Json, listOf } from '../../common/json.js';
import { idIn, sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';
import { isConcept, type Terminology } from '../terminology.js';

/** Worst first, so that of two codings the doubtful one decides. */
const CERTAINTY: readonly (readonly [string, ConditionFact['certainty'] | 'void'])[] = [
  ['entered-in-error', 'void'],
  ['refuted', 'refuted'],
  ['unconfirmed', 'unconfirmed'],
  ['provisional', 'unconfirmed'],
  ['differential', 'unconfirmed'],
  ['confirmed', 'confirmed'],
];
const OVER = ['resolved', 'inactive', 'remission'];
const BACK = ['recurrence', 'relapse'];

/** The codes in a status, or undefined when it is malformed. A status given as text alone is read as its code. */
function statusCodes(status: unknown): string[] | undefined {
  if (isAbsent(status)) return [];
  if (!isJson(status) && typeof status !== 'string') return undefined;
  const { coding, text } = isJson(status) ? status : { coding: undefined, text: status };
  if (!isAbsent(coding) && !isList(coding)) return undefined;
  const codes = coding?.length ? coding.map((entry) => fieldsOf(entry).code) : [text];
  return codes.filter((code) => typeof code === 'string').map((code) => code.trim().toLowerCase().replace(/ /g, '-'));
}

function timeOf(calendar: Calendar, dateTime: unknown, period: unknown, end: 'start' | 'end'): Span | undefined {
  return calendar.parse(dateTime ?? fieldsOf(period)[end]);
}

const ASSERTED_DATE = 'http://hl7.org/fhir/StructureDefinition/condition-assertedDate';

const assertedDate = ({ extension }: Json): unknown =>
  listOf(extension)
    .map(fieldsOf)
    .find(({ url }) => url === ASSERTED_DATE)?.valueDateTime;

/** An entry that we could not have recognised is no evidence that the patient has no history. */
export function whyUnread(code: unknown, terminology: Terminology): readonly Meaning[] {
  if (terminology.knowsSystemOf(code)) return [];
  return listOf(fieldsOf(code).coding).length > 0 ? ['unmapped-entry'] : ['uncoded-entry'];
}

export function readCondition(condition: Json, facts: Fact[], { terminology, calendar }: ChartRules): boolean {
  const coded = terminology.resolve(condition.code);
  if (!coded || isAbsent(condition.code)) return false;
  const meanings = coded.length > 0 ? coded : whyUnread(condition.code, terminology);
  if (meanings.length === 0) return true;
  const verification = statusCodes(condition.verificationStatus);
  const clinical = statusCodes(condition.clinicalStatus);
  if (!verification || !clinical) return false;

  const stated = CERTAINTY.find(([code]) => verification.includes(code))?.[1];
  const certainty = stated ?? (verification.length === 0 ? 'confirmed' : 'unconfirmed');
  if (certainty === 'void' || clinical.includes('entered-in-error')) return true;

  const isBack = clinical.some((code) => BACK.includes(code));
  const abatedSomehow = !isAbsent(condition.abatementString ?? condition.abatementAge ?? condition.abatementRange);
  const onset = timeOf(calendar, condition.onsetDateTime, condition.onsetPeriod, 'start');
  const abated = isBack ? undefined : timeOf(calendar, condition.abatementDateTime, condition.abatementPeriod, 'end');
  const isMomentary = onset !== undefined && abated !== undefined && abated.start <= onset.start;
  const shared = {
    kind: 'condition' as const,
    source: sourceOf(condition, 'Condition'),
    certainty,
    onset,
    recorded: calendar.parse(condition.recordedDate ?? assertedDate(condition)),
    encounter: idIn(condition.encounter, 'Encounter'),
    abated: isMomentary ? undefined : abated,
    resolved: !isBack && (abatedSomehow || clinical.some((code) => OVER.includes(code))),
    isMomentary,
    isBack,
  };
  for (const concept of meanings) if (isConcept(concept)) facts.push({ concept, ...shared });
  return true;
}
