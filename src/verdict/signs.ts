// The patient comes before the score: what the observations say, whatever any score does.
import { type InputId, INPUTS, type Inputs, isYes, rangeOf } from '../chart/catalogue.js';
import type { Datum } from '../chart/facts.js';
import { worstOf } from '../chart/inputs/latest.js';
import { isDatum, isMeasurement, type Reading } from '../chart/reading.js';
import type { Situation } from '../chart/situation.js';
import { DAY } from '../common/calendar.js';
import { exceeds, reaches } from '../common/range.js';
import { NEWS2_PARAMETERS, RED_SCORE } from '../scores/definitions/news2.js';
import { boundsAt, contributions } from '../scores/evaluate.js';
import { qsofaSigns } from '../scores/qsofa.js';
import type { Axis } from '../scores/terms.js';
import { asWritten } from './as-written.js';
import { amountOf, isHighLevel } from './oxygen.js';
import type { Panel } from './panel.js';
import { type Indicator, INDICATORS, louder, type Reason } from './verdict.js';

/** One reason to raise the card. */
export interface Sign {
  readonly reason: Reason;
  readonly level: Exclude<Indicator, 'info'>;
  /** The inputs that show it. */
  readonly inputs: readonly InputId[];
}

export const indicatorOf = (signs: readonly Sign[]): Indicator =>
  signs.reduce<Indicator>((most, { level }) => louder(most, level), 'info');

const OXYGEN_LEVEL = ['oxygen-flow', 'fio2', 'reservoir-mask'] as const;
const OBSERVATIONS = [...NEWS2_PARAMETERS, 'gcs', ...OXYGEN_LEVEL] as const;

function oxygenSign(inputs: Inputs, { definition: { thresholds } }: Panel): Sign | undefined {
  const [flow = 0, fio2 = 0] = [amountOf(inputs['oxygen-flow']), amountOf(inputs.fio2)];
  if (
    reaches(flow, thresholds.criticalFlow) ||
    reaches(fio2, thresholds.criticalFio2) ||
    isYes(inputs, 'reservoir-mask')
  ) {
    return { reason: 'oxygen-very-high', level: 'critical', inputs: OXYGEN_LEVEL };
  }
  const isHigh = isHighLevel({ flow, fio2 }, thresholds);
  return isHigh ? { reason: 'oxygen-high', level: 'warning', inputs: OXYGEN_LEVEL } : undefined;
}

/** What is certain from these inputs. `countsOxygen` is false where the oxygen level raises nothing. */
export function signsIn(
  inputs: Inputs,
  panel: Panel,
  countsOxygen: boolean,
  news2 = boundsAt(panel.news2, inputs),
): Sign[] {
  const { thresholds } = panel.definition;
  const signs: Sign[] = [];
  const critical = (reason: Reason, ...shownBy: InputId[]): void =>
    void signs.push({ reason, level: 'critical', inputs: shownBy });
  const spo2Floor = isYes(inputs, 'spo2-target-88-92') ? thresholds.criticalSpo2WithTarget : thresholds.criticalSpo2;
  if (!reaches(rangeOf(inputs, 'spo2').high, spo2Floor)) critical('spo2-critical', 'spo2');
  if (!exceeds(rangeOf(inputs, 'systolic').high, thresholds.criticalSystolic))
    critical('systolic-critical', 'systolic');
  if (!exceeds(rangeOf(inputs, 'gcs').high, thresholds.criticalGcs)) critical('gcs-critical', 'gcs');
  const qsofa = qsofaSigns(inputs);
  if (qsofa.length >= 2) critical('qsofa', ...qsofa);
  const oxygen = countsOxygen ? oxygenSign(inputs, panel) : undefined;
  if (oxygen) signs.push(oxygen);

  if (news2.low < Math.min(RED_SCORE, thresholds.warningNews2)) return signs;
  const terms = contributions(panel.news2, inputs);
  const scoring = (least: number): InputId[] =>
    terms.filter(({ low }) => low >= least).map(({ term }) => (term.axes[0] as Axis).input);
  if (news2.low >= thresholds.criticalNews2) critical('news2-high', ...scoring(1));
  else if (news2.low >= thresholds.warningNews2)
    signs.push({ reason: 'news2-medium', level: 'warning', inputs: scoring(1) });
  const red = scoring(RED_SCORE);
  if (red.length > 0) signs.push({ reason: 'news2-single-parameter', level: 'warning', inputs: red });
  return signs;
}

export type StandIns = Partial<Record<InputId, Datum>>;

/** Values that are not the current ones for certain, from the most to the least likely to be true now. */
function standInsOf({
  readings,
  at = NaN,
  began = NaN,
}: Situation): Record<'recent' | 'possible' | 'overdue', StandIns | undefined> {
  const found: Record<'recent' | 'possible' | 'overdue', StandIns | undefined> = {
    recent: undefined,
    possible: undefined,
    overdue: undefined,
  };
  for (const id of OBSERVATIONS) {
    const { candidate, stale, evidence, unusable } = readings[id];
    const { plausible, normal = plausible } = INPUTS[id];
    const worst = evidence.length > 1 ? worstOf(evidence.filter(isDatum), normal) : undefined;
    if (candidate && Math.abs(candidate.start - at) <= DAY) (found.recent ??= {})[id] = candidate;
    else if (candidate ?? worst) (found.possible ??= {})[id] = candidate ?? worst;
    else if (stale && stale.end >= began) (found.overdue ??= {})[id] = stale;
    const written = unusable && asWritten(id, unusable);
    if (written) (found.possible ??= {})[id] = worstOf([written, found.possible[id] ?? written], normal);
  }
  return found;
}

/** A number past the alarming end of its plausible range may be a slip of the hand, or true. Zero is a placeholder. */
function isOffScale(id: InputId, { unusable }: Reading): boolean {
  if (unusable?.problem !== 'implausible value' || !isMeasurement(unusable) || unusable.written.value <= 1)
    return false;
  return id !== 'spo2' || unusable.written.value < INPUTS.spo2.plausible.low;
}

export const CORE_VITAL_SIGNS = ['spo2', 'respiratory-rate', 'systolic', 'pulse'] as const;

function areVitalSignsUnread({ readings, gaps = [] }: Situation): boolean {
  const isLost = (id: InputId): boolean =>
    gaps.some(
      ({ topics, reason }) => topics.includes(id) && (reason === 'failed' || readings[id].basis === 'unknown'),
    ) ||
    (readings[id].basis === 'unknown' && readings[id].unusable?.problem === 'unmapped code');
  return CORE_VITAL_SIGNS.some((id) => readings[id].basis !== 'entered' && isLost(id));
}

export interface Observed {
  readonly signs: Sign[];
  /** The values that some of the signs rest on, in place of current ones. */
  readonly standIns: StandIns;
}

/** Losing a value never calms a card: the last one counts until it is a day old, and then it is overdue. */
export function observe(
  situation: Situation,
  inputs: Inputs,
  current: readonly Sign[],
  panel: Panel,
  countsOxygen: boolean,
): Observed {
  let signs = [...current];
  let standIns: StandIns = {};
  const { recent, possible, overdue } = standInsOf(situation);
  const signsWith = (more: StandIns): Sign[] =>
    signsIn({ ...inputs, ...standIns, ...more }, panel, countsOxygen).filter(
      (sign) =>
        sign.inputs.some((id) => id in more) &&
        !signs.some(({ reason, inputs: ids }) => reason === sign.reason && ids.length >= sign.inputs.length),
    );
  const fromRecent = recent ? signsWith(recent) : [];
  if (fromRecent.length > 0) [signs, standIns] = [[...signs, ...fromRecent], { ...recent }];
  for (const [reason, more] of [
    ['possibly-alarming', possible],
    ['observations-overdue', overdue],
  ] as const) {
    const found = more ? signsWith(more) : [];
    // An old value adds nothing to a card that is already as loud as it would make it.
    if (INDICATORS.indexOf(indicatorOf(found)) <= INDICATORS.indexOf(indicatorOf(signs))) continue;
    signs.push({
      reason,
      level: 'warning',
      inputs: OBSERVATIONS.filter((id) => more?.[id] && found.some((sign) => sign.inputs.includes(id))),
    });
    standIns = { ...standIns, ...more };
  }
  const offScale = CORE_VITAL_SIGNS.filter((id) => isOffScale(id, situation.readings[id]));
  if (offScale.length > 0) signs.push({ reason: 'possibly-alarming', level: 'warning', inputs: offScale });
  if (areVitalSignsUnread(situation)) signs.push({ reason: 'vital-signs-unread', level: 'warning', inputs: [] });
  return { signs, standIns };
}
