import type { ServerResponse } from 'node:http';

/** For answers that are data and never a page. The SMART app sets its own. */
const SECURITY_HEADERS = Object.entries({
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "default-src 'none'; frame-ancestors 'none'",
  'Referrer-Policy': 'no-referrer',
  'Strict-Transport-Security': 'max-age=31536000',
  'X-Content-Type-Options': 'nosniff',
});

export function respond(response: ServerResponse, status: number, body = '', type = 'application/json; charset=utf-8') {
  for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
  if (body) response.setHeader('Content-Type', type);
  response.statusCode = status;
  response.end(body);
}
