// Whole records from Synthea, sent to the hook as an EHR would send them at a time in 2020.
import { parse } from 'csv-parse/sync';
import type { Bundle, FhirResource } from 'fhir/r4.js';
import { describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/common/calendar.js';
import { ChartBuilder } from '../../src/chart/chart.js';
import type { Clock } from '../../src/chart/episode.js';
import { type ChartResult, type ChartReading, readChart } from '../../src/chart/read-chart.js';
import { defaultSite, resultOf, valueOf } from '../support/chart.js';
import { COMBINED, useService } from '../support/service.js';
import { reassigned } from '../vendors/reassign.js';
import { hasCode, jsonIn, ofType, resourcesIn, textIn } from './records.js';

type Row = Record<'file' | 'birthDate' | 'covidOnset' | 'deceased' | 'ventilated', string>;

const records = parse<Row>(textIn('synthea-blaze/index.tsv'), { columns: true, delimiter: '\t' }).map((row) => {
  const path = `synthea-blaze/${row.file}`;
  const resources = resourcesIn(path);
  const chart = new ChartBuilder(ofType('Patient', resources)[0]?.id ?? '', defaultSite.rules);
  for (const { resource, fullUrl } of (jsonIn(path) as Bundle).entry ?? []) chart.add(resource, fullUrl);
  const read = (clock: Clock): ChartResult => readChart(chart, clock, defaultSite.rules);
  return { ...row, resources, read, skipped: chart.skipped, onset: Date.parse(row.covidOnset) };
});
const adults = records.filter(({ covidOnset, birthDate }) => covidOnset && birthDate < '2002');
const inpatients = adults.filter(({ file }) => file.startsWith('inpatient'));

const eligible = (outcome: ChartResult): ChartReading =>
  outcome.status === 'eligible' ? outcome : expect.unreachable(outcome.reason);

/** The least and greatest of the latest values of a code in the hours before the clock, straight from the file. */
function latestIn(resources: FhirResource[], code: string, clock: number, hours: number): number[] {
  const values = ofType('Observation', resources).flatMap((observation) => {
    const time = Date.parse(observation.effectiveDateTime ?? '');
    const isInWindow = time <= clock + 5 * 60_000 && time >= clock - hours * HOUR;
    const holders = isInWindow ? [observation, ...(observation.component ?? [])].filter(hasCode(code)) : [];
    return holders.map(({ valueQuantity }) => ({ time, value: valueQuantity?.value ?? NaN }));
  });
  const last = Math.max(...values.map(({ time }) => time));
  const tied = values.filter(({ time }) => time === last).map(({ value }) => value);
  return tied.length === 0 ? [] : [Math.min(...tied), Math.max(...tied)];
}

it('resolves every urn:uuid reference', () => {
  expect(records).toHaveLength(32);
  for (const { skipped } of records) expect(skipped).toMatchObject({ malformed: 0, otherPatient: 0 });
});

it('scores the adults with COVID-19, and not the two children or the four without it', () => {
  const scored = records.filter(({ read }) => read('presentation').status === 'eligible');
  expect(scored.map(({ file }) => file)).toEqual(adults.map(({ file }) => file));
  expect(scored).toHaveLength(26);
});

it('scores nobody before their illness, a year after it, or after their death', () => {
  for (const { read, onset, deceased } of adults) {
    expect(read(onset - DAY).status).toBe('ineligible');
    expect(read(onset + 365 * DAY).status).toBe('ineligible');
    if (deceased) expect(read(Date.parse(deceased) + HOUR).status).toBe('ineligible');
  }
});

describe('an inpatient', () => {
  const INPUTS = [
    ['spo2', '2708-6', 24, 1],
    ['respiratory-rate', '9279-1', 24, 1],
    ['systolic', '8480-6', 24, 1],
    ['temperature', '8310-5', 24, 1],
    ['crp', '1988-5', 48, 1],
    ['urea', '3094-0', 48, 0.357],
    ['d-dimer', '48065-7', 48, 1000],
    // The measured count, although it is far from the white count times the percentage.
    ['neutrophils', '751-8', 48, 1],
  ] as const;

  it('has the latest value before the clock, and a range where two share a time', () => {
    let ties = 0;
    for (const { resources, read, onset } of inpatients) {
      for (const clock of [onset + 6 * HOUR, onset + 30 * HOUR, onset + 78 * HOUR]) {
        const { readings } = eligible(read({ asOf: clock }));
        for (const [id, code, hours, factor] of INPUTS) {
          const [low, high] = latestIn(resources, code, clock, hours);
          const { value, basis } = readings[id];
          expect(basis, id).toBe(low === undefined ? 'unknown' : 'recorded');
          if (low === undefined || high === undefined || !value) continue;
          expect(value.low / factor / low, id).toBeCloseTo(1, 3);
          expect(value.high / factor / high, id).toBeCloseTo(1, 3);
          if (low !== high) ties++;
        }
      }
    }
    expect(ties).toBeGreaterThan(0);
  });

  it('is on oxygen by a Procedure alone', () => {
    for (const { resources, read } of inpatients) {
      const therapy = ofType('Procedure', resources).find(hasCode('371908008'));
      const clock = Date.parse(therapy?.performedPeriod?.start ?? '') + HOUR;
      expect(valueOf('on-oxygen', eligible(read(clock)))).toBe(1);
    }
  });

  it('has no GCS, so that 4C is a range and never a single reassuring number', () => {
    for (const { read } of inpatients) {
      const result = resultOf('4c', eligible(read('presentation')));
      expect(result.status === 'bounded' && result.missing).toContain('gcs');
    }
  });

  it('does not have a heart failure that began with this illness counted as history', () => {
    const failing = inpatients.flatMap(({ resources, read }) =>
      ofType('Condition', resources)
        .filter(hasCode('84114007'))
        .map(({ id, onsetDateTime = '' }) => ({ id, chart: eligible(read(Date.parse(onsetDateTime) - 1)) })),
    );
    expect(failing.length).toBeGreaterThan(0);
    for (const { id, chart } of failing) {
      const sources = chart.readings['cardiovascular-disease'].evidence.map(({ source }) => source);
      expect(sources).not.toContain(`Condition/${id}`);
    }
  });
});

describe('through the hook', () => {
  let now = 0;
  const service = useService({}, { clock: () => now });

  it('gives the scores of the whole record from the prefetch alone', async () => {
    for (const { resources, read, onset } of adults) {
      now = onset + 30 * HOUR;
      const id = ofType('Patient', resources)[0]?.id ?? '';
      // What the EHR held then, with references as its server would have rewritten them.
      const held = resources.filter((resource) => {
        const { effectiveDateTime, onsetDateTime, period, performedPeriod } = resource as Dated;
        return !(Date.parse(effectiveDateTime ?? onsetDateTime ?? (period ?? performedPeriod)?.start ?? '') > now);
      });
      const { scores } = await service.post(service.request(reassigned(held, id), COMBINED, id));
      const chart = eligible(read({ asOf: now }));
      for (const score of ['priority', 'caps-d', 'rcos', '4c', 'news2']) {
        expect(scores[score]).toEqual(JSON.parse(JSON.stringify(resultOf(score, chart))));
      }
    }
  });
});

interface Dated {
  effectiveDateTime?: string;
  onsetDateTime?: string;
  period?: { start?: string };
  performedPeriod?: { start?: string };
}
