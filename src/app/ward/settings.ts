import type { WardConfig, WardList } from '../../site/ward-config.js';
import type { OrderCodes } from '../../verdict/action.js';
import type { LaunchSettings } from '../smart/launch.js';

/** What the service writes into the board's page. */
export interface WardSettings extends LaunchSettings, Required<WardConfig> {
  readonly now: number;
  /** By FHIR server, so that a review which was requested under the EHR's own code is seen, as on the card. */
  readonly orderCodes: Readonly<Record<string, OrderCodes | undefined>>;
}

/** How the page's address names a list. */
export function keyOf({ location, list, listIdentifier = '', group }: WardList): string {
  if (location !== undefined) return `Location/${location}`;
  return group === undefined ? `List/${list ?? listIdentifier}` : `Group/${group}`;
}
