// What has happened during this illness.
import { NO } from '../../common/range.js';
import { DAY } from '../../common/calendar.js';
import type { Concept } from '../concepts.js';
import { type Evidence, UNDATED } from '../facts.js';
import { inDoubt, NOT_KNOWN, type Reading } from '../reading.js';
import { type Entry, type View, VITAL_HOURS } from '../view.js';
import { historyOf } from './history.js';

function readNewCondition(
  view: View,
  id: 'cardiac-complication' | 'life-threatening-arrhythmia',
  concepts: readonly Concept[],
): Reading {
  const fresh: Entry[] = [];
  const unsure: Entry[] = [];
  for (const concept of concepts) {
    const entries = view.conditions(concept);
    // An older entry of the same thing shows that today's only repeats it.
    const isKnown = entries.some(({ age }) => age === 'old');
    for (const entry of entries) {
      if (entry.age === 'new') fresh.push(entry);
      else if (entry.age === 'unsure' && !isKnown) unsure.push(entry);
    }
  }
  if (fresh.length === 0 && unsure.length > 0)
    return inDoubt('recorded during this illness, with no onset date', unsure);
  return view.verdict(id, fresh);
}

export const readCardiacComplication = (view: View): Reading =>
  readNewCondition(view, 'cardiac-complication', [
    'arrhythmia',
    'life-threatening-arrhythmia',
    'atrial-fibrillation',
    'pericardial-effusion',
    'heart-failure',
    'pulmonary-oedema',
  ]);

export const readLifeThreateningArrhythmia = (view: View): Reading =>
  readNewCondition(view, 'life-threatening-arrhythmia', ['life-threatening-arrhythmia']);

export function readSepticShock(view: View): Reading {
  const entries = view.conditions('septic-shock');
  const since = view.dayOfDiagnosis - DAY;
  return view.verdict(
    'septic-shock',
    entries.filter(({ age, active, end }) => age === 'new' || (active && end >= since)),
  );
}

export function readAcuteDialysis(view: View): Reading {
  const started = [...view.procedures('dialysis'), ...view.conditions('dialysis')].filter(({ age }) => age === 'new');
  if (started.length === 0 || historyOf(view, ['dialysis', 'ckd-stage-5']).length > 0)
    return view.verdict('acute-dialysis', []);
  return view.index.isUnread('acute-dialysis') ? NOT_KNOWN : view.verdict('acute-dialysis', started);
}

const VENTILATION = ['invasive-ventilation', 'non-invasive-ventilation', 'cpap'] as const;
type Ventilation = (typeof VENTILATION)[number];

/** Support that the patient already had at home: the result of a plan, and no sign of this illness. */
function isPlanned(view: View, kind: Ventilation): boolean {
  const longBefore = view.dayOfDiagnosis - 14 * DAY;
  const kinds: Ventilation[] = kind === 'invasive-ventilation' ? [kind] : ['non-invasive-ventilation', 'cpap'];
  const continuing = kinds.flatMap((other) => [...view.procedures(other), ...view.conditions(other)]);
  if (continuing.some(({ active, start }) => active && start < longBefore)) return true;
  if (kind === 'invasive-ventilation') return false;
  const atHome: Concept[] = kind === 'cpap' ? ['ventilator-dependence', 'sleep-apnoea'] : ['ventilator-dependence'];
  return historyOf(view, atHome).some(({ active, age }) => active && age === 'old');
}

/** Unplanned ventilation at any time from the day before diagnosis: the test may follow the intubation. */
export function ventilationEvidence(view: View): Evidence[] {
  const since = view.dayOfDiagnosis - DAY;
  const given: Evidence[][] = VENTILATION.map((kind) => {
    const entries = [
      ...view.procedures(kind).filter(({ last }) => last.end >= since),
      ...view.conditions(kind).filter(({ age }) => age !== 'old'),
      ...view.index
        .findings(kind)
        .filter(({ present, start, end }) => present && end >= since && start <= view.horizon),
    ];
    return entries.length === 0 || isPlanned(view, kind) ? [] : entries;
  });
  const dependence: Evidence[] = view.conditions('ventilator-dependence').filter(({ age }) => age === 'new');
  return dependence.concat(...given);
}

export const readVentilation = (view: View): Reading => view.verdict('ventilation', ventilationEvidence(view));

/** Ventilated at the clock. It silences a critical card, so an episode that has ended does not count. */
export function readInvasiveVentilation(view: View, oxygen: Reading): Reading {
  const kind = 'invasive-ventilation';
  const procedures = view.procedures(kind);
  const noted = [
    ...procedures.filter(({ hasEnded }) => !hasEnded),
    ...view.index.findings(kind).filter(({ present }) => present),
  ];
  const evidence = [...procedures.filter(({ active }) => active), ...view.within(noted, VITAL_HOURS)];
  const isOff = evidence.length > 0 && (oxygen.value?.high === NO.high || isPlanned(view, kind));
  return view.verdict(kind, isOff ? [] : evidence);
}

export function intensiveCareEvidence(view: View): Evidence[] {
  const since = view.dayOfDiagnosis;
  const stays = view.index.encounters
    .filter(({ intensive, running, began, ended }) => intensive && (running || ((ended ?? began)?.end ?? NaN) >= since))
    .map(({ source, began }) => ({ ...(began ?? UNDATED), source }))
    .filter(({ start }) => !(start > view.horizon));
  return [...stays, ...view.procedures('intensive-care').filter(({ last }) => last.end >= since)];
}

export const readIntensiveCare = (view: View): Reading => view.verdict('intensive-care', intensiveCareEvidence(view));
