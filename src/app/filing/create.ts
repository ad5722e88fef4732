// Creating a resource exactly once, over a connection that may lose the request or the reply.
import type { Observation, RiskAssessment } from 'fhir/r4.js';
import { idInReference, sourceOf } from '../../chart/references.js';
import { fieldsOf } from '../../common/json.js';
import { Problem } from '../problem.js';
import { patientUrl, request, throwIfExpired } from '../smart/fhir-requests.js';
import type { Session } from '../smart/launch.js';
import { mayTry } from '../smart/scopes.js';
import { identifierIn, searchChart } from './filed.js';

export type Fileable = Observation | RiskAssessment;

/** The reference is undefined when the EHR did not give one. */
export interface Stored {
  readonly reference: string | undefined;
}

export function keyOf({ identifier = [] }: Fileable): { system: string; value: string } {
  const [{ system = '', value = '' } = {}] = identifier;
  return { system, value };
}

/** US Core servers need not search Observations by identifier, but must by code and date. */
function parametersFor(resource: Fileable): Record<string, string> {
  const { system, value } = keyOf(resource);
  if (resource.resourceType === 'RiskAssessment') return { identifier: `${system}|${value}` };
  const [coding] = resource.code.coding ?? [];
  return {
    code: `${coding?.system ?? ''}|${coding?.code ?? ''}`,
    date: `ge${resource.effectiveDateTime?.slice(0, 16) ?? ''}:00Z`,
  };
}

async function look(session: Session, resource: Fileable): Promise<Stored | 'absent' | 'cannot-tell'> {
  const { resourceType: type } = resource;
  const { system, value } = keyOf(resource);
  if (!mayTry(session.scope, { type, action: 's' })) return 'cannot-tell';
  const found = await searchChart(session, type, parametersFor(resource)).catch(() => undefined);
  const match = found?.matches.find((other) => identifierIn(other, system) === value);
  if (match) return { reference: sourceOf(match, type) };
  return found && !found.hasMore ? 'absent' : 'cannot-tell';
}

/** A server whose CORS rules do not list the header would have the browser refuse the whole request. */
export const allowsConditions = (session: Session): Promise<boolean> =>
  request(session, patientUrl(session), { headers: { 'If-None-Exist': 'identifier=none' } }).then(
    () => true,
    () => false,
  );

/** What the reply proves. A gateway may answer 200 with its sign-in page, and a server 201 with no body. */
async function provenBy(response: Response, { resourceType: type }: Fileable): Promise<Stored | undefined> {
  if (!response.ok || response.headers.get('Content-Type')?.includes('html')) return undefined;
  const body = fieldsOf(await response.json().catch(() => undefined));
  const id = idInReference(response.headers.get('Location') ?? '', type);
  const reference = (body.resourceType === type ? sourceOf(body, type) : undefined) ?? sourceOf({ id }, type);
  return reference !== undefined || response.status === 201 ? { reference } : undefined;
}

const isRefusal = (status: number): boolean => status >= 400 && status < 500 && status !== 408;

/** `name` is what a message calls the resource. */
export async function createOnce(
  session: Session,
  resource: Fileable,
  name: string,
  isConditional: boolean,
): Promise<Stored> {
  const before = await look(session, resource);
  if (typeof before === 'object') return before;

  const { system, value } = keyOf(resource);
  const headers = isConditional ? { 'If-None-Exist': `identifier=${system}|${value}` } : undefined;
  const url = `${session.fhirServer}/${resource.resourceType}`;
  const response = await request(session, url, { resource, headers }).catch(() => undefined);
  if (response?.status === 401) await throwIfExpired(session);
  if (response && isRefusal(response.status))
    throw new Problem('Not saved', `The EHR refused ${name} (HTTP ${response.status}).`);

  const proven = response && (await provenBy(response, resource));
  if (proven?.reference !== undefined) return proven;
  const after = await look(session, resource);
  if (typeof after === 'object') return after;
  if (proven) return proven;
  await throwIfExpired(session);
  throw new Problem(
    'Not confirmed',
    after === 'absent'
      ? `The EHR did not confirm ${name}, and the chart does not show it. Saving again looks for it first.`
      : `The EHR did not confirm ${name}, and the app could not look for it. It may have been saved: look in the chart before you save again.`,
  );
}
