import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Express } from 'express';
import { codeOf } from '../../store/errors.js';

export interface Listener {
  readonly url: string;
  /** Takes no new connections, and resolves once the calls in progress are answered or out of time. */
  readonly drain: () => Promise<void>;
}

const HEADERS_TIMEOUT_MS = 10_000;
/** Longer than the minute for which load balancers keep a connection, so that they are the ones to close it. */
const KEEP_ALIVE_MS = 65_000;
/** For a client that stops reading. Longer than any FHIR deadline that can be configured. */
const INACTIVITY_MS = 70_000;
const DRAIN_MS = 10_000;

/**
 * Express gives each request and response the app's prototype, which slows every later use of them. Made with that
 * prototype from the start, they need no change. https://expressjs.com/en/guide/overriding-express-api.html
 */
function classesFor(app: Express) {
  class AppRequest extends IncomingMessage {}
  class AppResponse<Request extends IncomingMessage> extends ServerResponse<Request> {}
  app.request = Object.setPrototypeOf(AppRequest.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(AppResponse.prototype, app.response) as Express['response'];
  return { IncomingMessage: AppRequest, ServerResponse: AppResponse };
}

export async function listen(app: Express, host: string, port: number, requestMs: number): Promise<Listener> {
  const unanswered = new Set<ServerResponse>();
  let whenAllAnswered: (() => void) | undefined;
  const timeouts = {
    requestTimeout: requestMs,
    headersTimeout: Math.min(HEADERS_TIMEOUT_MS, requestMs),
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectionsCheckingInterval: 1000,
  };
  const server = createServer({ ...timeouts, ...classesFor(app) }, (request, response) => {
    if (whenAllAnswered) response.shouldKeepAlive = false;
    unanswered.add(response);
    response.on('close', () => {
      unanswered.delete(response);
      if (unanswered.size === 0) whenAllAnswered?.();
    });
    app(request, response);
  }).setTimeout(INACTIVITY_MS);

  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    const reason = codeOf(cause) === 'EADDRINUSE' ? 'the port is in use. Choose another with --port' : codeOf(cause);
    throw new Error(`Cannot listen on ${host}, port ${port}: ${reason ?? 'unknown failure'}.`, { cause });
  });

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async drain() {
      const closed = once(server.close(), 'close');
      whenAllAnswered = () => server.closeAllConnections();
      for (const response of unanswered) response.shouldKeepAlive = false;
      const deadline = setTimeout(whenAllAnswered, unanswered.size === 0 ? 0 : DRAIN_MS);
      await closed;
      clearTimeout(deadline);
    },
  };
}
