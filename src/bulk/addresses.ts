// Where a command may send a token, and fetch records from.
import { normaliseBase } from '../fhir/base-url.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

/** Wider than FHIR's own rule, as some vendors' ids are. */
export const isId = (text: string): boolean => /^(?!\.+$)[\w.-]{1,256}$/.test(text);

export const isPrivateLine = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));

/** The value of --server, in one spelling. */
export function checkedBase(url: string, sendsToken: boolean): string {
  const base = normaliseBase(url);
  const parts = base === undefined ? undefined : new URL(base);
  if (
    !base ||
    !parts ||
    !/^https?:$/.test(parts.protocol) ||
    parts.username + parts.password + parts.search + parts.hash
  ) {
    throw new Error(
      '--server must be the base of a FHIR server, such as https://ehr.example.org/fhir, with no password or query.',
    );
  }
  if (sendsToken && !isPrivateLine(parts))
    throw new Error('--server must use https, or the token would travel in the clear.');
  return base;
}

/** An address that a server gave. It may be on any host, but not on a less private line than the server's own. */
export function checkedLink(link: string, from: string): URL {
  const url = URL.canParse(link, from) ? new URL(link, from) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username + url.password)
    throw new Error('The server gave an address that is not a plain http or https URL.');
  const source = new URL(from);
  const isDowngrade =
    source.protocol === 'https:' ? url.protocol !== 'https:' : isPrivateLine(source) && !isPrivateLine(url);
  if (isDowngrade) throw new Error(`The server gave an address at ${url.origin}, which is not https.`);
  return url;
}
