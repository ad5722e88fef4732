// What the EHR's page asks of its own server.
import type { Bundle, FhirResource } from 'fhir/r4.js';
import type { Json } from '../../common/json.js';

const PATIENCE_MS = 20_000;

export interface Bed {
  readonly id: string;
  readonly story: string;
  readonly patient: Json;
}

export interface Ward {
  readonly userId: string;
  readonly beds: readonly Bed[];
}

/** What the EHR remembers of one service's cards for one patient. */
export interface CardHistory {
  /** The suggestions that were carried out, each with the topic code of its card. */
  readonly accepted: readonly string[];
  readonly dismissal?: { readonly summary: string; readonly reason: string | undefined; readonly time: number };
}

export interface Token {
  readonly access_token: string;
  readonly patient: string;
}

type Method = 'GET' | 'POST';

export function send(method: Method, path: string, body?: unknown, headers = {}): Promise<Response> {
  return fetch(path, {
    method,
    headers: { 'Content-Type': 'application/json', ...headers },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => {
    throw new Error(`${method} ${path} got no answer. Is the demo still running?`);
  });
}

export const bearing = ({ access_token }: Token) => ({ Authorization: `Bearer ${access_token}` });

export async function ask<Reply>(...request: Parameters<typeof send>): Promise<Reply> {
  const response = await send(...request);
  if (!response.ok) throw new Error(`${request[0]} ${request[1]} answered ${response.status}.`);
  return (await response.json()) as Reply;
}

export const tokenFor = (patientId: string): Promise<Token> => ask('POST', `/demo/patients/${patientId}/token`);

export async function searchChart<Type extends FhirResource['resourceType']>(type: Type, token: Token) {
  const found: Extract<FhirResource, { resourceType: Type }>[] = [];
  let url: string | undefined = `/fhir/${type}?patient=${token.patient}&_sort=-date&_count=200`;
  while (url !== undefined) {
    const { entry = [], link }: Bundle = await ask<Bundle>('GET', url, undefined, bearing(token));
    found.push(...entry.map(({ resource }) => resource as (typeof found)[number]));
    url = link?.find(({ relation }) => relation === 'next')?.url;
  }
  return found;
}

/** A SMART link as the EHR opens it: with its FHIR base and a new launch. */
export async function launchAddress(url: string, patientId: string): Promise<string> {
  const { launch } = await ask<{ launch: string }>('POST', `/demo/patients/${patientId}/launch`);
  return `${url}?${new URLSearchParams({ iss: `${location.origin}/fhir`, launch }).toString()}`;
}
