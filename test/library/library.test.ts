import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { type Assessed, createAssessor, type PlainInputs, type Result } from '../../src/library/index.js';
import { scratchFolder } from '../support/cli.js';
import { NOW, outcome, patient, searchset, wellChart } from '../support/resources.js';
import { useService } from '../support/service.js';

const assessor = await createAssessor();
const asOf = new Date(NOW);
const bundleOf = (resources: readonly unknown[]) => ({ ...searchset(resources), type: 'collection' });

function assessed(result: Result): Assessed {
  if (result.status !== 'assessed') throw new Error(result.reason);
  return result;
}
const scoreIn = (result: Result, id: string) => assessed(result).scores.find((score) => score.id === id);

describe('a Bundle', () => {
  const service = useService();

  it.each([{}, { spo2: 85 }, { rate: 26, crp: null }])('gets what the hook gives, with %j', async (changes) => {
    const { verdict, scores, card } = assessed(assessor.assessBundle(bundleOf(wellChart(changes)), { asOf }));
    const hook = await service.open(wellChart(changes));
    expect([verdict, scores, card.summary, card.detail]).toEqual([
      hook.verdict,
      Object.values(hook.scores),
      hook.card?.summary,
      hook.card?.detail,
    ]);
  });

  it('is never low when it reports an error', () => {
    const { verdict, problems } = assessed(
      assessor.assessBundle(searchset([...wellChart(), outcome('error')]), { asOf }),
    );
    expect([verdict.outlook.tier, problems.length]).toEqual([expect.not.stringMatching(/^low$/), 1]);
  });

  it('tells a patient without COVID-19 from one who could not be read', () => {
    const statusOf = (bundle: unknown) => assessor.assessBundle(bundle, { asOf }).status;
    expect(statusOf(bundleOf([patient()]))).toBe('ineligible');
    expect(statusOf(searchset([patient(), outcome('error')]))).toBe('unreadable');
  });

  it.each([
    ['{}', 'Expected a FHIR Bundle'],
    [patient(), 'Expected a FHIR Bundle'],
    [bundleOf([]), 'about one patient, and is about 0'],
    [bundleOf([patient(), patient(50, { id: 'p2' })]), 'about one patient, and is about 2'],
  ])('is refused when it is not one patient’s (%#)', (bundle, message) => {
    expect(() => assessor.assessBundle(bundle)).toThrow(message);
  });
});

describe('plain inputs', () => {
  const normal: PlainInputs = {
    age: 45,
    sex: 'female',
    spo2: 97,
    'on-oxygen': false,
    'respiratory-rate': 16,
    systolic: 125,
    pulse: 75,
    temperature: { value: 98.6, unit: '[degF]' },
    gcs: 15,
    dyspnoea: false,
    crp: { value: 0.5, unit: 'mg/dL' },
    'urea-nitrogen': { value: 12, unit: 'mg/dL' },
  };

  it('are scored in their own units', () => {
    const inputs: PlainInputs = { ...normal, age: 67.5, sex: 'male', crp: { value: 12, unit: 'mg/dL' } };
    // 4C: 4 for the age, 1 for a man, and 2 for a CRP of 120 mg/L. The urea is 4.3 mmol/L.
    expect(scoreIn(assessor.assessInputs(inputs, { noOtherHistory: true }), '4c')).toMatchObject({ low: 7, high: 7 });
  });

  it('are low only once the history is known', () => {
    const tierWith = (noOtherHistory: boolean) =>
      assessed(assessor.assessInputs(normal, { noOtherHistory })).verdict.outlook.tier;
    expect([tierWith(true), tierWith(false)]).toEqual(['low', 'withheld']);
  });

  it('report an implausible value, and draft no order', () => {
    const { problems, card } = assessed(assessor.assessInputs({ ...normal, spo2: 85, temperature: 98.6 }));
    expect([problems, card.indicator, card.suggestions]).toEqual([
      ['temperature is not used: implausible value'],
      'critical',
      undefined,
    ]);
  });

  it('are not scored for a child', () => {
    expect(assessor.assessInputs({ ...normal, age: 17.9 })).toMatchObject({ status: 'ineligible' });
  });

  it.each([
    [{ SpO2: 90 }, 'No input is called "SpO2"'],
    [{ crp: 12 }, 'crp must be { value, unit }, with a unit from: mg/L'],
    [{ crp: { value: 12, unit: 'mmHg' } }, 'crp must be { value, unit }'],
    [{ spo2: '90' }, 'spo2 must be a number'],
    [{ 'on-oxygen': 'no' }, 'on-oxygen must be false or true'],
    [{ sex: true }, 'sex must be "female" or "male"'],
    [{ age: NaN }, 'age must be a number from 0 to'],
    [{ urea: { value: 5, unit: 'mmol/L' }, 'urea-nitrogen': { value: 40, unit: 'mg/dL' } }, 'urea is given twice'],
  ])('are refused as %j', (inputs, message) => {
    expect(() => assessor.assessInputs(inputs as PlainInputs)).toThrow(message);
  });
});

it('follows a site’s configuration and its choice of service', async () => {
  const config = join(scratchFolder({ 'site.json': { services: { news2: false } } }), 'site.json');
  const { scores } = assessed((await createAssessor({ config, service: 'priority' })).assessInputs({ age: 50 }));
  expect(scores.map(({ id }) => id)).toEqual(['priority']);
  await expect(createAssessor({ config, service: 'news2' })).rejects.toThrow('service must be one of');
});
