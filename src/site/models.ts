import type { Config } from './config.js';
import type { SiteDescription } from './site.js';

/** The scorecard and calibrations that the configuration names, by score id. */
export function loadModels(config: Config): SiteDescription['models'] {
  if (config.scorecard ?? config.calibrations) throw new Error('This version loads no scorecard or calibration.');
  return {};
}
