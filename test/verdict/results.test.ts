// Which results still stand, by the rules in docs/reading-a-chart.md.
import { describe, expect, test } from 'vitest';
import { flagged, interval, LABORATORY, named, VITAL_SIGN } from '../rules/charts.js';
import { read } from '../support/chart.js';
import { dose, instructed, prescription, until } from '../support/medication.js';
import {
  ago,
  clinical,
  coded,
  condition,
  covid,
  DAYS,
  encounter,
  finding,
  observation,
  procedure,
} from '../support/resources.js';
import { judgeWell } from '../support/verdict.js';

type Said = 'low' | 'doubt' | 'warning' | 'critical';
type Case = readonly [what: string, resources: unknown[], expected: Said];

function says(cases: readonly Case[], changes: Parameters<typeof judgeWell>[0] = {}): void {
  test.each(cases)('%s', (_, resources, expected) => {
    const { indicator, tier } = judgeWell({ age: 30, ...changes }, ...resources);
    const quietly = tier === 'low' ? 'low' : 'doubt';
    expect(indicator === 'info' ? quietly : indicator).toBe(expected);
  });
}

const count = (code: string) => (value: number, hoursAgo: number) => observation(code, value, '10*9/L', hoursAgo);
const [neutrophils, whiteCells, platelets] = [count('751-8'), count('6690-2'), count('777-3')];
const local = (name: string, value: number, hoursAgo: number, fields: object) =>
  observation('0', value, 'mmol/L', hoursAgo, { ...LABORATORY, ...named(`urn:local|${name}`, name), ...fields });
const inWords = (name: string, valueString: string, hoursAgo: number, fields: object) =>
  finding('0', hoursAgo, { ...LABORATORY, ...named(`urn:local|${name}`, name), valueString, ...fields });

describe('a result from before the diagnosis', () => {
  const haemoglobin = (value: number, days: number) => observation('718-7', value, 'g/L', days * DAYS);
  const stay = [encounter('IMP', 20 * DAYS), prescription('paracetamol', 19 * DAYS)];

  says([
    ['stands from the week before', [haemoglobin(62, 7)], 'doubt'],
    ['does not from before that', [haemoglobin(62, 8)], 'low'],
    ['stands from any time in this stay', [...stay, haemoglobin(62, 19)], 'doubt'],
    ['does not from before the stay', [...stay, haemoglobin(62, 22)], 'low'],
    ['does not once it is repeated', [...stay, haemoglobin(62, 19), haemoglobin(125, 15)], 'low'],
    ['stands under a local code too', [...stay, local('Magnesium', 0.2, 19 * DAYS, flagged('LL'))], 'doubt'],
  ]);

  test('is named', () => {
    expect(judgeWell({ platelets: null }, ...stay, platelets(22, 4 * DAYS)).summary).toContain('platelets 22');
  });
});

describe('a fever', () => {
  says(
    [
      ['with neutropenia four days before the diagnosis', [neutrophils(0.2, 4 * DAYS)], 'critical'],
      ['with neutropenia that has recovered', [neutrophils(0.2, 6 * DAYS), neutrophils(3, 4 * DAYS)], 'low'],
      ['with white cells of 0.5 and no differential', [whiteCells(0.5, 2)], 'critical'],
      ['with white cells of 0.9', [whiteCells(0.9, 2)], 'doubt'],
      ['with white cells that have recovered', [whiteCells(0.3, 40), whiteCells(5, 2)], 'low'],
      ['with white cells that fell after a normal differential', [neutrophils(3, 30), whiteCells(0.4, 2)], 'critical'],
      ['with white cells that say less than the differential', [neutrophils(0.2, 9), whiteCells(1.2, 2)], 'critical'],
      // The neutrophils are no longer bounded, but the white count itself has not been repeated.
      ['with a normal differential since', [whiteCells(0.4, 4 * DAYS), neutrophils(3, 2)], 'doubt'],
    ],
    { temperature: 38.4, neutrophils: null },
  );

  test('gives the white count as a bound, and a normal one as nothing', () => {
    const { summary } = judgeWell({ temperature: 38.4, neutrophils: null }, whiteCells(0.3, 2));
    expect(summary).toMatch(/neutrophils (?:≤|<=) ?0\.3/);
    expect(read('neutrophils', whiteCells(6, 2))).toBeUndefined();
  });
});

describe('a critical number', () => {
  const range = interval(3.5, 5.3, 'mmol/L');
  const high = local('K', 7.1, 30, { ...range, ...flagged('HH') });
  says([
    ['outlasts a haemolysed sample', [high, inWords('K', 'Haemolysed', 2, range)], 'warning'],
    ['outlasts one that is flagged', [high, inWords('K', 'Haemolysed', 2, flagged('A'))], 'warning'],
    ['ends with a normal number', [high, local('K', 4.4, 2, range)], 'low'],
  ]);
});

describe('a positive culture', () => {
  const culture = (words: string, hoursAgo: number, fields: object) => inWords('Culture', words, hoursAgo, fields);
  const grown = culture('Escherichia coli', 40, flagged('AA'));
  says([
    ['outlasts another set of that day', [grown, culture('No growth', 30, flagged('N'))], 'warning'],
    ['outlasts one whose words begin with a number', [grown, culture('2 sets are clear', 30, flagged('N'))], 'warning'],
    ['outlasts a pending one', [grown, culture('Pending', 2, { referenceRange: [{ text: 'No growth' }] })], 'warning'],
    ['outlasts a preliminary one', [grown, culture('No growth', 2, { status: 'preliminary' })], 'warning'],
    ['ends with a final negative of a later day', [grown, culture('No growth', 2, {})], 'low'],
    ['ends when it is corrected', [grown, culture('Mislabelled', 40, { status: 'corrected', ...flagged('N') })], 'low'],
  ]);
});

describe('a test under a local code, just outside its interval', () => {
  says([
    ['is a doubt if we have a limit for it', [local('Haemoglobin', 82, 2, interval(115, 165, 'mmol/L'))], 'doubt'],
    ['is none if we have not', [local('Transferrin', 82, 2, interval(115, 165, 'mmol/L'))], 'low'],
    ['is none once it is inside', [local('Haemoglobin', 115, 2, interval(115, 165, 'mmol/L'))], 'low'],
  ]);
});

describe('a local flag', () => {
  const magnesium = (code: string, fields: object = {}) =>
    local('Magnesium', 0.9, 2, { interpretation: [coded(`urn:flags|${code}`)], ...fields });
  says([
    ['"CRIT" is critical', [magnesium('CRIT')], 'warning'],
    ['that is unknown is a doubt', [magnesium('X7')], 'doubt'],
    ['yields to the interval', [magnesium('X7', interval(0.7, 1.1, 'mmol/L'))], 'low'],
    ['"WNL" is normal', [magnesium('WNL')], 'low'],
  ]);
});

describe('a test that is filed among the vital signs', () => {
  const low = local('Glucose', 1.9, 30, { ...VITAL_SIGN, ...flagged('LL') });
  says([
    ['warns when it is marked critical', [low], 'warning'],
    ['does not once it is repeated', [low, local('Glucose', 6, 29, VITAL_SIGN)], 'low'],
  ]);
});

const rulesOf = (changes: Parameters<typeof judgeWell>[0], ...resources: unknown[]) =>
  judgeWell(changes, ...resources).assessment.findings.results.map(({ rule }) => rule);

test('the results that are ordinary in COVID-19 are no doubt', () => {
  const ordinary = [
    observation('48065-7', 1500, 'ng/mL', 0.5),
    observation('2532-0', 700, 'U/L', 0.5),
    observation('2276-4', 1800, 'ng/mL', 0.5, interval(15, 200, 'ng/mL')),
  ];
  expect(rulesOf({ crp: 150, lymphocytes: 0.4 }, ...ordinary)).toEqual([]);
});

describe('a fall in platelets', () => {
  says(
    [
      [
        'counts from the highest of two weeks',
        [platelets(390, 14 * DAYS), platelets(250, 50), platelets(180, 1)],
        'doubt',
      ],
      ['does not from before that', [platelets(390, 15 * DAYS), platelets(250, 50), platelets(180, 1)], 'low'],
      ['ends with a recovery', [platelets(390, 90), platelets(150, 50), platelets(260, 1)], 'low'],
    ],
    { platelets: null },
  );
});

describe('a drug level', () => {
  const type = coded('http://terminology.hl7.org/CodeSystem/referencerange-meaning|therapeutic');
  const range = (low: number, high: number) => ({ low: { value: low }, high: { value: high }, type });
  const level = (value: number, ...referenceRange: object[]) => local('Level', value, 2, { referenceRange });
  const inr = observation('6301-6', 2.5, '{INR}', 2, {
    referenceRange: [{ low: { value: 0.9 }, high: { value: 1.1 } }, range(2, 3)],
  });
  says([
    ['is a doubt above its therapeutic range', [level(2.1, range(0.8, 2))], 'doubt'],
    ['is none at the top of it', [level(2, range(0.8, 2))], 'low'],
    ['is none below it', [level(0.1, range(0.8, 2))], 'low'],
    ['is none within the higher of two', [level(7, range(0, 2), range(5, 10))], 'low'],
    [
      'is none once it is back inside',
      [local('Level', 6, 30, { referenceRange: [range(0.8, 2)] }), level(1, range(0.8, 2))],
      'low',
    ],
    ['is none a little below a range with no type', [local('Lithium', 0.3, 2, interval(0.4, 1, 'mmol/L'))], 'low'],
    ['excuses no INR, since the patient may not be on warfarin', [inr], 'doubt'],
  ]);
});

describe('a narrow interval', () => {
  const result = (name: string, value: number, low: number, high: number) => [
    local(name, value, 2, interval(low, high, 'mmol/L')),
  ];
  says([
    ['of 8 to 16 is left at over 22', result('AG', 22.1, 8, 16), 'doubt'],
    ['of 8 to 16 is not at 22', result('AG', 22, 8, 16), 'low'],
    ['is any anion gap’s', result('Anion gap', 19, 4, 12), 'doubt'],
    ['is not another test’s of 4 to 12', result('Other', 19, 4, 12), 'low'],
    ['around zero is left at under -5', result('Base excess', -5.1, -2, 2), 'doubt'],
    ['around zero is not at -5', result('Base excess', -5, -2, 2), 'low'],
  ]);
});

describe('a glucose meter', () => {
  const meter = (valueString: string, hoursAgo = 2, fields: object = {}) =>
    finding('41653-7', hoursAgo, { valueString, ...fields });
  says([
    ['warns with "LO"', [meter('LO')], 'warning'],
    ['warns with "Lo" as a coded answer', [finding('41653-7', 2, { valueCodeableConcept: { text: 'Lo' } })], 'warning'],
    ['warns with an undated "LO"', [meter('LO', 2, { effectiveDateTime: undefined })], 'warning'],
    ['does not once it is repeated', [meter('LO'), meter('110 mg/dL', 1)], 'low'],
    ['does not for other words', [meter('Lost')], 'doubt'],
    ['is not what a "low" potassium came from', [finding('2823-3', 0.5, { valueString: 'LO' })], 'doubt'],
  ]);

  test.each([
    ['LO', 2, 'COVID-19, dangerous result: glucose reads LO,'],
    ['HI', 2, 'COVID-19: glucose reads HI,'],
    ['LO', 60, 'Last glucose reads LO, not repeated'],
  ])('is quoted for %s, %i hours ago', (word, hoursAgo, said) => {
    const { summary } = judgeWell({}, meter(word, hoursAgo));
    expect(summary).toContain(said);
    expect(summary).not.toContain('Could not read');
  });
});

describe('a fever with no neutrophil count', () => {
  const chemotherapy = dose('docetaxel', 10 * DAYS);
  const febrile = { temperature: 38.4, neutrophils: null };
  says(
    [
      ['warns on a running order for chemotherapy', [prescription('capecitabine', 90 * DAYS)], 'warning'],
      ['does not after an old one', [prescription('capecitabine', 90 * DAYS, until(60 * DAYS))], 'doubt'],
      ['does not on another immunosuppressant', [prescription('adalimumab', 90 * DAYS)], 'doubt'],
      ['warns after chemotherapy as a Procedure', [procedure('367336001', 10 * DAYS, 10 * DAYS)], 'warning'],
      ['does not after an old Procedure', [procedure('367336001', 60 * DAYS, 60 * DAYS)], 'doubt'],
      ['warns after a visit for chemotherapy', [condition('Z51.11', 10 * DAYS)], 'warning'],
      ['does not after an old visit', [condition('Z51.11', 60 * DAYS)], 'doubt'],
      ['warns with coded neutropenia', [condition('D70.9', 2)], 'warning'],
      ['does not once that is resolved', [condition('D70.9', 90 * DAYS, clinical('resolved'))], 'low'],
      ['warns though that visit is marked resolved', [condition('Z51.11', 10 * DAYS, clinical('resolved'))], 'warning'],
      ['does not after one old dose', [prescription('paclitaxel', 90 * DAYS, instructed('IV once'))], 'doubt'],
      ['ends with a count of 1', [chemotherapy, neutrophils(1, 0.5)], 'doubt'],
      ['outlasts a count of 0.9', [chemotherapy, neutrophils(0.9, 0.5)], 'warning'],
      ['becomes critical with a count of 0.5', [chemotherapy, neutrophils(0.5, 0.5)], 'critical'],
      ['outlasts a white count that is only a bound', [chemotherapy, whiteCells(0.9, 0.5)], 'warning'],
      ['outlasts a clotted sample', [chemotherapy, finding('751-8', 0.5, { valueString: 'Clotted' })], 'warning'],
    ],
    febrile,
  );

  test('asks for a review, and says why', () => {
    expect(judgeWell(febrile, chemotherapy)).toMatchObject({
      reasons: ['possible-neutropenia'],
      action: 'urgent-review',
      summary: expect.stringContaining('fever 38.4 °C (possible neutropenic sepsis)') as string,
    });
  });

  test('warns for two days if the temperature is not taken again, and is then only named', () => {
    const after = (hours: number) =>
      judgeWell(
        { ...febrile, temperature: null },
        covid(4 * DAYS),
        chemotherapy,
        observation('8310-5', 38.4, 'Cel', hours),
      );
    expect([after(48).indicator, after(49).indicator]).toEqual(['warning', 'info']);
    expect(after(49).summary).toContain('possible neutropenic sepsis');
  });
});

describe('severe kidney disease', () => {
  const urea = (value: number, hoursAgo: number) => observation('22664-7', value, 'mmol/L', hoursAgo);
  const stage5 = condition('N18.5', 900 * DAYS);

  test.each<[string, unknown[], string[]]>([
    ['excuses a urea that is usual', [urea(28, 40 * DAYS), urea(34, 1)], []],
    ['not one that has risen by a quarter', [urea(28, 40 * DAYS), urea(35, 1)], ['unusual-kidney-result']],
    ['not one with nothing to compare', [urea(28, 1)], ['unusual-kidney-result']],
    ['not by a value of over a year ago', [urea(28, 400 * DAYS), urea(28, 1)], ['unusual-kidney-result']],
    ['needs no excuse for a urea of 20', [urea(20, 1)], []],
    ['excuses any on dialysis', [condition('Z99.2', 900 * DAYS), urea(48, 1)], []],
  ])('%s', (_, resources, rules) => {
    expect(rulesOf({ bun: null }, stage5, ...resources)).toEqual(rules);
  });
});

describe('a result that COVID-19 does not explain', () => {
  const ferritin = (value: number) => observation('2276-4', value, 'ng/mL', 2, interval(30, 400, 'ng/mL'));
  const haematocrit = (value: number) => observation('4544-3', value, '%', 2, { ...LABORATORY, ...interval(36, 46) });

  // 25 widths above 400 is 9,650, and three quarters of a width under 36 is 28.5.
  says([
    ['is not a ferritin of 9,600', [ferritin(9600)], 'low'],
    ['is one of 9,700', [ferritin(9700)], 'doubt'],
    ['is not a haematocrit of 29', [haematocrit(29)], 'low'],
    ['is one of 28', [haematocrit(28)], 'doubt'],
  ]);
});

describe('a blood culture with no flag', () => {
  says([
    ['is a doubt if it names an organism', [inWords('Blood culture', 'Staphylococcus aureus', 2, {})], 'doubt'],
    ['is none with no growth', [inWords('Blood culture', 'No growth at 48 hours', 2, {})], 'low'],
    ['is none while it is pending', [inWords('Blood culture', 'Pending', 2, {})], 'low'],
  ]);
});

test('a fever and a fast pulse after a delivery are in the summary, though NEWS2 is not', () => {
  const { summary } = judgeWell({ age: 30, temperature: 39, pulse: 110 }, condition('Z37.0', 5 * DAYS));
  expect(summary).toMatch(/pulse 110.*39 °C/);
  expect(summary).not.toContain('NEWS2');
});

describe('a culture that is marked critical', () => {
  const culture = (takenAgo: number, issuedAgo: number, status = 'final') =>
    inWords('Blood culture', 'Staphylococcus aureus', takenAgo, { ...flagged('AA'), issued: ago(issuedAgo), status });

  says([
    ['warns when it is reported, days after its sample', [culture(56, 1)], 'warning'],
    ['is only named 48 hours after that', [culture(104, 49)], 'doubt'],
    ['is not made new by an amendment', [culture(56, 1, 'amended')], 'doubt'],
  ]);
});

describe('a result with no interval and no flag', () => {
  const bare = (name: string, value: number, unit: string, hoursAgo = 2) =>
    observation('0', value, unit, hoursAgo, { ...LABORATORY, ...named(`urn:local|${name}`, name) });

  describe.each<[what: string, code: string, unit: string, extreme: number, ordinary: number]>([
    ['high calcium', '17861-6', 'mg/dL', 14.2, 10.6],
    ['low calcium', '2000-8', 'mmol/L', 1.5, 2],
    ['ionised calcium', '1994-3', 'mmol/L', 0.7, 1.2],
    ['magnesium', '19123-9', 'mg/dL', 0.6, 2],
    ['magnesium in mEq/L', '2601-3', 'mEq/L', 0.6, 1.8],
    ['phosphate', '14879-1', 'mmol/L', 0.2, 0.8],
    ['bicarbonate', '2028-9', 'mmol/L', 9, 20],
    ['ketones', '6873-4', 'mmol/L', 4.5, 0.4],
    ['bilirubin', '14631-6', 'umol/L', 180, 30],
    ['ammonia', '16362-6', 'umol/L', 210, 40],
    ['lipase', '3040-3', 'U/L', 1900, 70],
    ['creatine kinase', '2157-6', 'U/L', 24_000, 400],
    ['hCG', '21198-7', 'm[IU]/mL', 40_000, 1],
    ['high white count', '6690-2', '10*9/L', 60, 13],
    ['low white count', '6690-2', '10*9/L', 1.8, 3.5],
  ])('%s', (_, code, unit, extreme, ordinary) => {
    says([
      ['is a doubt when extreme', [observation(code, extreme, unit)], 'doubt'],
      ['is none when ordinary', [observation(code, ordinary, unit)], 'low'],
      ['is none once repeated', [observation(code, extreme, unit, 5), observation(code, ordinary, unit, 1)], 'low'],
    ]);
  });

  says([
    ['gives way to its own interval', [observation('3040-3', 280, 'U/L', 2, interval(23, 300, 'U/L'))], 'low'],
    ['is a doubt in a unit that we do not know', [observation('17861-6', 9, 'drams')], 'doubt'],
    ['is known by name under a local code', [bare('Corrected calcium', 3.5, 'mmol/L')], 'doubt'],
    ['is a doubt under the name of a test with limits of ours', [bare('Haemoglobin', 52, 'g/L')], 'doubt'],
    ['is none when that is normal', [bare('Haemoglobin', 135, 'g/L')], 'low'],
    ['is none once that is repeated', [bare('Potassium', 7, 'mmol/L', 5), bare('Potassium', 4, 'mmol/L', 1)], 'low'],
    ['is not taken for a count when it is a percentage', [bare('Neutrophils', 70, '%')], 'low'],
    ['is not taken for blood when it is of urine', [bare('Urine calcium', 6, 'mmol/L')], 'low'],
  ]);
});

describe('a fever with no neutrophil count', () => {
  says(
    [
      ['warns with neutropenia under a bare SNOMED CT code', [condition('165517008', 2)], 'warning'],
      ...['D70.9', 'Z51.11'].map((code): Case => {
        const coding = [...coded(`urn:local|${code}`).coding, ...coded('103081004').coding];
        const entry = condition('0', 2, { code: { coding } });
        return [`warns with ${code} in a local system, known only as immunosuppression`, [entry], 'warning'];
      }),
      ['warns whatever language that is named in', [condition('0', 2, named('D70.9', 'Agranulozytose'))], 'warning'],
      [
        'warns after chemotherapy, whatever language that is named in',
        [condition('0', 10 * DAYS, named('Z51.11', 'Séance de chimiothérapie'))],
        'warning',
      ],
    ],
    { temperature: 38.5, neutrophils: null },
  );
});

describe('a systolic pressure of 170', () => {
  const written = (text: string) => [condition('0', 30 * DAYS, { code: { text } })];
  const tested = (valueString: string) => [finding('2106-3', 60 * DAYS, { ...LABORATORY, valueString })];
  const delivered = (code: string, weeks: number) => [procedure(code, weeks * 7 * DAYS)];
  const PCS = 'http://www.cms.gov/Medicare/Coding/ICD10|10E0XZZ';

  says(
    [
      ['warns after a positive pregnancy test', tested('Positive'), 'warning'],
      ['does not after a negative one', tested('Negative'), 'low'],
      ...['32 weeks pregnant', 'Twin pregnancy, third trimester', '28+3 weeks gestation', 'Pregnant (20 weeks)'].map(
        (text): Case => [`warns with "${text}"`, written(text), 'warning'],
      ),
      ...['Not pregnant', 'Pregnancy test', 'Gestational diabetes', 'Pregnancy 2019', 'Pregnancy, 2 years ago'].map(
        (text): Case => [`does not with "${text}"`, written(text), 'doubt'],
      ),
      ['warns after a delivery in ICD-10-PCS', delivered(PCS, 2), 'warning'],
      ['warns after one in CPT', delivered('http://www.ama-assn.org/go/cpt|59510', 2), 'warning'],
      ['does not after an old one', delivered(PCS, 20), 'low'],
    ],
    { systolic: 170 },
  );
});
