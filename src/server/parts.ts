import type { Config } from '../site/config.js';
import type { Site } from '../site/site.js';
import type { ResilientStore } from '../store/resilient-store.js';
import type { Metrics } from './operations/metrics.js';

/** What the pieces of a running service share. */
export interface ServiceParts {
  readonly config: Config;
  readonly site: Site;
  readonly store: ResilientStore;
  readonly metrics: Metrics;
  readonly clock: () => number;
}
