// Air or oxygen, how much, and the saturation target.
import { NO, YES } from '../../common/range.js';
import type { Excerpt } from '../excerpt.js';
import type { Datum, Evidence } from '../facts.js';
import { NONE_RECORDED, NOT_KNOWN, type Reading, recordedYes } from '../reading.js';
import { latest, type Timeline, VITAL_HOURS } from '../timeline.js';
import { number, yesNo } from './declare.js';
import { asAnswer, isUsable, readLatest } from './latest.js';
import { OXYGEN_ANSWERS, OXYGEN_SOURCES, oxygenCourse, type OxygenLevel } from './oxygen-course.js';
import { answerAt } from './symptoms.js';

export const isOxygenLevel = (evidence: Evidence | undefined): evidence is OxygenLevel =>
  evidence !== undefined && 'deviceAt' in evidence;

export function readOxygen(record: Excerpt, time: Timeline): Reading {
  const { levels, unreadable } = oxygenCourse(record, time);
  if (unreadable.length === 0) return asAnswer(readLatest(levels, VITAL_HOURS, record, time));
  // Beside an entry that says oxygen, an unreadable one leaves only the level in doubt.
  const answered = new Set(levels.filter(({ low }) => low === 1).map(({ start }) => start));
  const open = unreadable.filter(({ start }) => !answered.has(start));
  return asAnswer(readLatest([...levels, ...open], VITAL_HOURS, record, time));
}

/** One part of the level, as it stood at each entry on air or oxygen. */
function partOfLevel(partOf: (level: OxygenLevel) => Datum | undefined, quantity?: 'oxygen-flow' | 'fio2') {
  return (record: Excerpt, time: Timeline): Reading => {
    const { evidence, stale, candidate } = time.once(readOxygen, record);
    const partIn = (item: Evidence | undefined) => (isOxygenLevel(item) && item.low === 1 ? partOf(item) : undefined);
    const standing = evidence.flatMap((item) => partIn(item) ?? []);
    const parts = time.within(standing, VITAL_HOURS);
    const faulty = quantity ? record.measurements(quantity).filter((amount) => !isUsable(amount)) : [];
    const [unusable] = latest(time.rivals(faulty, parts.length > 0 ? parts : evidence, VITAL_HOURS));
    const highest = parts.reduce<Datum | undefined>((a, b) => (a && a.high >= b.high ? a : b), undefined);
    const [last, other] = [partIn(stale) ?? standing[0], partIn(candidate)];
    if (highest && !unusable)
      return { ...NOT_KNOWN, basis: 'recorded', value: highest, evidence: [highest], candidate: other };
    if (!(unusable ?? last ?? other)) return NOT_KNOWN;
    return { ...NOT_KNOWN, unusable, stale: highest ? undefined : last, candidate: other ?? highest };
  };
}

/** The latest prescribed target of this illness. Without one the usual thresholds hold, which is the cautious side. */
function readSaturationTarget(record: Excerpt, time: Timeline): Reading {
  const targets = record.measurements('spo2-target');
  const scale2 = record.findings('news2-scale-2');
  if (targets.length + scale2.length === 0) return NONE_RECORDED;
  const answers = [
    ...targets.filter(isUsable).map((target) => answerAt(target, target.low === 88 && target.high === 92 ? YES : NO)),
    ...scale2.map((finding) => answerAt(finding, finding.present === false ? NO : YES)),
  ];
  const since = Math.min(time.dayOfDiagnosis, time.window(VITAL_HOURS).start);
  const current = latest(time.within(answers, Infinity).filter(({ end }) => end >= since));
  const prescribed = current.filter(({ low }) => low === 1);
  return prescribed.length > 0 ? recordedYes(prescribed) : NONE_RECORDED;
}

const charted = { from: OXYGEN_SOURCES, alsoSees: OXYGEN_ANSWERS };
const askedOnly = { from: {}, read: (): Reading => NOT_KNOWN };

export const OXYGEN = {
  'on-oxygen': yesNo({
    ...charted,
    label: 'air or oxygen',
    kind: 'bedside',
    question: 'On air or on oxygen?',
    answers: ['on air', 'on oxygen'],
    read: (record, time) => time.once(readOxygen, record),
  }),
  'oxygen-flow': number({
    ...charted,
    label: 'oxygen flow',
    kind: 'vital',
    plausible: [0, 120],
    normal: [0, 0],
    unit: 'L/min',
    read: partOfLevel(({ flow }) => flow, 'oxygen-flow'),
  }),
  fio2: number({
    ...charted,
    label: 'FiO2',
    kind: 'vital',
    plausible: [20, 100],
    normal: [20, 21],
    unit: '%',
    read: partOfLevel(({ fio2 }) => fio2, 'fio2'),
  }),
  'reservoir-mask': yesNo({
    ...charted,
    label: 'reservoir mask',
    kind: 'bedside',
    question: 'On a reservoir (non-rebreathing) mask?',
    read: partOfLevel((level) => level.device && answerAt(level, level.device === 'oxygen-reservoir' ? YES : NO)),
  }),
  'oxygen-increased': yesNo({
    ...askedOnly,
    label: 'more oxygen than usual',
    kind: 'bedside',
    question: 'Needing more oxygen than usual?',
  }),
  'desaturated-on-air': yesNo({
    ...askedOnly,
    label: 'SpO2 before oxygen',
    kind: 'bedside',
    question: 'What was the SpO2 before oxygen was started?',
    answers: ['at least 92% on air', 'under 92% on air'],
  }),
  'spo2-target-88-92': yesNo({
    label: 'SpO2 target of 88–92%',
    kind: 'history',
    question: 'Prescribed an SpO2 target of 88–92%?',
    from: { assessments: ['spo2-target', 'news2-scale-2'] },
    read: readSaturationTarget,
  }),
};
