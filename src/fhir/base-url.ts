/** One spelling for a FHIR base, whatever the case of its host or its trailing slash. */
export function normaliseBase(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).href.replace(/\/$/, '') : undefined;
}

/** The entry of the allow-list that `url` names, if any. Requests go to that, never to the caller's own text. */
export function allowedBase(url: string, allowList: readonly string[]): string | undefined {
  const base = allowList.length > 0 ? normaliseBase(url) : undefined;
  return base !== undefined && allowList.some((allowed) => normaliseBase(allowed) === base) ? base : undefined;
}
