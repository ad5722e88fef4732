import { describe, expect, test } from 'vitest';
import { chartOf, outcomeOf, valueOf } from '../support/chart.js';
import {
  ago,
  answer,
  clinical,
  condition,
  covid,
  DAYS,
  encounter,
  finding,
  NOW,
  observation,
  patient,
  procedure,
  verification,
} from '../support/resources.js';

const isEligible = (...resources: unknown[]): boolean => outcomeOf([patient(), ...resources]).status === 'eligible';
const pcr = (hoursAgo: number, result = '260373001') => answer('94500-6', result, hoursAgo);
const resolved = (onset: number, abated: number) =>
  covid(onset, { ...clinical('resolved'), abatementDateTime: ago(abated) });
const inEncounter = (hoursAgo: number, endedAgo?: number) => [
  encounter('IMP', hoursAgo, endedAgo, { id: 'e1' }),
  condition('U07.1', undefined, { encounter: { reference: 'Encounter/e1' } }),
];

describe('who gets a card', () => {
  test.each([
    ['an active Condition', [covid()]],
    ['one of 28 days', [covid(28 * DAYS)]],
    ['one with no status', [covid(6, { clinicalStatus: undefined })]],
    ['one dated by its record', [condition('U07.1', undefined, { recordedDate: ago(30) })]],
    ['one dated by its Encounter', inEncounter(30)],
    ['ICD-10 without its dot, under an OID', [condition('urn:oid:2.16.840.1.113883.6.90|U071', 6)]],
    ['SNOMED CT beside a generic coronavirus code', [condition(['B34.2', '840539006'], 6)]],
    ['a positive RNA test', [pcr(6)]],
    ['a positive antigen test', [answer('94558-4', 'LA6576-8')]],
    ['a result in words', [finding('94500-6', 6, { valueString: ' Detected ' })]],
    ['a positive test and a later negative one', [pcr(48), pcr(6, '260415000')]],
    ['a new positive test after an earlier illness', [resolved(400 * DAYS, 380 * DAYS), pcr(6)]],
    ['a new positive test beside an old entry with no end date', [covid(400 * DAYS, clinical('resolved')), pcr(6)]],
  ])('%s', (_name, resources) => expect(isEligible(...resources)).toBe(true));

  test.each([
    ['nothing', []],
    ['an entry just over 28 days old', [covid(28 * DAYS + 1)]],
    ['an old onset recorded today', [covid(900 * DAYS, { recordedDate: ago(1) })]],
    ['an onset given as this year', [covid(0, { onsetDateTime: '2024' })]],
    ['an undated entry', [condition('U07.1')]],
    ['an entry from an old Encounter', inEncounter(90 * DAYS, 80 * DAYS)],
    ['an onset tomorrow', [covid(-24)]],
    ['a resolved illness', [resolved(240, 24)]],
    ['a provisional diagnosis', [covid(6, verification('provisional'))]],
    ['suspected COVID-19', [condition('840544004', 6)]],
    ['past COVID-19 coded beside the disease', [condition(['840539006', 'Z86.16'], 6)]],
    ['post-COVID', [condition('U09.9', 6)]],
    ['vaping', [condition('U07.0', 6)]],
    ['the right code in the wrong system', [condition('http://example.org|840539006', 6)]],
    ['display text alone', [condition('0', 6, { code: { text: 'COVID-19' } })]],
    ['an unknown modifier', [covid(6, { modifierExtension: [{ url: 'http://example.org/uncertain' }] })]],
    ['antibodies', [answer('94563-4', '260373001')]],
    ['a negative test', [pcr(6, '260415000')]],
    ['NOT DETECTED in words', [finding('94500-6', 6, { valueString: 'NOT DETECTED' })]],
    ['a withdrawn test', [answer('94500-6', '260373001', 6, { status: 'entered-in-error' })]],
    ['a test of 29 days', [pcr(29 * DAYS)]],
    ['a test with the illness resolved after it', [pcr(240), resolved(240, 24)]],
    ['another patient’s illness', [covid(6, { subject: { reference: 'Patient/p11' } })]],
  ])('not %s', (_name, resources) => expect(isEligible(...resources)).toBe(false));

  test('only the living, from their eighteenth birthday', () => {
    const reason = (fields: object) => ({ reason: undefined, ...outcomeOf([patient(45, fields), covid()]) }).reason;
    expect([reason({ birthDate: '2006-06-15' }), reason({ birthDate: '2006-06-16' })]).toEqual([undefined, 'under 18']);
    expect([reason({ deceasedBoolean: true }), reason({ deceasedDateTime: ago(1) })]).toEqual(['deceased', 'deceased']);
  });
});

describe('diagnosis and presentation', () => {
  const hoursAgo = (...resources: unknown[]): number[] => {
    const { diagnosis, presentation } = chartOf([patient(), ...resources]);
    return [diagnosis, presentation].map(({ start }) => (NOW - start) / 3_600_000);
  };

  test('the earliest evidence is the diagnosis, and a later current Encounter is the presentation', () => {
    expect(hoursAgo(covid(10), pcr(100))).toEqual([100, 100]);
    expect(hoursAgo(pcr(100), encounter('EMER', 3))).toEqual([100, 3]);
    expect(hoursAgo(pcr(100), encounter('IMP', 200))).toEqual([100, 100]);
    expect(hoursAgo(pcr(100), encounter('EMER', 50, 40))).toEqual([100, 100]);
  });

  test('a ward transfer or a consultation within a stay is no new presentation', () => {
    const stay = encounter('IMP', 90, undefined, { id: 'stay' });
    expect(
      hoursAgo(
        pcr(100),
        stay,
        encounter('AMB', 1),
        encounter('IMP', 2, undefined, { partOf: { reference: 'Encounter/stay' } }),
      ),
    ).toEqual([100, 90]);
  });
});

describe('an earlier clock', () => {
  const tenDaysAgo = NOW - 10 * DAYS * 3_600_000;
  const record = [
    patient(0, { birthDate: '1954-06-10', deceasedDateTime: ago(24) }),
    resolved(11 * DAYS, 2 * DAYS),
    observation('59408-5', 96, '%', 10 * DAYS + 1),
    observation('59408-5', 80, '%', 10 * DAYS - 1),
    condition('I50.9', undefined, { recordedDate: ago(3 * DAYS) }),
    procedure('57485005', 10 * DAYS + 30, 5 * DAYS),
  ];

  test('judges death, resolution and age at that time, and ignores what came after', () => {
    const chart = chartOf(record, { asOf: tenDaysAgo });
    expect((['age', 'spo2', 'cardiovascular-disease', 'on-oxygen'] as const).map((id) => valueOf(id, chart))).toEqual([
      69, 96, 0, 1,
    ]);
  });
});

describe('at presentation', () => {
  const start = 900 * DAYS;
  const atPresentation = (...resources: unknown[]) =>
    chartOf(
      [patient(45, { deceasedDateTime: ago(start - 200) }), resolved(start, start - 200), ...resources],
      'presentation',
    );

  test('takes the first value from 24 hours before to 24 hours after, or 48 for the laboratory', () => {
    const rates = [25, 23, -1].map((hours, i) => observation('9279-1', 20 + i, '/min', start + hours));
    expect(valueOf('respiratory-rate', atPresentation(...rates))).toBe(21);
    const late = (code: string, unit: string) =>
      [25, 49].map((hours) => observation(code, hours + 50, unit, start - hours));
    expect(valueOf('pulse', atPresentation(...late('8867-4', '/min')))).toBeUndefined();
    expect(valueOf('crp', atPresentation(...late('1988-5', 'mg/L')))).toBe(75);
    expect(valueOf('crp', atPresentation(...late('1988-5', 'mg/L').slice(1)))).toBeUndefined();
  });

  test('the outcome cannot leak in', () => {
    const later = [
      procedure('1258985005', start - 25, start - 100),
      condition('76571007', start - 30),
      observation('2160-0', 6, 'mg/dL', start - 90),
    ];
    const chart = atPresentation(...later);
    expect(
      (['ventilation', 'septic-shock', 'severe-kidney-disease', 'on-oxygen'] as const).map((id) => valueOf(id, chart)),
    ).toEqual([0, 0, 0, undefined]);
  });

  test('finds the first episode, and the age then', () => {
    expect(valueOf('age', atPresentation(covid(6)))).toBe(42);
  });

  test('an admission days after a test is the presentation, unless the patient was examined at the time', () => {
    const admitted = [encounter('IMP', start - 96, start - 190), observation('59408-5', 88, '%', start - 97)];
    expect(valueOf('spo2', atPresentation(...admitted))).toBe(88);
    expect(valueOf('spo2', atPresentation(...admitted, observation('59408-5', 97, '%', start)))).toBe(97);
  });
});
