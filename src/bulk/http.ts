// Requests to a Bulk Data server, and their failures. No error holds a URL, which may be signed, or a reply's body.
import { fieldsOf, type Json, listOf, textOf } from '../common/json.js';
import { parseJson } from '../common/json-text.js';
import { isTransientStatus, retryAfterMs, type Setback, withRetries } from '../fhir/retry.js';
import { checkedLink } from './addresses.js';

export interface Tokens {
  current(): Promise<string>;
  /** The server has refused this one. */
  discard(token: string): void;
}

export interface Call {
  readonly method?: 'POST' | 'DELETE';
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string | URLSearchParams;
  /** Left out where no token is due. */
  readonly tokens?: Tokens | undefined;
}

/** How long to wait for things. Tests have less patience. */
export interface Patience {
  readonly firstWaitMs: number;
  readonly longestWaitMs: number;
}

export const PATIENCE: Patience = { firstWaitMs: 1000, longestWaitMs: 30 * 60_000 };
export const FHIR_JSON = 'application/fhir+json';

const ATTEMPTS = 5;
const MOST_REDIRECTS = 5;
const LONGEST_REPLY = 64 * 1024 * 1024;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** FHIR's "transient" and its kinds, less "exception", with which servers also report a job that has failed for good. */
const PASSING_ISSUES: readonly unknown[] = [
  'transient',
  'lock-error',
  'no-store',
  'timeout',
  'incomplete',
  'throttled',
];
const LASTING_CAUSES = /CERT|SELF_SIGNED|UNABLE_TO_VERIFY|^ERR_SSL|^ENOTFOUND$|^bad port$/;

/** A request or a download that did not get through. */
export class Interruption extends Error {
  constructor(
    message: string,
    readonly mayPass = true,
  ) {
    super(message);
  }
}

export class Refusal extends Error {
  readonly status: number;
  readonly retryAfter: string | null;
  /** Of its OperationOutcome. */
  readonly issues: readonly Json[];

  constructor(
    { status, headers }: Response,
    readonly body: Json,
  ) {
    super(`the server answered ${status}`);
    this.status = status;
    this.retryAfter = headers.get('retry-after');
    this.issues = listOf(body.issue).map(fieldsOf);
  }

  /** In the server's words. Once an export is under way, they may name a patient. */
  get explanation(): string {
    const { error, error_description: description } = this.body;
    const texts = this.issues.flatMap(({ diagnostics, details }) => [diagnostics, fieldsOf(details).text]);
    return [...new Set([error, description, ...texts].flatMap((text) => textOf(text) ?? []))].join(': ');
  }

  get mayPass(): boolean {
    if (isTransientStatus(this.status) || this.status === 408) return true;
    const { issues, status } = this;
    return (
      status >= 500 &&
      status !== 501 &&
      (issues.length === 0 || issues.some(({ code }) => PASSING_ISSUES.includes(code)))
    );
  }
}

export function interruptionOf(error: unknown, what: string): Interruption {
  const { code, message } = fieldsOf((error as Error).cause ?? error);
  const cause = textOf(code) ?? (message === 'bad port' ? message : 'a network error');
  return new Interruption(`${what} (${cause})`, !LASTING_CAUSES.test(cause));
}

/** Undefined when it is not JSON. */
export async function jsonOf({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      if ((size += chunk.length) > LONGEST_REPLY) return undefined;
      chunks.push(chunk);
    }
    return parseJson(Buffer.concat(chunks).toString());
  } catch (error) {
    throw interruptionOf(error, 'the reply broke off');
  }
}

/** A redirect to another origin is followed without the token, and one that would carry a body there is not followed. */
async function follow(first: URL, { method, headers, body }: Call, token?: string): Promise<Response> {
  let url = first;
  let isHome = true;
  for (let redirects = 0; ; redirects++) {
    const all = { ...headers, ...(token !== undefined && isHome && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { method, headers: all, body, redirect: 'manual' }).catch((error: unknown) => {
      throw interruptionOf(error, `${url.host} could not be reached`);
    });
    const location = REDIRECTS.has(response.status) && redirects < MOST_REDIRECTS && response.headers.get('location');
    if (!location) return response;
    url = checkedLink(location, url.href);
    isHome &&= url.origin === first.origin;
    if (body !== undefined && !isHome) return response;
    await response.body?.cancel();
  }
}

/** One request, repeated only to replace a token that has expired. Any answer but a 2xx is thrown as a Refusal. */
export async function send(url: URL, call: Call): Promise<Response> {
  const { tokens } = call;
  for (let isRenewed = false; ; isRenewed = true) {
    const token = await tokens?.current();
    const response = await follow(url, call, token);
    if (response.ok) return response;
    const text = JSON.stringify(fieldsOf(await jsonOf(response)));
    // A server may quote the token that it refuses.
    const refusal = new Refusal(response, JSON.parse(token ? text.replaceAll(token, '…') : text) as Json);
    if (response.status !== 401 || token === undefined || isRenewed) throw refusal;
    tokens?.discard(token);
  }
}

export function setbackOf(error: unknown): Setback | undefined {
  if (error instanceof Refusal) return error.mayPass ? error : undefined;
  return error instanceof Interruption && error.mayPass ? {} : undefined;
}

export const persistently = <Result>(
  attempt: () => Promise<Result>,
  { firstWaitMs, longestWaitMs }: Patience,
  setback = setbackOf,
): Promise<Result> =>
  withRetries(attempt, {
    attempts: ATTEMPTS,
    firstWaitMs,
    setbackOf(error) {
      const found = setback(error);
      const asked = retryAfterMs(found?.retryAfter);
      return asked !== undefined && asked > longestWaitMs ? { retryAfter: String(longestWaitMs / 1000) } : found;
    },
  });

/** For a refusal that came before any patient's record was touched. */
export function explained(error: unknown): string {
  const words = error instanceof Refusal && error.explanation.replace(/\s+/g, ' ').slice(0, 400);
  return `${(error as Error).message}${words ? ` ("${words}")` : ''}`;
}
