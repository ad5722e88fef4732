// Who can reach the service, and whether that is safe.
import { BlockList, isIP } from 'node:net';
import type { RequestHandler } from 'express';
import type { Config } from '../../site/config.js';
import { RequestError } from '../http/request-error.js';

/** `loopback`: no token is asked for, so only this machine is answered. `open`: that safeguard is switched off. */
export type Access = 'tokens' | 'loopback' | 'open';

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

export function isLoopback(host: string): boolean {
  if (host === '127.0.0.1' || host.toLowerCase() === 'localhost') return true;
  const address = host.replace(/^\[(.*)\]$/, '$1');
  return isIP(address) !== 0 && LOOPBACK.check(address, isIP(address) === 6 ? 'ipv6' : 'ipv4');
}

/** The URL at a key of the configuration. It is never quoted, as it may hold a password. */
export function urlAt(key: string, text: string): URL {
  if (!URL.canParse(text)) throw new Error(`${key} is not a valid URL.`);
  return new URL(text);
}

/** Refuses any set-up that would take unauthenticated calls from other machines by accident. */
export function accessFor({ clients = [], authentication, publicUrl }: Config, host: string): Access {
  const isPublished = publicUrl !== undefined && !isLoopback(urlAt('publicUrl', publicUrl).hostname);
  if (authentication === 'none') {
    if (clients.length > 0) throw new Error('Authentication is switched off, but "clients" lists some. Choose one.');
    return 'open';
  }
  if (clients.length > 0) {
    if (publicUrl !== undefined || isLoopback(host)) return 'tokens';
    throw new Error('Set "publicUrl" to the address at which the EHR reaches this service: tokens must name it.');
  }
  if (authentication === 'jwt') throw new Error('"authentication" is "jwt", but "clients" lists none.');
  if (isLoopback(host) && !isPublished) return 'loopback';
  throw new Error(
    `With no "clients", anyone who can reach ${isPublished ? '"publicUrl"' : host || 'this machine'} could call this service. ` +
      'List the EHR under "clients", or switch authentication off by name: "authentication": "none", or --no-authentication.',
  );
}

/** A proxy on this machine, or a web page whose name is made to resolve to it, would get round the bound address. */
export const refuseOtherHosts: RequestHandler = (request, _response, next) => {
  if (!isLoopback((request.headers.host ?? 'localhost').replace(/:\d+$/, ''))) {
    throw new RequestError(403, 'forbidden', 'With no "clients" configured, the service answers only as localhost.');
  }
  next();
};
