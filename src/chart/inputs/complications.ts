// What has happened during this illness.
import { beginsByOrUndated, DAY, HOUR } from '../../common/calendar.js';
import { type Concept, isVentilator, type Ventilator, VENTILATORS } from '../concepts.js';
import type { Entry, Excerpt } from '../excerpt.js';
import { type Evidence, UNDATED } from '../facts.js';
import { inDoubt, NOT_KNOWN, type Reading } from '../reading.js';
import type { Timeline } from '../timeline.js';
import { type InputDefinition, type Sources, yesNo } from './declare.js';
import { KIDNEY_FAILURE } from './history.js';
import { OXYGEN_ANSWERS, OXYGEN_SOURCES, type OxygenLevel } from './oxygen-course.js';
import { isOxygenLevel, readOxygen } from './oxygen.js';

const complication = (label: string, question: string, from: Sources, read: InputDefinition['read']) =>
  yesNo({ label, kind: 'complication', question, from, read, alsoSees: from.oxygen && OXYGEN_ANSWERS });

/** New, or recorded only since the diagnosis with no older entry to show that today's repeats it. */
function firstInThisIllness(entries: readonly Entry[]): Entry[] {
  const isKnown = entries.some(({ age }) => age === 'old');
  return entries.filter(({ age }) => age === 'new' || (age === 'unsure' && !isKnown));
}

function newCondition(label: string, question: string, concepts: readonly Concept[]): InputDefinition {
  return complication(label, question, { conditions: concepts }, (record) => {
    const entries = concepts.flatMap((concept) => firstInThisIllness(record.conditions(concept)));
    const fresh = entries.filter(({ age }) => age === 'new');
    if (fresh.length > 0 || entries.length === 0) return record.yesIfAny(fresh);
    return inDoubt('recorded during this illness, with no onset date', entries);
  });
}

function readSepticShock(record: Excerpt, time: Timeline): Reading {
  const since = time.dayOfDiagnosis - DAY;
  const entries = record.conditions('septic-shock');
  return record.yesIfAny(entries.filter(({ age, active, end }) => age === 'new' || (active && end >= since)));
}

const ALWAYS_ACUTE = ['respiratory-failure', 'sepsis', 'shock', 'pulmonary-embolism'] as const;
/** These are also coded years later, so only an onset in this illness counts. */
const ACUTE_WHEN_NEW = ['myocardial-infarction', 'cerebrovascular-disease'] as const;
export type AcuteDiagnosis = (typeof ALWAYS_ACUTE | typeof ACUTE_WHEN_NEW)[number];

function readAcuteDiagnosis(record: Excerpt, time: Timeline): Reading {
  const since = time.dayOfDiagnosis - DAY;
  const entries: Entry[] = [];
  for (const concept of ALWAYS_ACUTE)
    for (const entry of record.conditions(concept)) if (entry.active && entry.end >= since) entries.push(entry);
  for (const concept of ACUTE_WHEN_NEW)
    for (const entry of record.conditions(concept)) if (entry.active && entry.age === 'new') entries.push(entry);
  return record.yesIfAny(entries);
}

function readAcuteDialysis(record: Excerpt): Reading {
  const started = [...record.procedures(), ...record.conditions('dialysis')].filter(({ age }) => age === 'new');
  if (started.length === 0 || record.history().length > 0) return record.yesIfAny([]);
  return record.isUnread ? NOT_KNOWN : record.yesIfAny(started);
}

const VENTILATION_SOURCES: Sources = {
  ...OXYGEN_SOURCES,
  conditions: [...VENTILATORS, 'ventilator-dependence', 'sleep-apnoea'],
  procedures: [...OXYGEN_SOURCES.procedures, 'ventilator-dependence'],
};

/** Support that the patient already had at home: the result of a plan, and no sign of this illness. */
function isPlanned(record: Excerpt, time: Timeline, kind: Ventilator): boolean {
  const longBefore = time.dayOfDiagnosis - 14 * DAY;
  const isMask = kind === 'cpap' || kind === 'non-invasive-ventilation';
  const kinds: Ventilator[] = isMask ? ['non-invasive-ventilation', 'cpap'] : [kind];
  const continuing = [...record.procedures(kinds), ...kinds.flatMap((other) => record.conditions(other))];
  if (continuing.some(({ active, start }) => active && start < longBefore)) return true;
  if (!isMask) return false;
  const atHome: Concept[] = kind === 'cpap' ? ['ventilator-dependence', 'sleep-apnoea'] : ['ventilator-dependence'];
  return record.history(atHome).some(({ active, age }) => active && age === 'old');
}

const diagnosedVentilation = (record: Excerpt, kind: Ventilator): Entry[] =>
  record.conditions(kind).filter(({ age }) => age !== 'old');

/** Unplanned ventilation at any time from the day before diagnosis: the test may follow the intubation. */
function readVentilation(record: Excerpt, time: Timeline): Reading {
  const since = time.dayOfDiagnosis - DAY;
  const given = VENTILATORS.flatMap((kind): Evidence[] => {
    const entries = [
      ...record.procedures([kind]).filter(({ last }) => last.end >= since),
      ...diagnosedVentilation(record, kind),
      ...record.findings(kind).filter(({ present, start, end }) => present && end >= since && start <= time.horizon),
    ];
    return entries.length === 0 || isPlanned(record, time, kind) ? [] : entries;
  });
  return record.yesIfAny([...firstInThisIllness(record.conditions('ventilator-dependence')), ...given]);
}

function currentLevels(record: Excerpt, time: Timeline): OxygenLevel[] {
  const { evidence, candidate } = time.once(readOxygen, record);
  return [...evidence, candidate].filter(isOxygenLevel);
}

/** By the device that is charted now or, where none is, by a diagnosis that is still active. */
function readVentilated(record: Excerpt, time: Timeline): Reading {
  const levels = currentLevels(record, time);
  if (levels.some(({ device, low }) => device !== undefined || low === 0)) {
    return record.yesIfAny(levels.filter(({ device }) => isVentilator(device) && !isPlanned(record, time, device)));
  }
  const diagnosed = VENTILATORS.flatMap((kind) => {
    const entries = diagnosedVentilation(record, kind);
    return entries.length === 0 || isPlanned(record, time, kind) ? [] : entries;
  });
  const dependence = firstInThisIllness(record.conditions('ventilator-dependence'));
  return record.yesIfAny([...diagnosed, ...dependence].filter(({ active }) => active));
}

const STILL_INTUBATED_HOURS = 12;

/** It quietens a critical card, so it is yes only when nothing casts doubt on it. */
function readInvasiveVentilation(record: Excerpt, time: Timeline): Reading {
  const levels = currentLevels(record, time);
  const intubated = levels.filter(({ device }) => device === 'invasive-ventilation');
  if (intubated.length === 0 || isPlanned(record, time, 'invasive-ventilation')) return record.yesIfAny([]);
  const since = time.episode.at - STILL_INTUBATED_HOURS * HOUR;
  const isCertain =
    time.once(readOxygen, record).basis === 'recorded' &&
    levels.length === intubated.length &&
    intubated.every(({ deviceAt, isDeviceDoubted }) => deviceAt >= since && !isDeviceDoubted);
  return isCertain ? record.yesIfAny(intubated) : inDoubt('the tube may have been removed since', intubated);
}

function readIntensiveCare(record: Excerpt, time: Timeline): Reading {
  const since = time.dayOfDiagnosis;
  const stays = record
    .intensiveStays()
    .filter(({ running, began, ended }) => running || ((ended ?? began)?.end ?? NaN) >= since)
    .map(({ source, began }) => ({ source, ...(began ?? UNDATED) }))
    .filter((entry) => beginsByOrUndated(entry, time.horizon));
  return record.yesIfAny([...stays, ...record.procedures().filter(({ last }) => last.end >= since)]);
}

/** It quietens the oxygen level, so an entry that was merely never closed does not count. */
function readInIntensiveCare(record: Excerpt, { episode: { at } }: Timeline): Reading {
  const stays = record
    .intensiveStays()
    .filter(({ running, began, ended }) => beginsByOrUndated(began, at) && (running || (ended && ended.start > at)))
    .map(({ source, began }) => ({ source, ...(began ?? UNDATED) }));
  return record.yesIfAny([
    ...stays,
    ...record.procedures().filter((entry) => entry.active && beginsByOrUndated(entry, at) && !record.hasMovedOn(entry)),
  ]);
}

const INTENSIVE_CARE: Sources = { encounters: ['intensive-care'], procedures: ['intensive-care'] };

export const COMPLICATIONS = {
  'cardiac-complication': newCondition(
    'new cardiac complication',
    'New in this illness: arrhythmia, pericardial effusion, heart failure or pulmonary oedema?',
    // prettier-ignore
    ['arrhythmia', 'life-threatening-arrhythmia', 'atrial-fibrillation', 'pericardial-effusion', 'heart-failure', 'pulmonary-oedema'],
  ),
  'life-threatening-arrhythmia': newCondition(
    'life-threatening arrhythmia',
    'New ventricular tachycardia or fibrillation, complete heart block or cardiac arrest?',
    ['life-threatening-arrhythmia'],
  ),
  'septic-shock': complication('septic shock', 'In septic shock?', { conditions: ['septic-shock'] }, readSepticShock),
  'acute-dialysis': complication(
    'acute dialysis',
    'Dialysed for acute kidney failure?',
    { conditions: KIDNEY_FAILURE, procedures: ['dialysis'] },
    readAcuteDialysis,
  ),
  ventilation: complication(
    'ventilation',
    'Unplanned ventilation in this illness, invasive or not?',
    VENTILATION_SOURCES,
    readVentilation,
  ),
  'ventilated-now': complication(
    'ventilated now',
    'Ventilated now, invasively or not?',
    VENTILATION_SOURCES,
    readVentilated,
  ),
  'invasive-ventilation': complication(
    'invasive ventilation',
    'Invasively ventilated now?',
    VENTILATION_SOURCES,
    readInvasiveVentilation,
  ),
  'intensive-care': complication(
    'intensive care',
    'Admitted to intensive care in this illness?',
    INTENSIVE_CARE,
    readIntensiveCare,
  ),
  'intensive-care-now': complication(
    'in intensive care now',
    'In intensive care now?',
    INTENSIVE_CARE,
    readInIntensiveCare,
  ),
  'acute-diagnosis': complication(
    'serious acute diagnosis',
    'Now has respiratory failure, sepsis, shock, or a new pulmonary embolism, infarction or stroke?',
    { conditions: [...ALWAYS_ACUTE, ...ACUTE_WHEN_NEW] },
    readAcuteDiagnosis,
  ),
};
