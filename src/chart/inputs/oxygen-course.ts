// What the patient was breathing, entry by entry. A bare SpO2 says nothing about it.
import { HOUR, isUndated, isVague, type Span } from '../../common/calendar.js';
import { exceeds, reaches } from '../../common/range.js';
import { type Device, DEVICES, isVentilator } from '../concepts.js';
import type { Excerpt } from '../excerpt.js';
import type { Datum, Evidence, Measurement, Problem } from '../facts.js';
import { ONE_ROUND, type Timeline, VITAL_HOURS } from '../timeline.js';
import type { Sources } from './declare.js';
import { isUsable } from './latest.js';

/** Air (0) or oxygen (1) at one time, with as much of its level as is charted then or still stands from before. */
export interface OxygenLevel extends Datum {
  readonly flow: Measurement | undefined;
  readonly fio2: Measurement | undefined;
  readonly device: Device | undefined;
  /** When the device was last charted. */
  readonly deviceAt: number;
  /** Something has been charted since then, or beside it, that a ventilated patient would hardly have. */
  readonly isDeviceDoubted: boolean;
  /** Nobody charted it at this time: a Procedure is still marked as running. */
  readonly isPresumed: boolean;
}

const PROCEDURES = [...DEVICES, 'oxygen-therapy', 'long-term-oxygen', 'extubation'] as const;
const FINDINGS = [...DEVICES, 'oxygen-therapy', 'room-air', 'extubation'] as const;

/** A flow or a device often comes as a component of the SpO2. */
export const OXYGEN_SOURCES = {
  oxygen: [
    'oxygen-flow',
    'fio2',
    'oxygen-delivery',
    'room-air',
    'oxygen-therapy',
    ...DEVICES.filter((kind) => !isVentilator(kind)),
  ],
  vitals: ['spo2', 'spo2-room-air', 'spo2-on-oxygen', 'respiratory-rate-ventilator'],
  procedures: PROCEDURES,
} as const satisfies Sources;
export const OXYGEN_ANSWERS = FINDINGS;

/** One entry. `ended` takes a device away, and says nothing of what came in its place. */
interface Statement extends Evidence {
  readonly says: 'air' | 'oxygen' | 'ended' | Device;
  readonly amount: Measurement | undefined;
  readonly isPresumed?: true;
}

const statement = (
  { source }: Evidence,
  { start, end }: Span,
  says: Statement['says'],
  amount?: Measurement,
): Statement => ({
  source,
  start,
  end,
  says,
  amount,
});

const ON_AIR_UP_TO = [
  ['oxygen-flow', 0],
  ['fio2', 21],
] as const;

const unreadableAt = ({ source, start, end }: Evidence, problem: Problem): Datum => ({
  source,
  start,
  end,
  low: NaN,
  high: NaN,
  problem,
});

function observed(record: Excerpt): { statements: Statement[]; unreadable: Datum[] } {
  const statements: Statement[] = [];
  const unreadable: Datum[] = [];
  for (const [quantity, airLimit] of ON_AIR_UP_TO) {
    for (const amount of record.measurements(quantity)) {
      if (!isUsable(amount) && amount.problem !== 'no usable date') unreadable.push(amount);
      else if (exceeds(amount.low, airLimit)) statements.push(statement(amount, amount, 'oxygen', amount));
      else if (!exceeds(amount.high, airLimit)) statements.push(statement(amount, amount, 'air', amount));
      else unreadable.push(unreadableAt(amount, 'unknown answer'));
    }
  }
  for (const concept of FINDINGS) {
    for (const finding of record.findings(concept)) {
      const { present } = finding;
      if (present === undefined) unreadable.push(unreadableAt(finding, 'unknown answer'));
      else if (concept === 'room-air' || concept === 'oxygen-therapy') {
        statements.push(statement(finding, finding, present === (concept === 'room-air') ? 'air' : 'oxygen'));
      } else if (concept === 'extubation' ? present : !present && isVentilator(concept)) {
        // "Not ventilated" does not mean "on air".
        statements.push(statement(finding, finding, 'ended'));
      } else if (present && concept !== 'extubation') statements.push(statement(finding, finding, concept));
    }
  }
  return { statements, unreadable };
}

const saysOxygen = (says: Statement['says']): boolean => says !== 'air' && says !== 'ended';
const isDevice = (says: Statement['says']): says is Device => saysOxygen(says) && says !== 'oxygen';

/** A Procedure speaks at its start, and again at its end or, while it runs, at the clock. */
function addProcedures(statements: Statement[], record: Excerpt, time: Timeline): void {
  const running: (readonly [began: number, now: Statement])[] = [];
  for (const procedure of record.procedures(PROCEDURES)) {
    const { concept, last, active, hasEnded } = procedure;
    const says = concept === 'extubation' ? 'ended' : (DEVICES.find((kind) => kind === concept) ?? 'oxygen');
    if (!isUndated(procedure)) statements.push(statement(procedure, procedure, says));
    if (active && says !== 'ended')
      running.push([procedure.start, { ...statement(procedure, last, says), isPresumed: true }]);
    if (!hasEnded) continue;
    statements.push(statement(procedure, last, 'oxygen'));
    if (isDevice(says)) statements.push(statement(procedure, last, 'ended'));
  }
  // Procedures are left "in progress" when the tube is out. What has been charted since says what the device is now.
  const { end: clock } = time.window(VITAL_HOURS);
  const charted = statements.filter(({ says, start }) => says !== 'oxygen' && start <= clock);
  const newest = charted.reduce<Statement | undefined>((a, b) => (a && a.start >= b.start ? a : b), undefined);
  for (const [began, now] of running) {
    const isLaterOrUndated = newest && (Number.isNaN(began) || newest.start > began);
    const isReplaced = isDevice(now.says) && isLaterOrUndated && newest.says !== now.says;
    if (!isReplaced) statements.push(now);
    else if (!isVentilator(now.says)) statements.push({ ...now, says: 'oxygen' });
  }
}

/** An entry that says only "oxygen" carries on the level before it, unless that is from some earlier illness. */
const LEVEL_STANDS = 14 * 24 * HOUR;
/** A flow or an FiO2 that is not charted again gives way to the other one after this long. */
const AMOUNT_STANDS = 4 * HOUR;
/** A reservoir mask or high-flow device cannot run on less. */
const LEAST_HIGH_FLOW = 6;

const higher = (a: Measurement | undefined, b: Measurement): Measurement => (a && a.high >= b.high ? a : b);

/** What the entries of one time say by themselves. Oxygen wins over air, and the more support over the less. */
function saidAtOnce(group: readonly Statement[]) {
  const devices = group
    .flatMap(({ says }) => (isDevice(says) ? says : []))
    .sort((a, b) => DEVICES.indexOf(a) - DEVICES.indexOf(b));
  const highest = (quantity: Measurement['quantity']): Measurement | undefined =>
    group.reduce<Measurement | undefined>(
      (most, { amount, says }) => (says === 'oxygen' && amount?.quantity === quantity ? higher(most, amount) : most),
      undefined,
    );
  return {
    lead: group.find(({ says }) => saysOxygen(says)) ?? group.find(({ says }) => says === 'air'),
    flow: highest('oxygen-flow'),
    fio2: highest('fio2'),
    device: devices.at(-1),
    hasEnded: group.some(({ says }) => says === 'ended'),
    isMixed: devices.length > 1 && !devices.every(isVentilator),
    isUnspecified: group.some(({ says, amount }) => says === 'oxygen' && !amount),
  };
}

/** Ours: nobody comes off this much oxygen within hours. */
const HIGH_FIO2 = 50;

/**
 * A flow of 0 or an FiO2 of 21% is also what an unused row holds. It does not undo oxygen that was charted in another
 * way in the same round, nor a high FiO2.
 */
function isUnusedRow({ says, amount, start }: Statement, before: OxygenLevel): boolean {
  if (says !== 'air' || !amount) return false;
  const { flow, fio2, device } = before;
  if (amount.quantity === 'fio2' ? fio2 : flow) return false;
  if ((flow ?? fio2 ?? device) && before.end >= start - ONE_ROUND) return true;
  return fio2 !== undefined && reaches(fio2.low, HIGH_FIO2) && fio2.end >= start - AMOUNT_STANDS;
}

/** The level after the entries of one time, with whatever of the level before still stands. */
function levelAfter(before: OxygenLevel | undefined, group: readonly Statement[]): OxygenLevel | undefined {
  if (before?.low === 1 && group.every((entry) => isUnusedRow(entry, before))) return undefined;
  const said = saidAtOnce(group);
  const { lead, hasEnded } = said;
  let { flow, fio2, device } = said;
  const cited = lead ?? group[0];
  if (!cited) return undefined;
  const { source, start, end } = cited;
  const dayBefore = start - VITAL_HOURS * HOUR;
  if (!lead && !(before?.device && before.end >= dayBefore)) return undefined;
  const low = lead?.says === 'air' ? 0 : 1;
  let [deviceAt, isDeviceDoubted] = [end, said.isMixed || hasEnded];

  const standing = low === 1 && before?.low === 1 && before.end >= start - LEVEL_STANDS ? before : undefined;
  if (standing && !hasEnded && (!device || !standing.device || device === standing.device)) {
    const isHighFlow = standing.device === 'oxygen-reservoir' || standing.device === 'oxygen-high-flow';
    const isOutgrown = isHighFlow && flow !== undefined && flow.high < LEAST_HIGH_FLOW;
    if (!device && !isOutgrown && standing.deviceAt >= dayBefore) {
      ({ device, deviceAt } = standing);
      isDeviceDoubted = standing.isDeviceDoubted || flow !== undefined || said.isUnspecified;
    }
    const since = (flow ?? fio2) ? start - AMOUNT_STANDS : -Infinity;
    if (standing.flow && standing.flow.end >= since) flow ??= standing.flow;
    if (standing.fio2 && standing.fio2.end >= since && !isOutgrown) fio2 ??= standing.fio2;
  }
  const isPresumed = group.every((entry) => entry.isPresumed);
  return {
    source,
    start,
    end,
    low,
    high: low,
    problem: undefined,
    flow,
    fio2,
    device,
    deviceAt,
    isDeviceDoubted,
    isPresumed,
  };
}

export interface OxygenCourse {
  /** In order of time, with any that cannot be placed first. */
  readonly levels: readonly OxygenLevel[];
  /** Entries that should have said air or oxygen, or how much, and cannot be read. */
  readonly unreadable: readonly Datum[];
}

function followCourse(record: Excerpt, time: Timeline): OxygenCourse {
  const { statements, unreadable } = observed(record);
  addProcedures(statements, record, time);
  const isPlaced = (entry: Statement): boolean => !isUndated(entry) && !isVague(entry);
  const levels = statements.flatMap((entry) => (isPlaced(entry) ? [] : (levelAfter(undefined, [entry]) ?? [])));
  const placed = statements.filter(isPlaced).sort((a, b) => a.start - b.start || a.end - b.end);
  let level: OxygenLevel | undefined;
  for (let first = 0, next = 0; first < placed.length; first = next) {
    const { start, end } = placed[first] as Statement;
    while (placed[next]?.start === start && placed[next]?.end === end) next++;
    const after = levelAfter(level, placed.slice(first, next));
    if (after) levels.push((level = after));
  }
  return { levels, unreadable };
}

/** Several inputs are read from it, so it is followed once for each reading of a chart. */
export const oxygenCourse = (record: Excerpt, time: Timeline): OxygenCourse => time.once(followCourse, record);
