// Seeded, synthetic cohorts of any size. Nearly every resource bears on a score, which is the hardest case for memory.
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seeded } from '../src/common/random.js';

const HOUR = 3_600_000;
const FIRST_DAY = Date.UTC(2020, 2, 1);
const LOINC = 'http://loinc.org';
const SNOMED = 'http://snomed.info/sct';
const TERMINOLOGY = 'http://terminology.hl7.org/CodeSystem';

type Test = readonly [header: string, code: string, name: string, unit: string, well: number, ill: number];

const VITALS: readonly Test[] = [
  ['spo2', '59408-5', 'Oxygen saturation in Arterial blood by Pulse oximetry', '%', 99, 82],
  ['respiratory-rate', '9279-1', 'Respiratory rate', '/min', 12, 32],
  ['systolic', '8480-6', 'Systolic blood pressure', 'mm[Hg]', 160, 92],
  ['pulse', '8867-4', 'Heart rate', '/min', 58, 135],
  ['temperature', '8310-5', 'Body temperature', 'Cel', 36.1, 40],
];
const LABORATORY: readonly Test[] = [
  ['crp', '1988-5', 'C reactive protein [Mass/volume] in Serum or Plasma', 'mg/L', 3, 350],
  ['urea-nitrogen', '3094-0', 'Urea nitrogen [Mass/volume] in Serum or Plasma', 'mg/dL', 7, 70],
  ['creatinine', '2160-0', 'Creatinine [Mass/volume] in Serum or Plasma', 'mg/dL', 0.5, 3.4],
  ['sodium', '2951-2', 'Sodium [Moles/volume] in Serum or Plasma', 'mmol/L', 145, 128],
  ['d-dimer-feu', '48065-7', 'Fibrin D-dimer FEU [Mass/volume] in Platelet poor plasma', 'ng/mL', 200, 9000],
  ['ast', '1920-8', 'Aspartate aminotransferase [Enzymatic activity/volume] in Serum or Plasma', 'U/L', 15, 160],
  ['ldh', '2532-0', 'Lactate dehydrogenase [Enzymatic activity/volume] in Serum or Plasma', 'U/L', 130, 900],
  ['lymphocytes', '731-0', 'Lymphocytes [#/volume] in Blood by Automated count', '10*3/uL', 2.8, 0.3],
  ['neutrophils', '751-8', 'Neutrophils [#/volume] in Blood by Automated count', '10*3/uL', 2, 14],
  ['platelets', '777-3', 'Platelets [#/volume] in Blood by Automated count', '10*3/uL', 380, 100],
];
const TESTS = [...VITALS, ...LABORATORY];
const HISTORY = [
  ['44054006', 'Diabetes mellitus type 2'],
  ['49436004', 'Atrial fibrillation'],
  ['38341003', 'Hypertensive disorder'],
] as const;

/** Somewhere between the well and the ill value, nearer the ill one for a sicker patient. */
function valueOf([, , , , well, ill]: Test, severity: number, random: () => number): number {
  return Number((well * (ill / well) ** (0.45 * severity + 0.55 * random())).toPrecision(3));
}

const dies = (severity: number, random: () => number): boolean => random() < 0.7 * severity ** 2;
const ageOf = (severity: number, random: () => number): number => Math.floor(20 + 35 * severity + 40 * random());

class LineFile {
  private readonly descriptor: number;
  private text = '';

  constructor(path: string) {
    this.descriptor = openSync(path, 'w');
  }

  add(line: string): void {
    this.text += `${line}\n`;
    if (this.text.length > 1 << 20) this.flush();
  }

  [Symbol.dispose](): void {
    this.flush();
    closeSync(this.descriptor);
  }

  private flush(): void {
    writeFileSync(this.descriptor, this.text);
    this.text = '';
  }
}

/** One row a patient with a `died` column; about one laboratory value in six is missing. */
export function writeCsv(path: string, patients: number, seed = 1): void {
  const random = seeded(seed);
  const answer = (chance: number): string => (random() < chance ? 'yes' : 'no');
  using file = new LineFile(path);
  const headers = TESTS.map(([header, , , unit]) => `${header} [${unit}]`);
  file.add(
    ['id', 'age', 'sex', 'on-oxygen', 'dyspnoea', 'confusion', 'cardiovascular-disease', ...headers, 'died'].join(),
  );
  for (let number = 0; number < patients; number++) {
    const severity = random();
    const person = [`synthetic-${number}`, ageOf(severity, random), random() < 0.5 ? 'female' : 'male'];
    const answers = [severity / 2, severity, severity / 8, 0.2].map(answer);
    const values = TESTS.map((test) =>
      LABORATORY.includes(test) && random() < 0.17 ? '' : valueOf(test, severity, random),
    );
    file.add([...person, ...answers, ...values, Number(dies(severity, random))].join());
  }
}

const coded = (system: string, code: string, display?: string) => ({
  coding: [{ system, code, display }],
  text: display,
});
const iso = (time: number): string => `${new Date(time).toISOString().slice(0, 19)}+00:00`;

/** The rounds of tests that bring a patient to about so many resources, when one laboratory test in five is left out. */
const ROUNDS = { 15: [TESTS.slice(0, -2)], 50: [TESTS, VITALS, VITALS, VITALS, TESTS, VITALS] };
export type RecordSize = keyof typeof ROUNDS;

/** Six rounds of tests a patient, under a header. They come round by round, so that no patient's lie together. */
export function longRows(patients: number, isNarrow: boolean, seed = 1): (string | number)[][] {
  const random = seeded(seed);
  const severities = Array.from({ length: patients }, random);
  const headers = isNarrow ? ['test', 'value', 'unit'] : TESTS.map(([header, , , unit]) => `${header} [${unit}]`);
  const rows = ROUNDS[50].flatMap((tests, round) =>
    severities.flatMap((severity, number) => {
      const time = iso(FIRST_DAY + (number / 10 + 8 * round) * HOUR);
      const start = [`synthetic-${number}`, time, 30 + Math.round(60 * severity), Number(severity > 0.8)];
      const value = (test: Test): number | string => (tests.includes(test) ? valueOf(test, severity, random) : '');
      return isNarrow
        ? tests.map((test) => [...start, test[0], value(test), test[3]])
        : [[...start, ...TESTS.map(value)]];
    }),
  );
  return [['id', 'time', 'age', 'died', ...headers], ...rows];
}

/** A Bulk Data export. Observations come in rounds, so that no patient's lie together. */
export function writeNdjson(folder: string, patients: number, size: RecordSize = 50, seed = 1): void {
  const random = seeded(seed);
  const hex = (): string =>
    Math.floor(2 ** 32 * (1 + random()))
      .toString(16)
      .slice(1);
  const newId = (): string => `${hex()}-${hex()}-${hex()}-${hex()}`;
  const people = Array.from({ length: patients }, () => ({
    id: newId(),
    stay: newId(),
    severity: random(),
    admitted: FIRST_DAY + Math.floor(random() * 700 * 24 * HOUR),
  }));
  type Person = (typeof people)[number];
  const about = ({ id, stay }: Person) => ({
    subject: { reference: `Patient/${id}` },
    encounter: { reference: `Encounter/${stay}` },
  });

  mkdirSync(folder, { recursive: true });
  function write(resourceType: string, part: number, fields: (person: Person) => object[]): void {
    using file = new LineFile(join(folder, `${resourceType}.${part}.ndjson`));
    for (const person of people)
      for (const own of fields(person)) file.add(JSON.stringify({ resourceType, id: newId(), ...own }));
  }

  write('Patient', 0, ({ id, severity, admitted }) => [
    {
      id,
      name: [{ family: 'Synthetic' }],
      gender: random() < 0.5 ? 'female' : 'male',
      birthDate: iso(admitted - ageOf(severity, random) * 365.25 * 24 * HOUR).slice(0, 10),
      deceasedDateTime: dies(severity, random) ? iso(admitted + 200 * HOUR) : undefined,
    },
  ]);
  write('Encounter', 0, (person) => [
    {
      id: person.stay,
      status: 'finished',
      class: { system: `${TERMINOLOGY}/v3-ActCode`, code: 'IMP' },
      subject: about(person).subject,
      period: { start: iso(person.admitted), end: iso(person.admitted + 200 * HOUR) },
    },
  ]);
  write('Condition', 0, (person) =>
    [['840539006', 'COVID-19'] as const, ...HISTORY.filter(() => random() < 0.33)].map(([code, name], index) => ({
      clinicalStatus: coded(`${TERMINOLOGY}/condition-clinical`, 'active'),
      code: coded(SNOMED, code, name),
      ...about(person),
      onsetDateTime: iso(person.admitted - index * 9000 * HOUR),
    })),
  );
  for (const [round, tests] of ROUNDS[size].entries()) {
    for (const [index, test] of tests.entries()) {
      const [, code, name, unit] = test;
      const isVital = VITALS.includes(test);
      write('Observation', 100 * round + index, (person) =>
        !isVital && random() < 0.2
          ? []
          : [
              {
                status: 'final',
                category: [coded(`${TERMINOLOGY}/observation-category`, isVital ? 'vital-signs' : 'laboratory')],
                code: coded(LOINC, code, name),
                ...about(person),
                effectiveDateTime: iso(person.admitted + (8 * round + random()) * HOUR),
                valueQuantity: {
                  value: valueOf(test, person.severity, random),
                  unit,
                  system: 'http://unitsofmeasure.org',
                  code: unit,
                },
              },
            ],
      );
    }
  }
}
