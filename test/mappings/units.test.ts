import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import { isMeasureConcept, type MeasureConcept } from '../../src/chart/concepts.js';
import { isOtherTest, type OtherTestId } from '../../src/chart/inputs/laboratory-tests.js';
import { convert, Units } from '../../src/chart/units.js';
import { unitTables } from './tables.js';

interface Ucum {
  convertUnitTo(from: string, value: number, to: string, options: object): { toVal: number | null };
}
const { UcumLhcUtils } = createRequire(import.meta.url)('@lhncbc/ucum-lhc') as {
  UcumLhcUtils: { getInstance(): Ucum };
};

const units = new Units({ unitTables, site: [] });
type Test = MeasureConcept | OtherTestId;
const isTest = (name: string): name is Test => isMeasureConcept(name) || isOtherTest(name);
const inOwnUnit = (concept: Test, value: number, spelling: string): number | undefined => {
  const unit = units.find(concept, spelling);
  return unit && convert(value, unit);
};

/** In g/mol. Urea nitrogen is the two nitrogen atoms of a molecule of urea, haemoglobin is its monomer, and phosphate is weighed as phosphorus. */
const MOLAR_MASS: Partial<Record<Test, number>> = {
  urea: 60.06,
  'urea-nitrogen': 28.014,
  creatinine: 113.12,
  lactate: 90.08,
  glucose: 180.16,
  haemoglobin: 16_114,
  calcium: 40.078,
  'ionised-calcium': 40.078,
  magnesium: 24.305,
  phosphate: 30.974,
  ketones: 104.1,
  bilirubin: 584.66,
  ammonia: 17.031,
};

const entries = unitTables.flatMap((table) =>
  table.quantities.filter(isTest).flatMap((concept) => {
    const own = Object.entries(table.units).find(([, { times, per }]) => !times && !per)?.[0] ?? '';
    return Object.entries(table.units).map(([ucum, { spellings }]) => ({ concept, own, ucum, spellings }));
  }),
);

describe.each(entries)('$concept in $ucum', ({ concept, own, ucum, spellings }) => {
  it('shares no spelling with another unit', () => {
    expect([ucum, ...spellings].filter((spelling) => units.find(concept, spelling)?.ucum !== ucum)).toEqual([]);
  });

  it('converts as the UCUM library does', () => {
    const options = { molecularWeight: MOLAR_MASS[concept], charge: ucum === 'meq/L' ? 2 : undefined };
    for (const value of [7, 98]) {
      // The library will not convert an international unit, even to itself.
      const { toVal } =
        ucum === '[IU]/L' ? { toVal: value } : UcumLhcUtils.getInstance().convertUnitTo(ucum, value, own, options);
      // Published factors have four significant figures.
      expect(Number(inOwnUnit(concept, value, ucum)) / Number(toVal)).toBeCloseTo(1, 3);
    }
  });
});

describe('a spelling', () => {
  it.each<[MeasureConcept, number, string, number]>([
    ['temperature', 98.6, '°F', 37],
    ['pulse', 80, 'BEATS PER MINUTE', 80],
    ['respiratory-rate', 18, '{Breaths}/min', 18],
    ['pao2', 10, 'kPa', 75.006],
    ['gcs', 15, '{score}', 15],
    ['crp', 5, 'mg%', 50],
    ['urea', 60.06, 'mg/dl', 10],
    ['urea-nitrogen', 28.014, 'mg/dl', 10],
    ['creatinine', 88.42, 'µmol/l', 1],
    ['creatinine', 176.84, 'мкмоль/л', 2],
    ['d-dimer', 0.5, 'µg FEU/mL', 500],
    ['d-dimer', 250, 'ug/L{DDU}', 250],
    ['ldh', 4, 'µkat/l', 240],
    ['sodium', 135, 'mEq/L', 135],
    ['potassium', 4.2, 'mEq/L', 4.2],
    ['lactate', 4, 'mEq/L', 4],
    ['lactate', 36.032, 'mg/dl', 4],
    ['haemoglobin', 130, 'g/l', 13],
    ['lymphocytes', 1.2, 'G/L', 1.2],
    ['lymphocytes', 1200, 'cells/cumm', 1.2],
    ['leukocytes', 65, '×10²/μL', 6.5],
    ['platelets', 25, '万/μL', 250],
    ['platelets', 2.5, 'lakhs/cumm', 250],
    ['platelets', 250, 'x10E3/uL', 250],
  ])('reads %s %d %s as %d', (concept, value, spelling, expected) => {
    expect(inOwnUnit(concept, value, spelling)).toBeCloseTo(expected, 9);
  });

  it.each<[MeasureConcept, string]>([
    ['leukocytes', '/mL'],
    ['leukocytes', 'mg/dL'],
    ['lymphocytes', '%'],
    ['lymphocytes', '/L'],
    ['platelets', 'mil/mm3'],
    ['crp', 'nmol/L'],
    ['crp', ''],
    ['d-dimer', 'FEU'],
    ['temperature', 'degrees'],
    ['oxygen-flow', '%'],
  ])('of %s is refused when it is "%s"', (concept, spelling) => {
    expect(units.find(concept, spelling)).toBeUndefined();
  });
});
