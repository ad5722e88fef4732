// https://cds-hooks.hl7.org/2.0/#discovery
import { prefetchOf } from '../fhir/queries.js';
import type { Site } from '../site/site.js';

export interface DiscoveredService {
  hook: string;
  id: string;
  title: string;
  description: string;
  usageRequirements: string;
  prefetch: Record<string, string>;
}

export function discoveryOf({ services }: Site): { services: DiscoveredService[] } {
  return {
    services: [...services.values()].flatMap(
      ({ definition: { id, hooks, title, description, usageRequirements }, queries }) =>
        hooks.map((hook) => ({ hook, id, title, description, usageRequirements, prefetch: prefetchOf(queries) })),
    ),
  };
}
