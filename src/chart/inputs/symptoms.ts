import { NO, type Range, reaches, UNKNOWN, YES } from '../../common/range.js';
import { DAY, isVague } from '../../common/calendar.js';
import type { Evidence } from '../facts.js';
import { inDoubt, isMeasurement, type Reading } from '../reading.js';
import { latest, newestStart, type View, VITAL_HOURS } from '../view.js';
import { agreedAnswer, type Answer, answerFrom } from './answers.js';

const SYMPTOM_DAYS = 14;

/** What was recorded or refuted from a fortnight before the diagnosis on. A resolved symptom says neither. */
function statements(view: View, symptom: 'dyspnoea' | 'confusion'): Answer[] {
  const since = view.episode.diagnosis.start - SYMPTOM_DAYS * DAY;
  const say = (answer: Range) => (entry: Evidence) => answerFrom(entry, entry, answer);
  const observed = view.within(view.index.findings(symptom), Infinity);
  return [
    ...view
      .conditions(symptom)
      .filter((entry) => entry.active)
      .map(say(YES)),
    ...view.conditions(symptom, 'refuted').map(say(NO)),
    ...observed.filter((finding) => finding.present === true).map(say(YES)),
    ...observed.filter((finding) => finding.present === false).map(say(NO)),
  ].filter((statement) => (isVague(statement) ? statement.start : statement.end) >= since);
}

export const readDyspnoea = (view: View): Reading => agreedAnswer(latest(statements(view, 'dyspnoea')));

export function confusionFromGcs({ low, high }: Range): Range {
  if (reaches(low, 15)) return NO;
  return reaches(high, 15) ? UNKNOWN : YES;
}

/** A GCS or ACVPU in the window decides, unless a Condition is later. */
export function readConfusion(view: View, gcs: Reading): Reading {
  const acvpu = [...view.index.findings('alert'), ...view.index.findings('not-alert')];
  const examinations = [
    ...gcs.evidence.filter(isMeasurement).map((total) => answerFrom(total, total, confusionFromGcs(total))),
    ...acvpu
      .filter(({ present }) => present)
      .map((level) => answerFrom(level, level, level.concept === 'alert' ? NO : YES)),
  ];
  const examined = view.choose(examinations, VITAL_HOURS);
  const examinedAt = newestStart(examined);
  const stated = statements(view, 'confusion').filter(({ end }) => end > examinedAt);
  const reading = agreedAnswer(latest([...examined, ...stated]));
  const unreadable = view.rivals(acvpu, reading.evidence, VITAL_HOURS).find(({ present }) => present === undefined);
  if (!unreadable || reading.value?.low === 1) return reading;
  return {
    ...inDoubt('the latest entry cannot be read', reading.evidence),
    unusable: { ...unreadable, problem: 'unknown answer' },
  };
}

/** A GCS of 15 no longer holds once the patient is found confused or unresponsive after it. */
export function gcsBesideConfusion(gcs: Reading, confusion: Reading): Reading {
  const isOutdated = gcs.value?.low === 15 && confusion.value?.low === 1;
  return isOutdated ? inDoubt('confusion was recorded after a GCS of 15', gcs.evidence) : gcs;
}
