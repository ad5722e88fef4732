import type { Calendar, Span } from '../../common/calendar.js';
import type { Meaning } from '../concepts.js';
import type { ConditionFact, Fact } from '../facts.js';
import { fieldsOf, isAbsent, isJson, isList, type Json, listOf, textOf } from '../../common/json.js';
import { idInReference, referenceIn, sourceOf } from '../references.js';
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

/** A diagnosis that we could not have recognised is no evidence that the patient has no history. */
function whyUnread(code: unknown, terminology: Terminology): readonly Meaning[] {
  const systems = listOf(fieldsOf(code).coding).map((coding) => textOf(fieldsOf(coding).system));
  if (systems.some((system) => system !== undefined && terminology.knowsSystem(system))) return [];
  return systems.length > 0 ? ['unmapped-diagnosis'] : ['uncoded-diagnosis'];
}

export function readCondition(condition: Json, facts: Fact[], { terminology, calendar }: ChartRules): boolean {
  const coded = terminology.resolve(condition.code);
  if (!coded) return false;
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
  const encounter = referenceIn(condition.encounter);
  const shared = {
    kind: 'condition' as const,
    source: sourceOf(condition, 'Condition'),
    certainty,
    onset: timeOf(calendar, condition.onsetDateTime, condition.onsetPeriod, 'start'),
    recorded: calendar.parse(condition.recordedDate),
    encounter: encounter && idInReference(encounter, 'Encounter'),
    abated: isBack ? undefined : timeOf(calendar, condition.abatementDateTime, condition.abatementPeriod, 'end'),
    resolved: !isBack && (abatedSomehow || clinical.some((code) => OVER.includes(code))),
  };
  for (const concept of meanings) if (isConcept(concept)) facts.push({ ...shared, concept });
  return true;
}
