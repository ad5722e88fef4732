// What the EHR's page asks of its own server.
import type { Bundle, FhirResource } from 'fhir/r4.js';
import type { Json } from '../../common/json.js';

export interface Bed {
  readonly id: string;
  readonly story: string;
  readonly patient: Json;
}

export interface Ward {
  readonly userId: string;
  readonly beds: readonly Bed[];
}

export interface Token {
  readonly access_token: string;
  readonly patient: string;
}

export function send(method: 'GET' | 'POST', path: string, body?: unknown, token?: Token): Promise<Response> {
  const headers = {
    'Content-Type': 'application/json',
    ...(token && { Authorization: `Bearer ${token.access_token}` }),
  };
  return fetch(path, { method, headers, body: JSON.stringify(body) });
}

export async function ask<Reply>(...request: Parameters<typeof send>): Promise<Reply> {
  const response = await send(...request);
  if (!response.ok) throw new Error(`${request[0]} ${request[1]} answered ${response.status}.`);
  return (await response.json()) as Reply;
}

export const tokenFor = (patientId: string): Promise<Token> => ask('POST', `/demo/patients/${patientId}/token`);

export async function searchChart<Type extends FhirResource['resourceType']>(type: Type, token: Token, more = '') {
  const { entry = [] } = await ask<Bundle>(
    'GET',
    `/fhir/${type}?patient=${token.patient}&_count=200${more}`,
    undefined,
    token,
  );
  return entry.map(({ resource }) => resource as Extract<FhirResource, { resourceType: Type }>);
}

/** A SMART link as the EHR opens it: with its FHIR base and a new launch. */
export async function launchAddress(url: string, patientId: string): Promise<string> {
  const { launch } = await ask<{ launch: string }>('POST', `/demo/patients/${patientId}/launch`);
  return `${url}?${new URLSearchParams({ iss: `${location.origin}/fhir`, launch }).toString()}`;
}
