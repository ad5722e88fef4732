import type { RequestHandler } from 'express';
import { urlAt } from '../authentication/exposure.js';

/** It runs before authentication, so a preflight needs no token and errors carry the headers too. */
export async function allowOrigins(listed: readonly string[]): Promise<RequestHandler> {
  const { default: cors } = await import('cors');
  const origin = listed.map((text, index) => urlAt(`allowedOrigins.${index}`, text).origin);
  if (origin.includes('null')) throw new Error('An allowed origin must start with https:// or http://.');
  const answer = cors({
    origin,
    methods: ['GET', 'POST'],
    allowedHeaders: ['Authorization', 'Content-Type'],
    exposedHeaders: ['X-Request-Id'],
    maxAge: 600,
  });
  return (request, response, next) => {
    // Chrome may ask before it lets a public page, such as the CDS Hooks Sandbox, call a private address.
    if (request.method === 'OPTIONS' && origin.includes(request.headers.origin ?? '')) {
      response.setHeader('Access-Control-Allow-Private-Network', 'true');
    }
    answer(request, response, next);
  };
}
