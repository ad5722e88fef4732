// The MIMIC-III demo's serial observations, as the record of a patient with COVID-19 on a ward.
import type { FhirResource } from 'fhir/r4.js';
import { answer, covid, encounter, observation, patient } from '../support/resources.js';
import { type Row, rowsOf } from './admissions.js';

const MEASURED = [
  ['pulse_per_min', '8867-4', '/min'],
  ['respiratory_rate_per_min', '9279-1', '/min'],
  ['spo2_pct', '59408-5', '%'],
  ['temperature_c', '8310-5', 'Cel'],
  ['fio2_pct', '3150-0', '%'],
  ['oxygen_flow_l_min', '3151-8', 'L/min'],
  ['gcs_eye', '9267-6', '{score}'],
  ['gcs_verbal', '9270-0', '{score}'],
  ['gcs_motor', '9268-4', '{score}'],
] as const;

const DEVICES = [
  [/endotracheal/i, '1258985005'],
  [/cannula/i, '336623009'],
  [/rebreather/i, '427591007'],
  [/bipap|cpap/i, '428311008'],
  [/./, '336602003'],
] as const;

function resourcesOf(row: Row): FhirResource[] {
  const hoursAgo = -Number(row.hour);
  const pressure = row.systolic_arterial_mmhg || row.systolic_cuff_mmhg;
  const device = DEVICES.find(([name]) => name.test(row.oxygen_device ?? ''))?.[1];
  return [
    ...MEASURED.flatMap(([column, code, unit]) =>
      row[column] ? observation(code, Number(row[column]), unit, hoursAgo) : [],
    ),
    ...(pressure ? [observation('8480-6', Number(pressure), 'mm[Hg]', hoursAgo)] : []),
    ...(device ? [answer('107117-4', device, hoursAgo)] : []),
  ];
}

export interface Series {
  /** Hour 0 is the tests' NOW. */
  readonly hours: number;
  readonly resources: readonly FhirResource[];
}

/** The first week of each stay. */
export function mimicSeries(): Series[] {
  const stays = new Map<string | undefined, Row[]>();
  for (const row of rowsOf('mimic-iii-demo-vitals.csv')) {
    if (Number(row.hour) <= 7 * 24) stays.set(row.stay, [...(stays.get(row.stay) ?? []), row]);
  }
  return [...stays.values()].map((rows) => ({
    hours: Math.floor(Math.max(...rows.map(({ hour }) => Number(hour)))),
    resources: [patient(65), covid(1), encounter('IMP', 1), ...rows.flatMap(resourcesOf)],
  }));
}
