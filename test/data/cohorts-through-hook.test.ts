// Every patient of the two public cohorts, written as FHIR, sent through the hook and checked against a plain calculation.
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import type { FhirResource } from 'fhir/r4.js';
import { expect, test } from 'vitest';
import { dataPath } from '../support/outside-data.js';
import { type Plain, plain4c, plainCapsD, plainPriority, plainRcos } from '../support/plain-scores.js';
import { condition, covid, DAYS, finding, patient, quantity, verification } from '../support/resources.js';
import { useService } from '../support/service.js';

const service = useService();
type Row = Partial<Record<string, string>>;
const rowsOf = (name: string) => parse<Row>(readFileSync(dataPath('cohorts', name)), { columns: true });

/** The chart, and the best and the worst patient that it could describe. */
class Case {
  readonly resources: FhirResource[] = [covid(), finding('722742002')];
  private readonly history = {
    onOxygen: false,
    dependency: false,
    cardiovascular: false,
    kidney: false,
    comorbidities: 0,
    transaminase: 0,
    temperature: 37,
  };
  // prettier-ignore
  readonly best: Plain = { ...this.history, age: 18, male: false, spo2: 100, rate: 4, systolic: 300, pulse: 20, gcs: 15, confusion: false, dyspnoea: false, crpMgL: 0, bunMgDl: 1, dDimerTimesLimit: 0, ldhTimesLimit: 0, ast: 1, sodium: 200, lymphocytes: 600, neutrophils: 0 };
  // prettier-ignore
  readonly worst: Plain = { ...this.history, age: 120, male: true, spo2: 30, rate: 80, systolic: 40, pulse: 300, gcs: 3, confusion: true, dyspnoea: true, crpMgL: 1500, bunMgDl: 400, dDimerTimesLimit: 1000, ldhTimesLimit: 100, ast: 50_000, sodium: 95, lymphocytes: 0, neutrophils: 600 };

  know(values: Partial<Plain>): void {
    Object.assign(this.best, values);
    Object.assign(this.worst, values);
  }

  /** Adds the Observation, and gives its two ends unless it is missing or implausible. */
  observe(
    cell: string | undefined,
    code: string,
    unit: string,
    least: number,
    most: number,
  ): [number, number] | undefined {
    const [, comparator, digits] = /^([<>])?([\d.]+)$/.exec(cell ?? '') ?? [];
    if (!digits) return undefined;
    const value = Number(digits);
    this.resources.push(finding(code, 1, { valueQuantity: quantity(value, unit, comparator) }));
    if (value < least || value > most) return undefined;
    return comparator === '<' ? [least, value - 1e-6] : comparator === '>' ? [value + 1e-6, most] : [value, value];
  }

  set(
    name:
      | 'spo2'
      | 'rate'
      | 'systolic'
      | 'pulse'
      | 'crpMgL'
      | 'bunMgDl'
      | 'dDimerTimesLimit'
      | 'ast'
      | 'sodium'
      | 'lymphocytes'
      | 'neutrophils',
    ends: [number, number] | undefined,
    factor = 1,
  ): void {
    if (!ends) return;
    const [better, worse] = ['spo2', 'systolic', 'sodium', 'lymphocytes'].includes(name) ? ends.toReversed() : ends;
    this.best[name] = (better ?? NaN) * factor;
    this.worst[name] = (worse ?? NaN) * factor;
  }

  addCommonResults(cell: (name: string) => string | undefined): void {
    this.set('spo2', this.observe(cell('spo2'), '59408-5', '%', 30, 100));
    this.set('crpMgL', this.observe(cell('crp'), '1988-5', 'mg/dL', 0, 150), 10);
    this.set('bunMgDl', this.observe(cell('bun'), '3094-0', 'mg/dL', 0.85, 420));
    this.set('sodium', this.observe(cell('sodium'), '2951-2', 'mmol/L', 95, 200));
    this.set('lymphocytes', this.observe(cell('lymphocytes'), '731-0', '10*9/L', 0, 600));
    const [ast, alt] = [
      this.observe(cell('ast'), '1920-8', 'U/L', 1, 50_000),
      this.observe(cell('alt'), '1742-6', 'U/L', 1, 50_000),
    ];
    this.set('ast', ast);
    this.best.transaminase = Math.max(ast?.[0] ?? 0, alt?.[0] ?? 0);
    this.worst.transaminase = Math.max(ast?.[1] ?? 0, alt?.[1] ?? 0);
    if ((this.observe(cell('creatinine'), '2160-0', 'mg/dL', 0.1, 40)?.[1] ?? 0) > 3) this.worst.kidney = true;
  }

  addHistory(codes: readonly (string | false)[]): void {
    for (const code of codes) if (code) this.resources.push(condition(code, 900 * DAYS));
  }
}

function montefiore(row: Row): Case {
  const chart = new Case();
  const columns: Row = {
    spo2: 'spo2_pct',
    crp: 'crp_mg_dl',
    bun: 'bun_mg_dl',
    sodium: 'sodium_mmol_l',
    lymphocytes: 'lymphocytes_10e9_l',
    ast: 'ast_u_l',
    alt: 'alt_u_l',
    creatinine: 'creatinine_mg_dl',
  };
  chart.resources.push(patient(Number(row.age), { gender: undefined }));
  chart.addCommonResults((name) => row[columns[name] ?? '']);
  chart.set('dDimerTimesLimit', chart.observe(row.d_dimer_mg_l, '48065-7', 'mg/L', 0, 500), 2);
  const has = (name: string): boolean => row[name] === '1';
  const heart = has('myocardial_infarction') || has('heart_failure');
  const [vessels, brain] = [has('peripheral_vascular_disease'), has('cerebrovascular_disease')];
  chart.addHistory([
    heart && '22298006',
    vessels && 'I73.9',
    brain && '62914000',
    has('dementia') && 'F03',
    has('copd') && 'J44.9',
    has('diabetes') && 'E11.9',
  ]);
  const comorbidities = [heart, has('dementia'), has('copd'), has('diabetes')].filter(Boolean).length;
  chart.know({ age: Number(row.age), cardiovascular: heart || vessels || brain, comorbidities });
  return chart;
}

function stonyBrook(row: Row): Case {
  const chart = new Case();
  const byCode = (code: string) => Object.entries(row).find(([header]) => header.startsWith(`${code}_`))?.[1];
  const codes: Row = {
    spo2: '59408-5',
    crp: '1988-5',
    bun: '3094-0',
    sodium: '2951-2',
    lymphocytes: '731-0',
    ast: '1920-8',
    alt: '1744-2',
    creatinine: '2160-0',
  };
  const age = row['age.splits'] === '(74,90]' ? 82 : row['age.splits'] === '(59,74]' ? 67 : 45;
  const gender = row.gender_concept_name?.toLowerCase();
  chart.resources.push(patient(age, { gender }));
  chart.addCommonResults((name) => byCode(codes[name] ?? ''));
  chart.set('rate', chart.observe(byCode('9279-1'), '9279-1', '/min', 4, 80));
  chart.set('pulse', chart.observe(byCode('76282-3'), '8867-4', '/min', 20, 300));
  chart.set('systolic', chart.observe(byCode('8480-6'), '8480-6', 'mm[Hg]', 40, 300));
  chart.set('neutrophils', chart.observe(byCode('751-8'), '751-8', '10*9/L', 0, 600));
  chart.set('dDimerTimesLimit', chart.observe(byCode('48058-2'), '48058-2', 'ng/mL', 0, 500_000), 1 / 250);
  const diabetes = row.dm_v === 'Yes';
  chart.addHistory([diabetes && '44054006']);
  chart.know({ age, comorbidities: Number(diabetes) });
  if (gender === 'male' || gender === 'female') chart.know({ male: gender === 'male' });
  if (row.dyspnea_admission_v === 'Yes' || row.dyspnea_admission_v === 'No') {
    const dyspnoea = row.dyspnea_admission_v === 'Yes';
    chart.resources.push(condition('267036007', 5, verification(dyspnoea ? 'confirmed' : 'refuted')));
    chart.know({ dyspnoea });
  }
  return chart;
}

test('all 6,095 patients get the scores of a separate calculation', async () => {
  const cases = [...rowsOf('montefiore.csv').map(montefiore), ...rowsOf('stony-brook.csv').map(stonyBrook)];
  expect(cases).toHaveLength(6095);
  const check = async ({ resources, best, worst }: Case): Promise<void> => {
    const { scores } = await service.open(resources);
    const bounds = (plain: (p: Plain) => number, better = best, worse = worst) => ({
      low: expect.closeTo(plain(better), 9) as number,
      high: expect.closeTo(plain(worse), 9) as number,
    });
    const isCritical = best.rate >= 22 && best.systolic <= 100;
    expect(scores).toMatchObject({
      priority: bounds(plainPriority),
      'caps-d': isCritical ? { status: 'not-applicable' } : bounds(plainCapsD),
      // In RCOS it is a high pressure that scores.
      rcos: bounds(plainRcos, { ...best, systolic: worst.systolic }, { ...worst, systolic: best.systolic }),
      '4c': bounds(plain4c),
    });
  };
  for (let start = 0; start < cases.length; start += 20) await Promise.all(cases.slice(start, start + 20).map(check));
});
