// The one place that uses fhir-kit-client, which has no deadline, retry, size limit or origin check of its own.
import { setMaxListeners } from 'node:events';
import { Client } from 'fhir-kit-client';
import { cappedReplies } from './capped-replies.js';
import type { FhirServer } from './paging.js';
import { isTransientStatus, type Setback, withRetries } from './retry.js';

export interface Connection {
  readonly base: string;
  readonly token?: string | undefined;
  /** For all the requests made through this connection together. */
  readonly deadlineMs: number;
  readonly maxPages?: number | undefined;
  /** Told of each request that failed for good. The library's own errors hold URLs and bodies, so they go no further. */
  readonly onFailure?: ((failure: FhirFailure) => void) | undefined;
}

export type FhirFailure = 'timeout' | 'network' | 'too-large' | 'not-json' | `http-${number}`;

/** fhir-kit-client's errors have the first two, and those of fetch the last. */
interface RequestFailure {
  readonly response?: { readonly status: number };
  readonly config?: { readonly headers?: Headers };
  readonly cause?: { readonly code?: unknown };
}

/** Most often a kept connection that the server closed just as we used it. */
const RESET_CODES = new Set<unknown>(['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET']);

function failureOf(error: unknown): FhirFailure {
  const { response, cause } = error as RequestFailure;
  if (response) return response.status < 300 ? 'not-json' : `http-${response.status}`;
  return cause?.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE' ? 'too-large' : 'network';
}

function setbackOf(error: unknown): Setback | undefined {
  const { response, config, cause } = error as RequestFailure;
  const mayPass = response ? isTransientStatus(response.status) : RESET_CODES.has(cause?.code);
  return mayPass ? { retryAfter: config?.headers?.get('retry-after') } : undefined;
}

function open({ base, token, deadlineMs }: Connection) {
  const client = new Client({
    baseUrl: base,
    // HAPI answers a repeated search from its cache for a minute. A compressed reply has to be decoded twice.
    customHeaders: { 'cache-control': 'no-cache', 'accept-encoding': 'identity' },
    requestOptions: { redirect: 'manual', dispatcher: cappedReplies },
    ...(token && { bearerToken: token }),
  });
  const signal = AbortSignal.timeout(deadlineMs);
  // Every query may be waiting on it at once, and Node 20 would print a warning of a leak beside the log.
  setMaxListeners(0, signal);
  return { client, signal, deadline: performance.now() + deadlineMs };
}

/** It costs nothing until the first request, which a fully prefetched call never makes. */
export function connect(connection: Connection): FhirServer {
  const { base, maxPages, onFailure } = connection;
  let opened: ReturnType<typeof open> | undefined;
  return {
    base,
    maxPages,
    async get(url) {
      const { client, signal, deadline } = (opened ??= open(connection));
      try {
        return await withRetries(() => client.request(url, { options: { signal } }), { setbackOf, deadline, signal });
      } catch (error) {
        const failure = signal.aborted ? 'timeout' : failureOf(error);
        onFailure?.(failure);
        // eslint-disable-next-line preserve-caught-error -- the cause holds the patient's id and the server's reply
        throw new Error(`The FHIR request failed: ${failure}.`);
      }
    },
  };
}
