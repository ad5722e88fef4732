// The one place that uses fhir-kit-client, which has no deadline, size limit or origin check of its own.
import { Client } from 'fhir-kit-client';
import { Agent } from 'undici';
import type { FhirServer } from './gather.js';

export interface Connection {
  readonly base: string;
  readonly token?: string | undefined;
  /** For all the requests made through this connection together. */
  readonly deadlineMs: number;
  readonly maxPages?: number | undefined;
  /** Told of each failed request. The library's own errors hold URLs and bodies, so they go no further. */
  readonly onFailure?: ((failure: FhirFailure) => void) | undefined;
}

export type FhirFailure = 'timeout' | 'network' | 'too-large' | 'not-json' | `http-${number}`;

const MAX_RESPONSE_BYTES = 16 * 1024 * 1024;
const dispatcher = new Agent({ maxResponseSize: MAX_RESPONSE_BYTES });

function failureOf(error: unknown): FhirFailure {
  const { response, cause } = error as { response?: { status: number }; cause?: { code?: unknown } };
  if (response) return response.status < 300 ? 'not-json' : `http-${response.status}`;
  return cause?.code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE' ? 'too-large' : 'network';
}

function open({ base, token, deadlineMs }: Connection): { client: Client; signal: AbortSignal } {
  const client = new Client({
    baseUrl: base,
    // HAPI answers a repeated search from its cache for a minute. Compression would get round the size limit.
    customHeaders: { 'cache-control': 'no-cache', 'accept-encoding': 'identity' },
    requestOptions: { redirect: 'manual', dispatcher },
    ...(token && { bearerToken: token }),
  });
  return { client, signal: AbortSignal.timeout(deadlineMs) };
}

/** It costs nothing until the first request, which a fully prefetched call never makes. */
export function connect(connection: Connection): FhirServer {
  const { base, maxPages, onFailure } = connection;
  let opened: ReturnType<typeof open> | undefined;
  return {
    base,
    maxPages,
    async get(url) {
      const { client, signal } = (opened ??= open(connection));
      try {
        return await client.request(url, { options: { signal } });
      } catch (error) {
        const failure = signal.aborted ? 'timeout' : failureOf(error);
        onFailure?.(failure);
        // eslint-disable-next-line preserve-caught-error -- the cause holds the patient's id and the server's reply
        throw new Error(`The FHIR request failed: ${failure}.`);
      }
    },
  };
}
