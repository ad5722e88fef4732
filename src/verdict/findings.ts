// How the patient is now and which way they are going, before any prognosis.
import { type InputId, type Inputs, isNo, isYes, rangeOf } from '../chart/catalogue.js';
import { knownValue } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { exceeds, reaches } from '../common/range.js';
import type { Bounds } from '../scores/evaluate.js';
import { type Course, courseOf } from './course.js';
import { type DangerousResult, dangerousResults, veryLowResults } from './dangerous-results.js';
import { type Losses, lossesOf } from './losses.js';
import { isUsualOxygen, type Oxygen, oxygenNow } from './oxygen.js';
import type { Panel } from './panel.js';
import { CORE_VITAL_SIGNS, indicatorOf, observe, type Observed, type Sign, signsIn } from './signs.js';
import { isCurrent } from './reassurance.js';
import type { Severity } from './verdict.js';

export interface Findings extends Observed {
  readonly oxygen: Oxygen | undefined;
  /** False in intensive care and on usual home oxygen, where the oxygen level raises nothing. */
  readonly countsOxygen: boolean;
  readonly severity: Severity;
  readonly course: Course;
  readonly results: readonly DangerousResult[];
  readonly veryLow: readonly InputId[];
  readonly losses: Losses;
  /** The vital signs that are missing, or too old to show that the patient is well. */
  readonly lapsed: readonly InputId[];
}

/** WHO's classes. A new need for oxygen counts as severe, which is ours; and non-severe must be shown. */
function severityOf(
  situation: Situation,
  inputs: Inputs,
  signs: readonly Sign[],
  isOxygenUsual: boolean | undefined,
  panel: Panel,
): Severity {
  const { thresholds } = panel.definition;
  if (isYes(inputs, 'ventilated-now') || isYes(inputs, 'septic-shock')) return 'critical';
  const [spo2, rate] = [knownValue(situation.readings.spo2), knownValue(situation.readings['respiratory-rate'])];
  const floor = isYes(inputs, 'spo2-target-88-92') ? thresholds.criticalSpo2WithTarget : thresholds.severeSpo2;
  const needsOxygen = isYes(inputs, 'on-oxygen') && isOxygenUsual === false;
  if (needsOxygen || (spo2 && !reaches(spo2.high, floor)) || (rate && exceeds(rate.low, thresholds.severeRate)))
    return 'severe';
  const isShown =
    spo2 &&
    reaches(spo2.low, thresholds.severeSpo2) &&
    rate &&
    !exceeds(rate.high, thresholds.severeRate) &&
    (['spo2', 'respiratory-rate'] as const).every(
      (id) => isCurrent(situation, id, thresholds) && !situation.readings[id].unusable,
    ) &&
    (isNo(inputs, 'on-oxygen') || isOxygenUsual) &&
    !(situation.readings['on-oxygen'].unusable ?? situation.readings['oxygen-flow'].unusable) &&
    reaches(rangeOf(inputs, 'pao2').high, thresholds.reassuringPao2) &&
    isNo(inputs, 'septic-shock') &&
    !isYes(inputs, 'acute-diagnosis') &&
    !isYes(inputs, 'life-threatening-arrhythmia') &&
    // Sepsis is critical illness too, and no chart rules it out in a patient with these signs.
    indicatorOf(signs) !== 'critical' &&
    !signs.some(({ reason }) => reason === 'vital-signs-unread');
  return isShown ? 'non-severe' : 'unknown';
}

export function findingsOf(situation: Situation, inputs: Inputs, news2: Bounds, panel: Panel): Findings {
  const { thresholds } = panel.definition;
  const oxygen = oxygenNow(situation.readings);
  const course = courseOf(situation, inputs, oxygen, thresholds);
  const isRising = course.oxygen?.direction === 'up';
  const wasOnOxygen = course.oxygen?.from.isOn ?? false;
  let isOxygenUsual = oxygen?.isOn ? isUsualOxygen(situation, inputs, oxygen, thresholds) : false;
  if (isRising && wasOnOxygen) isOxygenUsual ??= false;
  const isInIntensiveCare = isYes(inputs, 'intensive-care-now');
  const countsOxygen = !isInIntensiveCare && isOxygenUsual !== true;

  const current = signsIn(inputs, panel, countsOxygen, news2);
  const warn = (reason: Sign['reason'], ...ids: InputId[]): void =>
    void current.push({ reason, level: 'warning', inputs: ids });
  const isHighFlow = oxygen?.device === 'oxygen-high-flow' && oxygen.flow === undefined;
  if (
    countsOxygen &&
    isHighFlow &&
    !current.some(({ reason }) => reason === 'oxygen-high' || reason === 'oxygen-very-high')
  )
    warn('oxygen-high', 'on-oxygen');
  if (countsOxygen && isRising && isOxygenUsual === false)
    warn(wasOnOxygen ? 'oxygen-rising' : 'oxygen-started', 'on-oxygen');
  else if (countsOxygen && oxygen?.isOn && isYes(inputs, 'oxygen-increased')) warn('oxygen-rising', 'on-oxygen');
  const results = dangerousResults(situation, inputs, panel.tests, thresholds);
  const fresh = results.filter(({ isOld }) => !isOld);
  if (fresh.length > 0) warn('dangerous-result', ...fresh.map(({ input }) => input));
  const critical = (['ventilated-now', 'septic-shock'] as const).filter((id) => isYes(inputs, id));
  // Ours: outside intensive care, critical illness is never merely for information.
  if (critical.length > 0 && !isInIntensiveCare && !isYes(inputs, 'invasive-ventilation'))
    warn('critical-illness', ...critical);

  const { signs, standIns } = observe(situation, inputs, current, panel, countsOxygen);
  return {
    signs,
    standIns,
    oxygen,
    countsOxygen,
    severity: severityOf(situation, inputs, signs, isOxygenUsual, panel),
    course,
    results,
    veryLow: veryLowResults(inputs, panel.tests, thresholds),
    losses: lossesOf(situation, panel.inputs),
    lapsed: CORE_VITAL_SIGNS.filter((id) => !isCurrent(situation, id, thresholds)),
  };
}
