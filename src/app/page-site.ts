// What the service gives every page of the app: its clock and its site.
import { buildSite, type Site, type SiteDescription } from '../site/site.js';
import { pageSettings } from './mount.js';
import type { PageSettings } from './settings.js';

const { now, orderCodes } = pageSettings() as Omit<PageSettings, 'page'>;
const clockError = now - Date.now();
export const clock = (): number => Date.now() + clockError;

// A module, not a request for JSON: the calculator's page may make no requests at all.
export async function loadSite(): Promise<Site> {
  const file = (await import(new URL('site.js', import.meta.url).href)) as { default: SiteDescription };
  return buildSite(file.default);
}

/** So that a review which was requested under the EHR's own code is seen, as on the card. */
export const siteOn = (site: Site, fhirServer: string): Site => ({
  ...site,
  main: { ...site.main, orderCodes: orderCodes[fhirServer] },
});
