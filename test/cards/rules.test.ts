import type { FhirResource } from 'fhir/r4.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { isWorse } from '../../src/cards/severity.js';
import { examplePatients } from '../../src/demo/patients/index.js';
import {
  answer,
  type Changes,
  clinical,
  condition,
  covid,
  DAYS,
  encounter,
  finding,
  NO_LABS,
  NOW,
  observation,
  order,
  patient,
  procedure,
  quantity,
  wellChart,
} from '../support/resources.js';
import { type HookAnswer, useService } from '../support/service.js';

const service = useService();
const open = (changes: Changes, ...more: FhirResource[]) => service.open([...wellChart(changes), ...more]);
const buttons = ({ card }: HookAnswer): string[] => card?.suggestions?.map(({ label }) => label) ?? [];
const tests = (answered: HookAnswer): string[] => buttons(answered).filter((label) => label.startsWith('Order'));
const LOW = /\blow\b/i;
const EMERGENCY = encounter('EMER', 3);

describe('the patient comes before the score', () => {
  const target = observation('59408-5', 89, '%', 1, {
    referenceRange: [{ low: quantity(88, '%'), high: quantity(92, '%') }],
  });

  test.each([
    ['all normal', {}, [], 'info', /^COVID-19: low risk/],
    ['NEWS2 4', { spo2: 95, pulse: 115, temperature: 38.5 }, [], 'info', /^COVID-19/],
    ['NEWS2 5', { spo2: 95, pulse: 115, temperature: 39.5 }, [], 'warning', /^NEWS2 5/],
    ['NEWS2 at least 5', { spo2: 95, pulse: 115, temperature: 39.5, gcs: null }, [], 'warning', /^NEWS2 5 or more/],
    ['one parameter at 3', { pulse: 135 }, [], 'warning', /^Pulse 135/],
    ['confusion', { gcs: 14 }, [], 'warning', /^Confused/],
    ['SpO2 90', { spo2: 90 }, [], 'warning', /^SpO2 90%/],
    ['SpO2 89', { spo2: 89 }, [], 'critical', /^SpO2 89%/],
    ['SpO2 89 with a target of 88–92', {}, [target], 'warning', /^SpO2 89%/],
    ['SpO2 88 on long-term oxygen', { spo2: 88 }, [condition('Z99.81')], 'warning', /^SpO2 88%/],
    ['SpO2 87 on long-term oxygen', { spo2: 87 }, [condition('Z99.81')], 'critical', /^SpO2 87%/],
    ['systolic 90', { systolic: 90 }, [], 'critical', /^Systolic pressure 90/],
    ['systolic 91', { systolic: 91 }, [], 'info', /^COVID-19/],
    ['qSOFA 2', { systolic: 100, rate: 22 }, [], 'critical', /^qSOFA 2/],
    ['SpO2 85 while ventilated', { spo2: 85 }, [procedure('1258985005', 5)], 'warning', /^SpO2 85%/],
    ['SpO2 85 after extubation', { spo2: 85 }, [procedure('1258985005', 5, 3)], 'critical', /^SpO2 85%/],
    ['two saturations at once', {}, [observation('59408-5', 84, '%', 2)], 'warning', /^SpO2 84–98%/],
  ])('%s', async (_name, changes, more, indicator, summary) => {
    const { card } = await open(changes, ...more);
    expect([card?.indicator, card?.summary]).toEqual([indicator, expect.stringMatching(summary)]);
  });

  test('on every service', async () => {
    for (const id of service.running.site.services.keys()) {
      expect((await service.open(wellChart({ spo2: 85 }), id)).card).toMatchObject({
        indicator: 'critical',
        summary: expect.stringMatching(/^SpO2 85%/) as string,
      });
    }
  });

  test('otherwise a warning needs a score that is certainly high', async () => {
    expect((await open({ crp: 130 })).card).toMatchObject({
      indicator: 'warning',
      summary: expect.stringContaining('high risk on RCOS') as string,
    });
    expect((await open({ crp: 130, sodium: null, pulse: null, age: 30 })).card?.indicator).toBe('warning');
    expect((await open({ crp: null })).card).toMatchObject({
      indicator: 'info',
      summary: expect.stringContaining('could be high') as string,
    });
  });
});

describe('never falsely reassure', () => {
  test.each([
    ['SpO2 93', { spo2: 93 }, []],
    ['oxygen', { flow: 1 }, []],
    ['confusion', { gcs: 14 }, []],
    ['a racing pulse', { pulse: 140 }, []],
    ['no saturation', { spo2: null }, []],
    ['a newer saturation that is implausible', {}, [observation('59408-5', 25, '%', 1)]],
    ['a diagnosis in an unknown code system', {}, [condition('urn:local|I50')]],
    ['a malformed diagnosis', {}, [condition('Z94.0', 9, { code: 'Z94.0' })]],
    ['immunosuppression', {}, [condition('D84.9')]],
    ['a transplant', {}, [condition('Z94.0')]],
    ['active cancer', {}, [condition('C50.9', 90 * DAYS)]],
    ['pregnancy', {}, [condition('77386006', 90 * DAYS)]],
  ])('nothing is called low with %s, though the JSON keeps the band', async (_name, changes, more) => {
    const chart = [...wellChart({ age: 25, ...changes }), ...more];
    for (const id of service.running.site.services.keys())
      expect((await service.open(chart, id)).text).not.toMatch(LOW);
    expect((await service.open(chart)).scores['caps-d']).toMatchObject({ band: 'low' });
  });

  test('a vulnerable patient’s card says that the scores may underestimate', async () => {
    expect((await open({}, condition('Z94.0'))).card?.summary).toMatch(/transplant.*underestimate/);
    expect(
      (await open({}, condition('C50.9', 900 * DAYS, clinical('resolved')), condition('77386006', 900 * DAYS))).text,
    ).not.toContain('underestimate');
  });

  test('a score that could be high is not called low', async () => {
    expect((await service.open(wellChart({ crp: null }), 'rcos')).text).not.toMatch(LOW);
  });

  test('a ventilated patient is not called intermediate risk either', async () => {
    const { text, scores } = await open({ age: 66, flow: null }, procedure('1258985005', 4));
    expect(scores['4c']).toMatchObject({ band: 'intermediate' });
    expect(text).not.toMatch(/intermediate|of this band/);
  });

  test('a low card says what it is no test of', async () => {
    expect((await open({})).text).toMatch(/antiviral eligibility.*discharge/);
  });

  test('RCOS shows no band or percentage once its outcome is met', async () => {
    const { card } = await service.open(wellChart({ spo2: 92 }), 'rcos');
    expect(card?.detail.split('\n')[0]).toBe(
      '- **RCOS** 1 of 32: its outcome (hypoxaemia or death) has already been met.',
    );
  });

  test('whatever the vital signs and results', async () => {
    const maybe = (min: number, max: number) => fc.option(fc.integer({ min, max }), { freq: 4 });
    const charts = fc.record({
      age: fc.integer({ min: 18, max: 95 }),
      spo2: maybe(85, 100),
      flow: maybe(0, 1),
      gcs: maybe(14, 15),
      rate: maybe(8, 30),
      systolic: maybe(85, 160),
      crp: maybe(0, 200),
      bun: maybe(5, 50),
    });
    await fc.assert(
      fc.asyncProperty(charts, async (changes) => {
        const { card, text } = await open(changes, EMERGENCY);
        if ((changes.spo2 ?? 0) <= 93 || changes.flow === 1 || changes.gcs === 14) expect(text).not.toMatch(LOW);
        expect(card?.summary).toMatch(/\.$/);
        expect(card?.summary.replace(/SpO2 \d+%/, '')).not.toContain('%');
      }),
      { seed: 93, numRuns: 200 },
    );
  });
});

describe('no false alarms from chronic disease', () => {
  const dialysis = [condition('N18.6'), procedure('302497006', 50, 46)];

  test('urea alone raises no indicator on chronic dialysis', async () => {
    const uraemic = { age: 55, bun: 70, crp: 12 };
    expect((await open(uraemic)).card?.indicator).toBe('warning');
    const { card, text } = await open(uraemic, ...dialysis);
    expect([card?.indicator, text]).toEqual(['info', expect.stringContaining('urea points reflect it')]);
    expect((await open({ ...uraemic, crp: 130 }, ...dialysis)).card?.indicator).toBe('warning');
  });

  test('long-term oxygen is named', async () => {
    expect((await open({ flow: 2 }, condition('Z99.81'))).text).toContain('long-term oxygen');
  });
});

describe('say what the numbers are', () => {
  test('percentages are whole, labelled, and qualified outside hospital', async () => {
    const { text } = await open({});
    expect(text).toMatch(/RCOS.* 3% .*unvaccinated 2020 inpatients.*primary care/s);
    expect(text).not.toMatch(/\d\.\d+%/);
    expect((await open({}, EMERGENCY)).text).not.toContain('primary care');
  });

  test('after 48 hours the day is given, and observed risks and tests are dropped', async () => {
    const late = await open({ crp: null }, covid(4 * DAYS), encounter('IMP', 49));
    expect(late.text).toMatch(/Day 5 .*not validated at this stage/);
    expect([late.text.includes('of this band'), tests(late)]).toEqual([false, []]);
    expect(tests(await open({ crp: null }, covid(4 * DAYS), encounter('IMP', 48)))).toEqual(['Order CRP']);
  });

  test('scores that lack too much share a line, and hide no other', async () => {
    const { card } = await open(NO_LABS);
    expect(card?.summary).toMatch(/^COVID-19: low risk on PRIORITY/);
    expect(card?.detail).toMatch(/^- CAPS-D, RCOS.* need laboratory results\.$/m);
  });

  test('with no vital signs, no range from 0 to 20 is shown', async () => {
    const { card } = await service.open([patient(), covid()]);
    expect(card?.detail).toMatch(/^- PRIORITY.*NEWS2 need vital signs and laboratory results\.\n\n/);
  });

  test('scores that disagree are said to', async () => {
    expect((await open({ crp: 130 })).text).toContain('The scores disagree: high on RCOS, but not on PRIORITY');
  });

  test('inputs have their value, unit and age; stale ones and defaults are named', async () => {
    const { text } = await open({ crp: null }, observation('1988-5', 4, 'mg/dL', 80));
    expect(text).toMatch(/urea nitrogen 12 mg\/dL.*\(2 h ago\)/);
    expect(text).toContain('CRP 4 mg/dL (stale, 3 days ago)');
    expect(text).toContain('default reference limits for urea');
  });
});

describe('ask before you test', () => {
  test('a bedside question comes first, with what each answer would give', async () => {
    const { card } = await open({ age: 80, flow: null, crp: null }, EMERGENCY);
    // z = -4.665 + 1.704 + 0.586 = -2.375 on air, and -1.175 on oxygen.
    expect(card?.detail).toMatch(
      /To settle the band\W+On air or on oxygen\? On air: PRIORITY 9%, low.*On oxygen: PRIORITY 24%, high.*\n.*CRP/s,
    );
  });

  test('a test is suggested in hospital, or when PRIORITY is certainly not low', async () => {
    expect(tests(await open({ crp: null }))).toEqual([]);
    expect(tests(await open({ crp: null }, EMERGENCY))).toEqual(['Order CRP']);
    expect(tests(await open({ crp: null, age: 88 }))).toEqual(['Order CRP']);
  });

  test('not when it cannot change a band, is pending, or exists but cannot be used', async () => {
    expect(tests(await open({ sodium: null }, EMERGENCY))).toEqual([]);
    for (const other of [
      order('1988-5'),
      finding('1988-5', 1, { status: 'registered' }),
      observation('1988-5', 9, 'nmol/L'),
    ]) {
      expect(tests(await open({ crp: null }, EMERGENCY, other))).toEqual([]);
    }
    expect(tests(await open({ lymphocytes: null, neutrophils: null }, EMERGENCY, order('57021-8')))).toEqual([]);
  });

  describe('D-dimer', () => {
    const keen = useService({ services: { 'covid-19-prognosis': { orders: { 'd-dimer': { enabled: true } } } } });

    test('only where the site has turned it on', async () => {
      const chart = [...wellChart({ age: 70, crp: 80, dDimer: null }), EMERGENCY];
      expect([tests(await service.open(chart)), tests(await keen.open(chart, 'caps-d'))]).toEqual([
        [],
        ['Order D-dimer'],
      ]);
    });
  });
});

describe('a site that charts by exception', () => {
  const assuming = useService({ assume: { 'on-oxygen': false } });

  test('has its assumption used and listed, but not over evidence or an unread source', async () => {
    const silent = await assuming.open(wellChart({ flow: null }));
    expect([silent.scores.news2, silent.text]).toMatchObject([{ high: 0 }, expect.stringMatching(/Assumed.*on air/)]);
    expect(
      (await assuming.open([...wellChart({ flow: null }), answer('107117-4', '336623009')])).scores.news2,
    ).toMatchObject({ low: 2 });
    const unread = assuming.request(wellChart({ flow: null }));
    delete unread.prefetch.oxygen;
    expect((await assuming.post(unread)).scores.news2).toMatchObject({ low: 0, high: 2 });
  });
});

test('the topic code follows the band, and not the value', async () => {
  const code = async (crp: number) => (await open({ crp })).card?.source.topic.code;
  expect(await code(1)).toBe(await code(2));
  expect(new Set([await code(1), await code(25), await code(130)]).size).toBe(3);
});

test('a card is worse when its indicator or any band has risen', () => {
  const dismissed = { indicator: 'warning', bands: { rcos: 3, news2: 1 } } as const;
  expect(isWorse({ indicator: 'info', bands: { rcos: 3, news2: 0 } }, dismissed)).toBe(false);
  expect(isWorse({ indicator: 'warning', bands: { rcos: 2, news2: 2 } }, dismissed)).toBe(true);
  expect(isWorse({ ...dismissed, indicator: 'critical' }, dismissed)).toBe(true);
});

test('the example patients tell their stories', async () => {
  const stories: Record<string, string | undefined> = {};
  for (const { id, resources } of examplePatients(NOW)) {
    const answered = await service.post(service.request(resources, undefined, id));
    stories[id] = answered.card && [answered.card.indicator, ...tests(answered)].join(', ');
  }
  expect(stories).toMatchObject({
    well: 'info',
    borderline: 'info, Order CRP',
    severe: 'critical',
    'si-units': 'info',
    dialysis: 'info',
    'no-covid': undefined,
  });
});
