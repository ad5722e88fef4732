// Air or oxygen, and the saturation target. A bare SpO2 says nothing about either.
import { exceeds, NO, YES } from '../../common/range.js';
import type { Concept } from '../concepts.js';
import type { Measurement } from '../facts.js';
import { inDoubt, NONE_RECORDED, type Reading, recordedYes, type Unusable } from '../reading.js';
import { latest, type View, VITAL_HOURS } from '../view.js';
import { agreedAnswer, type Answer, answerFrom } from './answers.js';
import { isUsable } from './numbers.js';

const DELIVERS_OXYGEN: readonly Concept[] = [
  'oxygen-therapy',
  'invasive-ventilation',
  'non-invasive-ventilation',
  'cpap',
];
const ON_AIR_UP_TO = [
  ['oxygen-flow', 0],
  ['fio2', 21],
] as const;

/** Everything that says air or oxygen, at any time, and what should have said so but cannot be read. */
export function oxygenEvidence(view: View): { answers: Answer[]; unreadable: (Unusable | Measurement)[] } {
  const { index } = view;
  const answers: Answer[] = [];
  const unreadable: (Unusable | Measurement)[] = [];
  for (const [quantity, airLimit] of ON_AIR_UP_TO) {
    for (const measurement of index.measurements(quantity)) {
      if (!isUsable(measurement)) unreadable.push(measurement);
      else if (exceeds(measurement.low, airLimit)) answers.push(answerFrom(measurement, measurement, YES));
      else if (!exceeds(measurement.high, airLimit)) answers.push(answerFrom(measurement, measurement, NO));
      else unreadable.push({ ...measurement, problem: 'unknown answer' });
    }
  }
  for (const concept of ['room-air' as const, ...DELIVERS_OXYGEN]) {
    for (const finding of index.findings(concept)) {
      const saysAir = finding.present === (concept === 'room-air');
      if (finding.present === undefined) unreadable.push({ ...finding, problem: 'unknown answer' });
      // "Not ventilated" does not mean "on air".
      else if (finding.present || concept === 'room-air' || concept === 'oxygen-therapy') {
        answers.push(answerFrom(finding, finding, saysAir ? NO : YES));
      }
    }
  }
  for (const concept of [...DELIVERS_OXYGEN, 'long-term-oxygen' as const]) {
    for (const procedure of view.procedures(concept)) answers.push(answerFrom(procedure, procedure.last, YES));
  }
  return { answers, unreadable };
}

export function readOxygen(view: View): Reading {
  const { answers, unreadable } = oxygenEvidence(view);
  const chosen = view.choose(answers, VITAL_HOURS);
  const onOxygen = chosen.filter(({ answer }) => answer === YES);
  // Oxygen wins at the same time. A bare date may be either side of an instant, which leaves the question open.
  const oxygenTimes = new Map(onOxygen.map(({ start, end }) => [start, end]));
  if (
    onOxygen.length > 0 &&
    chosen.every(({ answer, start, end }) => answer === YES || oxygenTimes.get(start) === end)
  ) {
    return recordedYes(onOxygen);
  }
  const answeredAt = new Set(chosen.map(({ start }) => start));
  const [unusable] = latest(view.rivals(unreadable, chosen, VITAL_HOURS).filter(({ start }) => !answeredAt.has(start)));
  // Falling back on an older "air" would be falsely reassuring.
  if (unusable) return { ...inDoubt('the latest entry cannot be read', chosen), unusable };
  return chosen.length > 0
    ? agreedAnswer(chosen)
    : { basis: 'unknown', evidence: [], stale: view.stale(answers, VITAL_HOURS) };
}

/** The latest prescribed target of this illness. Without one the usual thresholds hold, which is the cautious side. */
export function readSaturationTarget(view: View): Reading {
  const targets = view.index.measurements('spo2-target');
  const scale2 = view.index.findings('news2-scale-2');
  if (targets.length + scale2.length === 0) return NONE_RECORDED;
  const answers = [
    ...targets
      .filter(isUsable)
      .map((target) => answerFrom(target, target, target.low === 88 && target.high === 92 ? YES : NO)),
    ...scale2.map((finding) => answerFrom(finding, finding, finding.present === false ? NO : YES)),
  ];
  const since = Math.min(view.dayOfDiagnosis, view.window(VITAL_HOURS).start);
  const current = latest(view.within(answers, Infinity).filter(({ end }) => end >= since));
  const prescribed = current.filter(({ answer }) => answer === YES);
  return prescribed.length > 0 ? recordedYes(prescribed) : NONE_RECORDED;
}
