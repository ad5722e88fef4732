// One hospital's set-up, ready to use. The service, the commands and the app in the browser all build it here.
import { inputsRead, type Panel, topicsOf } from '../cards/assessment.js';
import type { ServiceDefinition } from '../cards/service-definition.js';
import type { Mappings } from '../chart/mapping-files.js';
import { buildRules, type ChartRules, type ChartSettings } from '../chart/rules.js';
import { queriesFor, type Query } from '../fhir/queries.js';
import { loadScore, type Score, type ScoreSettings } from '../scores/score.js';

/** Plain JSON with no secret in it. */
export interface SiteDescription {
  readonly mappings: Mappings;
  readonly chart: ChartSettings;
  /** The combined service first. */
  readonly services: readonly ServiceDefinition[];
  readonly models: Readonly<Record<string, Pick<ScoreSettings, 'scorecard' | 'calibration'>>>;
}

export interface Service extends Panel {
  readonly queries: readonly Query[];
}

export interface Site {
  readonly description: SiteDescription;
  readonly rules: ChartRules;
  readonly services: ReadonlyMap<string, Service>;
  /** The combined service, unless the site has switched it off. The app and the commands follow it. */
  readonly main: Service;
  /** Every score of any service, each once, as the first service that has it sets it up. */
  readonly scores: readonly Score[];
}

async function buildService(
  definition: ServiceDefinition,
  { models }: SiteDescription,
  rules: ChartRules,
): Promise<Service> {
  const load = (id: string): Promise<Score> =>
    loadScore(id, { ...models[id], bands: definition.bands[id], relativeLimits: definition.relativeLimits?.[id] });
  const scores = await Promise.all(definition.scores.map(load));
  const ownOrLoaded = async (id: string): Promise<Score> => scores.find((score) => score.id === id) ?? load(id);
  const [news2, priority] = [await ownOrLoaded('news2'), await ownOrLoaded('priority')];
  const inputs = inputsRead(scores, news2);
  return { definition, scores, news2, priority, inputs, queries: queriesFor(topicsOf({ inputs }), rules.terminology) };
}

export async function buildSite(description: SiteDescription): Promise<Site> {
  const rules = buildRules(description.mappings, description.chart);
  const services = await Promise.all(
    description.services.map((definition) => buildService(definition, description, rules)),
  );
  const [main] = services;
  if (!main) throw new Error('services: every service is switched off.');
  const scores = services.flatMap((service) => service.scores);
  return {
    description,
    rules,
    services: new Map(services.map((service) => [service.definition.id, service])),
    main,
    scores: scores.filter((score) => scores.find(({ id }) => id === score.id) === score),
  };
}
