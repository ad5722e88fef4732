// How the laboratory's results are read.
import { isUndated, isVague } from '../../common/calendar.js';
import { hull, type Range } from '../../common/range.js';
import type { Concept } from '../concepts.js';
import type { Excerpt } from '../excerpt.js';
import type { Evidence, Measurement } from '../facts.js';
import { standingResults } from '../other-observations.js';
import { isMeasurement, type Reading } from '../reading.js';
import { LABORATORY_HOURS, type Timeline } from '../timeline.js';
import { type InputDefinition, number, yesNo } from './declare.js';
import { derived, groupByTime } from './derived.js';
import {
  conceptsOfTest,
  LABORATORY_TESTS,
  type LaboratoryTest,
  TEST_ENTRIES,
  type TestId,
} from './laboratory-tests.js';
import { isUsable, readLatest } from './latest.js';

type Special = Pick<InputDefinition, 'read'> & { readonly needs?: readonly Concept[] };

const valuesIn = ({ evidence, candidate, stale }: Reading): Measurement[] =>
  [...evidence, candidate, stale].flatMap((one) => (one && isMeasurement(one) ? one : []));

/**
 * Laboratories give no differential for a very low white count, and the neutrophils cannot exceed it. That bound is
 * used only where it shows a low count, and a lower one than was last measured.
 */
function boundedByWhiteCount(counted: Reading, record: Excerpt, time: Timeline): Reading {
  const isLow = ({ high }: Range): boolean => high < LABORATORY_TESTS.neutrophils.normal[0];
  const whiteCounts = record.measurements('leukocytes');
  if (!whiteCounts.some(isLow)) return counted;
  const known = valuesIn(counted).filter(({ end }) => end >= time.episode.resultsSince);
  const bounds = valuesIn(readLatest(whiteCounts, LABORATORY_HOURS, record, time))
    .filter((white) => isLow(white) && known.every(({ end, high }) => end < white.start && high > white.high))
    .map((white): Measurement => {
      const bound = derived(white, 'neutrophils', 0, white.high);
      return {
        ...bound,
        isCritical: false,
        written: { value: white.high, comparator: '<=', unit: bound.written.unit },
      };
    });
  if (bounds.length === 0) return counted;
  const unusable = record.measurements('neutrophils').filter((count) => !isUsable(count));
  return asDerived(readLatest([...(counted.history ?? []), ...unusable, ...bounds], LABORATORY_HOURS, record, time));
}

const asDerived = (reading: Reading): Reading =>
  reading.basis === 'recorded' ? { ...reading, basis: 'derived' } : reading;

/** A measured count, or else the percentage of the white count of the same time. */
function cellCount(id: 'lymphocytes' | 'neutrophils'): Special {
  function read(record: Excerpt, time: Timeline): Reading {
    const measured = readLatest(record.measurements(id), LABORATORY_HOURS, record, time);
    const percentages = record.measurements(`${id}-percent`);
    if (measured.basis === 'recorded' || percentages.length === 0) return measured;
    const whiteCounts = groupByTime(record.measurements('leukocytes').filter(isUsable));
    const counts = [...groupByTime(percentages.filter(isUsable))].flatMap(([at, shares]) => {
      const [share, white] = [shares, whiteCounts.get(at)].map((group) => group?.reduce<Range>(hull, group[0]));
      const count = (product: number): number => Math.min(product / 100, record.plausible.high);
      return share && white ? derived(shares[0], id, count(share.low * white.low), count(share.high * white.high)) : [];
    });
    return asDerived(readLatest([...record.measurements(id), ...counts], LABORATORY_HOURS, record, time));
  }
  return { read, needs: [`${id}-percent`, 'leukocytes'] };
}

/** A pO2 of blood that is not said to be arterial may be venous, and then the arterial value is higher. */
function readPao2(record: Excerpt, time: Timeline): Reading {
  const arterial = record.measurements('pao2').flatMap((gas): Measurement | [] => {
    const blood = gas.concept === 'po2' ? record.specimenOf(gas) : 'arterial';
    if (blood === 'venous') return [];
    return blood === 'arterial' || !isUsable(gas) ? gas : { ...gas, high: record.plausible.high };
  });
  return readLatest(arterial, LABORATORY_HOURS, record, time);
}

/** A venous pCO2 is about 1 kPa higher, so the arterial limits would call a normal one high. */
function readPco2(record: Excerpt, time: Timeline): Reading {
  const gases = record.measurements('pco2').filter((gas) => record.specimenOf(gas) !== 'venous');
  return readLatest(gases, LABORATORY_HOURS, record, time);
}

/** Ours, in mmol/L. Most meters read from 20 to 600 mg/dL, and show "LO" or "HI" beyond that. */
const [METER_LOW, METER_HIGH] = [1.1, 33.3];

interface MeterReading extends Measurement {
  readonly word: 'LO' | 'HI';
}

export const isMeterReading = (evidence: Evidence): evidence is MeterReading => 'word' in evidence;

function beyondMeter(glucose: Measurement, plausible: Range): Measurement | MeterReading {
  const { value, comparator } = glucose.written;
  if (!comparator || !Number.isNaN(value)) return glucose;
  const isLow = comparator === '<';
  const undated = isUndated(glucose) || isVague(glucose) ? 'no usable date' : undefined;
  return {
    ...glucose,
    word: isLow ? 'LO' : 'HI',
    low: isLow ? plausible.low : METER_HIGH,
    high: isLow ? METER_LOW : plausible.high,
    written: { value: isLow ? METER_LOW : METER_HIGH, comparator, unit: LABORATORY_TESTS.glucose.unit },
    problem: glucose.problem === 'not a number' ? undated : glucose.problem,
  };
}

function readGlucose(record: Excerpt, time: Timeline): Reading {
  const values = record.measurements('glucose').map((glucose) => beyondMeter(glucose, record.plausible));
  return readLatest(values, LABORATORY_HOURS, record, time);
}

const NEUTROPHILS = cellCount('neutrophils');

const SPECIAL: Partial<Record<TestId, Special>> = {
  lymphocytes: cellCount('lymphocytes'),
  neutrophils: {
    ...NEUTROPHILS,
    read: (record, time) => boundedByWhiteCount(NEUTROPHILS.read(record, time), record, time),
  },
  glucose: { read: readGlucose },
  pao2: { read: readPao2 },
  pco2: { read: readPco2 },
};

function laboratoryInput(id: TestId, test: LaboratoryTest): InputDefinition {
  const plain: Special = {
    read: (record, time) => readLatest(record.measurements(id), LABORATORY_HOURS, record, time),
  };
  const { read, needs = [] } = SPECIAL[id] ?? plain;
  return number({
    ...test,
    kind: 'laboratory',
    from: { [test.source ?? 'labs']: [...conceptsOfTest(id, test), ...needs] },
    read,
  });
}

export const LABORATORY = {
  ...(Object.fromEntries(TEST_ENTRIES.map(([id, test]) => [id, laboratoryInput(id, test)])) as Record<
    TestId,
    InputDefinition
  >),

  'critical-result': yesNo({
    label: 'other critical result',
    kind: 'complication',
    question: 'Has the laboratory marked any other result as critical?',
    // Any other result is found by its category.
    from: { flaggedTests: ['calcium', 'ionised-calcium'] },
    alsoSees: ['critical-result', 'other-result', 'unknown-vital-sign'],
    read(record, time) {
      const { start: since } = time.window(LABORATORY_HOURS);
      const flagged = standingResults(record, time).filter(
        ({ detail, end }) => detail.isCritical && !((detail.reported ?? end) < since),
      );
      // A spreadsheet has no flags, but may have a column that answers this question directly.
      const answered = time.choose(record.codedFacts('critical-result'), LABORATORY_HOURS);
      return record.yesIfAny([...flagged, ...answered.filter(({ present }) => present)]);
    },
  }),
};
