// The launch's patient, read with the hook's own queries and rules.
import { DAY } from '../common/calendar.js';
import type { Chart, Gap } from '../chart/chart.js';
import { fieldsOf, type Json } from '../common/json.js';
import { type ChartResult, readChart } from '../chart/read-chart.js';
import { gatherChart } from '../fhir/gather.js';
import type { Query } from '../fhir/queries.js';
import type { Site } from '../site/site.js';
import { type Course, courseOf } from './course.js';
import { Problem, REOPEN } from './problem.js';
import { getJson, SessionExpired } from './smart/fhir-requests.js';
import type { Session } from './smart/launch.js';
import { granted, namesResources, type Need } from './smart/scopes.js';

export interface Context {
  readonly session: Session;
  readonly site: Site;
  readonly clock: () => number;
}

export interface PatientRecord {
  /** Undefined when it could not be read. */
  readonly patient: Json | undefined;
  readonly at: number;
  readonly outcome: ChartResult;
  /** The resource types that the EHR did not grant in full. */
  readonly refused: readonly string[];
  /** Reads back to the start of the illness, which takes longer and so comes after the first result. */
  readonly readCourse: (diagnosed: number) => Promise<Course>;
}

const needOf = ({ source: { resourceType: type } }: Query): Need => ({ type, action: type === 'Patient' ? 'r' : 's' });

export const needsOf = (site: Site): Need[] => site.main.queries.map(needOf);

/** A server may answer a search beyond its grant with an empty 200, which must not pass for "none recorded". */
function beyondGrant(queries: readonly Query[], { scope }: Session): Query[] {
  return namesResources(scope) ? queries.filter((query) => granted(scope, needOf(query)) !== 'all') : [];
}

export async function readRecord({ session, site, clock }: Context): Promise<PatientRecord> {
  const { fhirServer: base, patientId, encounterId } = session;
  const { queries } = site.main;
  const at = clock();
  const refused = beyondGrant(queries, session);

  const replies = new Map<string, Promise<unknown>>();
  const get = (url: string): Promise<unknown> => {
    const reply = replies.get(url) ?? getJson(session, url);
    replies.set(url, reply);
    return reply;
  };
  async function gather(since?: number): Promise<Chart> {
    const chart = await gatherChart(
      { patientId, encounterId, queries, clock: at, server: { base, get }, since },
      site.rules,
    );
    if (chart.wrongPatient) throw new Problem('The EHR sent another patient’s details', `Nothing is shown. ${REOPEN}`);
    const unseen = refused
      .filter(({ key }) => !chart.gaps.some((gap) => gap.key === key))
      .map(({ key, source, topics }): Gap => ({ key, label: source.label, reason: 'cut-short', topics }));
    return { ...chart, gaps: [...chart.gaps, ...unseen] };
  }

  const chart = await gather();
  // Some servers answer 401 for a missing scope too, so only a refused Patient means that the token is dead.
  const patient = await get(`${base}/Patient/${encodeURIComponent(patientId)}`).catch((error: unknown) => {
    if (error instanceof SessionExpired) throw error;
  });
  return {
    patient: fieldsOf(patient).resourceType === 'Patient' ? fieldsOf(patient) : undefined,
    at,
    outcome: readChart(chart, at, site.rules),
    refused: [...new Set(refused.map(({ source }) => source.resourceType))],
    readCourse: async (diagnosed) => courseOf(await gather(diagnosed - DAY), { start: diagnosed - DAY, end: at }, site),
  };
}
