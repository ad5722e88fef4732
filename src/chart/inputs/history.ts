// What the patient had before this illness.
import { INPUTS } from '../catalogue.js';
import { exceeds, NO, type Range, reaches, UNKNOWN, YES } from '../../common/range.js';
import { DAY } from '../../common/calendar.js';
import type { Concept } from '../concepts.js';
import { inDoubt, NONE_RECORDED, NOT_KNOWN, type Reading, recordedYes } from '../reading.js';
import { type Entry, isHistory, type View } from '../view.js';

export function historyOf(view: View, concepts: readonly Concept[]): Entry[] {
  const entries: Entry[] = [];
  for (const concept of concepts) {
    for (const entry of view.conditions(concept)) if (isHistory(entry)) entries.push(entry);
    for (const entry of view.procedures(concept)) if (isHistory(entry)) entries.push(entry);
  }
  return entries;
}

const activeConditions = (view: View, concept: Concept): Entry[] =>
  view.conditions(concept).filter(({ active }) => active);

const HEART_DISEASE: readonly Concept[] = ['myocardial-infarction', 'angina', 'heart-failure', 'atrial-fibrillation'];
const CARDIOVASCULAR: readonly Concept[] = [...HEART_DISEASE, 'cerebrovascular-disease', 'peripheral-arterial-disease'];

export const readCardiovascularDisease = (view: View): Reading =>
  view.verdict('cardiovascular-disease', historyOf(view, CARDIOVASCULAR));

/** The eleven groups of the 4C score. */
const COMORBIDITY_GROUPS: readonly (readonly Concept[])[] = [
  [...HEART_DISEASE, 'chronic-cardiac-disease'],
  ['chronic-respiratory-disease'],
  ['ckd-stage-4', 'ckd-stage-5', 'dialysis'],
  ['liver-disease'],
  ['dementia'],
  ['neurological-disease'],
  ['connective-tissue-disease'],
  ['diabetes'],
  ['hiv'],
  ['malignancy'],
  ['obesity'],
];

export function readComorbidities(view: View): Reading {
  const groups = COMORBIDITY_GROUPS.map((concepts) => historyOf(view, concepts)).filter(
    (entries) => entries.length > 0,
  );
  if (groups.length === 0) return view.verdict('comorbidities', []);
  const high = view.index.isUnread('comorbidities') ? INPUTS.comorbidities.plausible.high : groups.length;
  return { basis: 'recorded', value: { low: groups.length, high }, evidence: ([] as Entry[]).concat(...groups) };
}

export function dependencyFromBarthel({ low, high }: Range): Range {
  if (reaches(low, 60)) return NO;
  return reaches(high, 60) ? UNKNOWN : YES;
}

export function readDependency(view: View, barthel: Reading): Reading {
  const coded = historyOf(view, ['dependency']);
  if (coded.length > 0) return recordedYes(coded);
  const byIndex = barthel.basis === 'recorded' && barthel.value ? dependencyFromBarthel(barthel.value) : undefined;
  if (byIndex === YES) return recordedYes(barthel.evidence);
  if (byIndex === UNKNOWN || barthel.unusable) {
    return { ...inDoubt('the Barthel index does not settle it', barthel.evidence), unusable: barthel.unusable };
  }
  const verdict = view.verdict('dependency', []);
  return byIndex && verdict.value ? { basis: 'recorded', value: NO, evidence: barthel.evidence } : verdict;
}

export const SEVERE_CREATININE_MG_DL = 3;
export const RAISED_CREATININE = 'a creatinine over 3 mg/dL may be acute';

export function readKidneyDisease(view: View): Reading {
  const creatinines = view.index.measurements('creatinine');
  const horizon = view.window(48).end;
  // A number without a usable unit is over 3 mg/dL only if it is over 3 as written.
  const raised = creatinines.filter(
    ({ start, high, written }) =>
      !(start > horizon) && exceeds(Number.isNaN(high) ? written.value : high, SEVERE_CREATININE_MG_DL),
  );
  const beforeIllness = view.episode.diagnosis.start - 14 * DAY;
  const chronic = raised.filter(
    ({ low, end, problem }) => !problem && end < beforeIllness && exceeds(low, SEVERE_CREATININE_MG_DL),
  );
  const evidence = [...historyOf(view, ['dialysis', 'ckd-stage-5']), ...chronic];
  if (evidence.length > 0) return recordedYes(evidence);
  const stage4 = historyOf(view, ['ckd-stage-4']);
  if (stage4.length > 0) return inDoubt('stage 4 may or may not mean a creatinine over 3 mg/dL', stage4);
  return raised.length > 0 ? inDoubt(RAISED_CREATININE, raised) : view.verdict('severe-kidney-disease', []);
}

/** On dialysis now, and already before this illness or with stage 5. */
export function readChronicDialysis(view: View): Reading {
  const conditions = activeConditions(view, 'dialysis');
  const recent = view.procedures('dialysis').filter(({ last }) => last.end >= view.dayOfDiagnosis - 28 * DAY);
  const isChronic = historyOf(view, ['dialysis', 'ckd-stage-5']).length > 0;
  return view.verdict('chronic-dialysis', isChronic ? [...conditions, ...recent] : []);
}

/** Any record of smoking outranks a later "never". No record is no answer. */
export function readSmoking(view: View): Reading {
  const said = (concept: Concept) => [
    ...view.conditions(concept),
    ...view.within(view.index.findings(concept), Infinity).filter(({ present }) => present),
  ];
  const smoked = said('smoker');
  if (smoked.length > 0) return recordedYes(smoked);
  const never = said('never-smoker');
  return never.length > 0 && !view.index.isUnread('ever-smoked')
    ? { basis: 'recorded', value: NO, evidence: never }
    : NOT_KNOWN;
}

export function readLongTermOxygen(view: View): Reading {
  const entries = historyOf(view, ['long-term-oxygen']).filter(({ active }) => active);
  return view.verdict('long-term-oxygen', entries);
}

export const readHypercapnicFailure = (view: View): Reading =>
  view.verdict('hypercapnic-failure', view.conditions('hypercapnic-failure'));

// The four below only ever add a caution, so they count whether they are old or new.

export function readImmunosuppression(view: View): Reading {
  const treated = view.procedures('immunosuppression').filter(({ last }) => !(last.end < view.episode.at - 365 * DAY));
  return view.verdict('immunosuppression', [...activeConditions(view, 'immunosuppression'), ...treated]);
}

export const readTransplant = (view: View): Reading =>
  view.verdict('transplant', [...view.conditions('transplant'), ...view.procedures('transplant')]);

export const readActiveCancer = (view: View): Reading =>
  view.verdict('active-cancer', activeConditions(view, 'malignancy'));

export function readPregnancy(view: View): Reading {
  // An entry left on the problem list cannot be the current pregnancy after 44 weeks.
  const entries = [...activeConditions(view, 'pregnancy'), ...view.within(view.index.findings('pregnancy'), Infinity)];
  const current = entries.filter(({ end }) => !(end < view.episode.at - 44 * 7 * DAY));
  return current.length === 0 && view.index.patient?.male ? NONE_RECORDED : view.verdict('pregnancy', current);
}
