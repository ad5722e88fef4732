// A chart's verdict and card without HTTP, for the many small cases of the rules.
import type { FhirResource } from 'fhir/r4.js';
import { cardOf } from '../../src/cards/card.js';
import type { Site } from '../../src/site/site.js';
import { assess } from '../../src/verdict/assessment.js';
import { expectValidCard } from './cds-hooks-rules.js';
import { chartOf, defaultSite } from './chart.js';
import { answer, type Changes, coded, condition, DAYS, encounter, NOW, observation, wellChart } from './resources.js';

export function judge(
  resources: readonly unknown[],
  serviceId = 'covid-19-prognosis',
  site: Site = defaultSite,
  now = NOW,
) {
  const assessment = assess(chartOf(resources, now, site), site.services.get(serviceId) ?? site.main);
  const { card, snapshot } = cardOf(assessment, { patientId: 'p1', now });
  expectValidCard(JSON.parse(JSON.stringify(card)) as typeof card);
  const { verdict } = assessment;
  const suggested = card.suggestions?.map(({ label }) => label) ?? [];
  return {
    ...verdict,
    tier: verdict.outlook.tier,
    summary: card.summary,
    detail: card.detail,
    suggested,
    card,
    snapshot,
    assessment,
  };
}

/** The well woman of 45, with these changes and whatever else is on her chart. */
export const judgeWell = (changes: Changes = {}, ...more: readonly unknown[]) =>
  judge([...wellChart(changes), ...more]);

export const EMERGENCY = encounter('EMER', 5);
export const CLINIC = encounter('AMB', 3);
export const ICU = encounter('IMP', 5, undefined, { type: [coded('305351004')] });
export const HOME_OXYGEN = condition('Z99.81', 900 * DAYS);
export const TRANSPLANT = condition('Z94.0', 900 * DAYS);

export const device = (code: string, hoursAgo = 1): FhirResource => answer('107117-4', code, hoursAgo);
export const lactate = (value: number, hoursAgo = 1): FhirResource => observation('2524-7', value, 'mmol/L', hoursAgo);
export const flow = (litres: number, hoursAgo = 1): FhirResource => observation('3151-8', litres, 'L/min', hoursAgo);
export const fio2 = (percent: number, hoursAgo = 1): FhirResource => observation('3150-0', percent, '%', hoursAgo);
export const spo2 = (percent: number, hoursAgo = 1, fields?: object): FhirResource =>
  observation('59408-5', percent, '%', hoursAgo, fields);

/** One round of observations, as in `wellChart`, at another time. */
export function round(hoursAgo: number, changes: Changes = {}): FhirResource[] {
  const vitalSigns = ['59408-5', '9279-1', '8480-6', '8867-4', '8310-5', '3151-8', '9269-2'];
  return wellChart(changes).flatMap((resource) =>
    resource.resourceType === 'Observation' && vitalSigns.includes(resource.code.coding?.[0]?.code ?? '')
      ? { ...resource, effectiveDateTime: new Date(NOW - hoursAgo * 3_600_000).toISOString() }
      : [],
  );
}

/** Leaves out every vital sign of `wellChart`, for a chart whose rounds are all given. */
export const NO_VITALS: Changes = {
  spo2: null,
  rate: null,
  systolic: null,
  pulse: null,
  temperature: null,
  flow: null,
  gcs: null,
};
