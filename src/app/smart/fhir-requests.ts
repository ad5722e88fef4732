import type { RiskAssessment } from 'fhir/r4.js';
import { Problem, REOPEN } from '../problem.js';
import { PATIENCE_MS } from './discovery.js';
import { SAVING, type Session } from './launch.js';
import { granted } from './scopes.js';

export class SessionExpired extends Problem {
  constructor({ signInUrl }: Session) {
    const retry = signInUrl === undefined ? undefined : { label: 'Sign in again', url: signInUrl };
    super('Your session with the EHR has expired', retry ? 'Sign in again to go on.' : REOPEN, retry);
  }
}

async function request(session: Session, url: string, resource?: RiskAssessment): Promise<Response> {
  const json = 'application/fhir+json';
  const response = await fetch(url, {
    ...(resource && { method: 'POST', body: JSON.stringify(resource) }),
    headers: {
      Accept: json,
      Authorization: `Bearer ${session.accessToken}`,
      ...(resource && { 'Content-Type': json }),
    },
    // The browser then sends `Cache-Control: no-cache`, without which HAPI repeats a search's answer for a minute.
    cache: 'no-store',
    credentials: 'omit',
    redirect: 'error',
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (response.status === 401) throw new SessionExpired(session);
  return response;
}

export async function getJson(session: Session, url: string): Promise<unknown> {
  const response = await request(session, url);
  if (!response.ok) throw new Error(`The FHIR server answered ${response.status}.`);
  return response.json();
}

export const maySave = ({ scope }: Session): boolean => granted(scope, SAVING) !== 'none';

export async function save(session: Session, assessment: RiskAssessment): Promise<void> {
  const instead = 'You can copy the note or print it instead.';
  const response = await request(session, `${session.fhirServer}/RiskAssessment`, assessment).catch(
    (error: unknown) => {
      if (error instanceof SessionExpired) {
        throw new Problem(
          'Not saved: your session has expired',
          `Copy the note to keep it. ${error.advice}`,
          error.retry,
        );
      }
      throw new Problem(
        'The EHR did not answer',
        `It may have saved the assessment: look in the chart first. ${instead}`,
      );
    },
  );
  if (!response.ok)
    throw new Problem('Not saved', `The EHR refused the assessment (HTTP ${response.status}). ${instead}`);
}
