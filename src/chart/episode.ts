// Who gets a card, and when their illness was diagnosed and presented.
import type { Range } from '../common/range.js';
import {
  type Calendar,
  type CivilDate,
  DAY,
  daysInMonth,
  HOUR,
  instant,
  isUndated,
  isVague,
  MINUTE,
  type Span,
} from '../common/calendar.js';
import type { Topic } from './chart.js';
import type { FactIndex } from './fact-index.js';
import {
  type ConditionFact,
  type EncounterFact,
  type Evidence,
  isHospital,
  type PatientFact,
  type Setting,
} from './facts.js';

/**
 * Now, in milliseconds since the epoch; a time in the past, after which the record is ignored; or the patient's first
 * presentation, whenever it was.
 */
export type Clock = number | { readonly asOf: number } | 'presentation';

export const timeOn = (clock: Exclude<Clock, 'presentation'>): number =>
  typeof clock === 'number' ? clock : clock.asOf;

export const EPISODE_DAYS = 28;
export const CLOCK_SKEW = 5 * MINUTE;
/** What is on a live record has happened, even if its time was written in a zone this far ahead. */
const WRONG_ZONE = 14 * HOUR;

/** The latest date that a diagnosis, a Procedure or a positive test may have, and still count. */
export const horizonOn = (clock: Exclude<Clock, 'presentation'>): number =>
  timeOn(clock) + (typeof clock === 'number' ? WRONG_ZONE : CLOCK_SKEW);

export interface Episode {
  readonly status: 'eligible';
  readonly diagnosis: Evidence;
  readonly presentation: Span;
  /** Values from this time on belong to this illness. */
  readonly began: number;
  readonly setting: Setting | undefined;
  /** The clock, or the start of presentation. */
  readonly at: number;
  readonly age: Range | undefined;
}

export type Eligibility =
  | Episode
  | { readonly status: 'ineligible'; readonly reason: string }
  | { readonly status: 'undetermined'; readonly reason: string; readonly topic: Topic };

export function isResolved({ abated, resolved }: ConditionFact, time: number): boolean {
  // A bare date covers its whole day, but one that is also marked resolved has already passed.
  return abated ? (resolved ? abated.start : abated.end) <= time : resolved;
}

/** Completed years; a birth date without its day or month gives two. */
export function ageAt(born: CivilDate, time: number, calendar: Calendar): Range {
  const today = calendar.dateAt(time);
  const years = (month: number, day: number): number =>
    today.year - born.year - Number(today.month * 100 + today.day < month * 100 + day);
  const lastMonth = born.month ?? 12;
  const lastDay = born.day ?? daysInMonth(born.year, lastMonth);
  return { low: years(lastMonth, lastDay), high: years(born.month ?? 1, born.day ?? 1) };
}

export const earliest = <Item extends Span>(items: readonly Item[]): Item | undefined =>
  items.reduce<Item | undefined>(
    (first, item) => (first && (first.start - item.start || first.end - item.end) <= 0 ? first : item),
    undefined,
  );

const confirmedConditions = (index: FactIndex): ConditionFact[] =>
  [...index.conditions('covid-19'), ...index.conditions('sars-cov-2-detected')].filter(
    (condition) => condition.certainty === 'confirmed',
  );

const positiveTests = (index: FactIndex): Evidence[] =>
  index.findings('sars-cov-2-detected').filter((test) => test.present && !isUndated(test));

function dateOf(condition: ConditionFact, index: FactIndex): Evidence | undefined {
  const { onset, source } = condition;
  const stay = index.stayCodedFor(condition);
  // A code given at discharge dates from the admission, unless a test shows that the illness began later in the stay.
  const isTested = stay?.began && positiveTests(index).some(({ end }) => end >= startOf(stay) && end <= endOf(stay));
  const noted = (!isTested && stay?.began) || index.noted(condition);
  const refines = onset && noted && isVague(onset) && noted.start >= onset.start && noted.start <= onset.end;
  const date = refines || (condition.isBack && noted && noted.start > (onset?.end ?? NaN)) ? noted : (onset ?? noted);
  return date && { start: date.start, end: date.end, source };
}

/** When the time in hospital that is still going on began, through any transfers; or else now. */
function startOfStay(index: FactIndex, now: number): number {
  const inHospital = index.encounters
    .filter((encounter) => isHospital(encounter.setting) && encounter.began && startOf(encounter) <= now)
    .sort((a, b) => endOf(b) - endOf(a) || 0);
  let start = now;
  for (const encounter of inHospital) {
    if (endOf(encounter) >= (start === now ? now : start - DAY)) start = Math.min(start, startOf(encounter));
  }
  return start;
}

/** COVID-19 is current for 28 days, and then for the whole of a stay that it began in or led to. */
export const currentSince = (index: FactIndex, now: number): number => startOfStay(index, now) - EPISODE_DAYS * DAY;

function currentEvidence(index: FactIndex, clock: Exclude<Clock, 'presentation'>): Evidence[] {
  const [conditions, tests] = [confirmedConditions(index), positiveTests(index)];
  if (conditions.length + tests.length === 0) return [];
  const now = timeOn(clock);
  const horizon = horizonOn(clock);
  const since = currentSince(index, now);
  const isCurrent = (date: Span): boolean => date.start <= horizon && (isVague(date) ? date.start : date.end) >= since;
  const active: Evidence[] = [];
  let lastResolved = -Infinity;
  for (const condition of conditions) {
    const date = dateOf(condition, index);
    if (!condition.isMomentary && isResolved(condition, now)) {
      if (date && date.start > now + CLOCK_SKEW) continue;
      // With no date of resolution, an entry from the fortnight before a test is taken to be about the same illness.
      lastResolved = Math.max(lastResolved, condition.abated?.start ?? (date ? date.end + 14 * DAY : -Infinity));
    } else if (date) {
      if (isCurrent(date)) active.push(date);
    } else if (condition.encounter !== undefined && condition.encounter === index.chart.encounterId) {
      active.push({ source: condition.source, ...instant(now) });
    }
  }
  const evidence = [...active, ...tests.filter((test) => isCurrent(test) && test.end >= lastResolved)];
  return evidence.map((entry) => (entry.start > now + CLOCK_SKEW ? { source: entry.source, ...instant(now) } : entry));
}

const ACUITY: Record<Setting, number> = { inpatient: 3, emergency: 2, other: 1, community: 0 };
const startOf = (encounter: EncounterFact): number => encounter.began?.start ?? -Number.MAX_VALUE;

function endOf({ running, setting, ended, began }: EncounterFact): number {
  if (!running) return (ended ?? began)?.end ?? NaN;
  // Visits are left "in progress" for years. Only a stay really lasts over a week.
  return setting === 'inpatient' || !began ? Infinity : began.end + 7 * DAY;
}

/** The user's Encounter if it is under way; else the most acute one that is, the whole stay before its parts. */
function currentEncounter(index: FactIndex, now: number): EncounterFact | undefined {
  const open = index.encounters.filter(
    (encounter) => startOf(encounter) <= now + CLOCK_SKEW && endOf(encounter) >= now,
  );
  const named = index.encounter(index.chart.encounterId);
  // A clinic visit during a stay does not send the patient home.
  if (named && !named.nested && isHospital(named.setting) && open.includes(named)) return named;
  return open.sort(
    (a, b) => ACUITY[b.setting] - ACUITY[a.setting] || +a.nested - +b.nested || startOf(b) - startOf(a),
  )[0];
}

/** The Encounter at which the patient was first examined with this illness, if it was not simply at diagnosis. */
function presentingEncounter(index: FactIndex, diagnosis: Span): EncounterFact | undefined {
  const during = index.encounters
    .filter(
      (encounter) => endOf(encounter) >= diagnosis.start && startOf(encounter) <= diagnosis.end + EPISODE_DAYS * DAY,
    )
    .sort((a, b) => startOf(a) - startOf(b) || ACUITY[b.setting] - ACUITY[a.setting]);
  const inHospital = during.find((encounter) => isHospital(encounter.setting));
  if (inHospital && startOf(inHospital) <= diagnosis.end + DAY) return inHospital;
  // After an examination at diagnosis, a later admission is an outcome and must not move the clock.
  const examined = (['spo2', 'respiratory-rate', 'systolic'] as const).some((quantity) =>
    index.measurements(quantity).some(({ start, end }) => end >= diagnosis.start - DAY && start <= diagnosis.end + DAY),
  );
  return examined ? undefined : (inHospital ?? during[0]);
}

/** From the Patient, or else from a stay that ended in death, unless a later admission shows that to be a slip. */
export function deathOf({ patient, encounters }: FactIndex): Pick<PatientFact, 'deceased' | 'died'> {
  const admitted = encounters.reduce(
    (latest, stay) => (isHospital(stay.setting) ? Math.max(latest, startOf(stay)) : latest),
    -Infinity,
  );
  const isFollowed = (stay: EncounterFact): boolean => admitted > endOf(stay) + DAY;
  const last = encounters.find((stay) => stay.endedInDeath && !isFollowed(stay));
  return { deceased: !!patient?.deceased || last !== undefined, died: patient?.died ?? last?.ended };
}

function exclusion(index: FactIndex, age: Range | undefined, at: number, clock: Clock): string | undefined {
  const { deceased, died } = deathOf(index);
  const isDead = clock === 'presentation' ? died && died.end < at - HOUR : deceased && (died?.start ?? at) <= at;
  if (isDead) return 'deceased';
  return age && age.high < 18 ? 'under 18' : undefined;
}

function whyNoCovid(index: FactIndex, clock: Clock): Eligibility {
  const reason = 'whether the patient has COVID-19 could not be established';
  if (index.isUnread('covid-19') || index.chart.skipped?.mayHideCovid) {
    return { status: 'undetermined', reason, topic: 'covid-19' };
  }
  const awaitsEncounter = (condition: ConditionFact): boolean =>
    condition.encounter !== undefined && !condition.resolved && !dateOf(condition, index);
  if (index.isUnread('encounter') && confirmedConditions(index).some(awaitsEncounter)) {
    return { status: 'undetermined', reason, topic: 'encounter' };
  }
  return { status: 'ineligible', reason: `no ${clock === 'presentation' ? 'dated' : 'current'}, confirmed COVID-19` };
}

export function findEpisode(index: FactIndex, clock: Clock, calendar: Calendar): Eligibility {
  const { patient } = index;
  if (!patient) return { status: 'undetermined', reason: 'the Patient could not be read', topic: 'patient' };

  const diagnosis = earliest(
    clock === 'presentation'
      ? [
          ...confirmedConditions(index).flatMap((condition) => dateOf(condition, index) ?? []),
          ...positiveTests(index),
        ].filter((date) => !isVague(date))
      : currentEvidence(index, clock),
  );
  const encounter =
    diagnosis &&
    (clock === 'presentation' ? presentingEncounter(index, diagnosis) : currentEncounter(index, timeOn(clock)));
  const presentation =
    encounter?.began && diagnosis && encounter.began.start > diagnosis.start ? encounter.began : diagnosis;
  const at = clock === 'presentation' ? presentation?.start : timeOn(clock);
  if (at === undefined) return whyNoCovid(index, clock);

  const counted = patient.born && ageAt(patient.born, at, calendar);
  // A year of two digits is easily put in the wrong century.
  const age = counted && counted.high < -1 ? undefined : counted;
  const excluded = exclusion(index, age, at, clock);
  if (excluded) return { status: 'ineligible', reason: excluded };
  if (!diagnosis || !presentation) return whyNoCovid(index, clock);
  // The first results often come before the test's.
  const began = calendar.startOfDay(diagnosis.start) - 2 * DAY;
  return { status: 'eligible', diagnosis, presentation, began, setting: encounter?.setting, at, age };
}
