import type { Fact } from '../facts.js';
import { fieldsOf, isAbsent, isList, type Json, listOf } from '../../common/json.js';
import type { ChartRules } from '../rules.js';
import { readCondition } from './condition.js';
import { readEncounter } from './encounter.js';
import { readObservation } from './observation.js';
import { readServiceRequest } from './order.js';
import { readPatient } from './patient.js';
import { readProcedure } from './procedure.js';

type Reader = (resource: Json, facts: Fact[], rules: ChartRules, fullUrl: unknown) => boolean;

const READERS: ReadonlyMap<unknown, Reader> = new Map<string, Reader>([
  ['Patient', readPatient],
  ['Observation', readObservation],
  ['Condition', readCondition],
  ['Procedure', readProcedure],
  ['Encounter', readEncounter],
  ['ServiceRequest', readServiceRequest],
]);

export const READ_TYPES = [...READERS.keys()] as string[];

export const isReadType = (resourceType: unknown): boolean => READERS.has(resourceType);

/** Appends what the resource says to `facts`, whoever its subject is. False when it is malformed. */
export function extractFacts(resource: Json, facts: Fact[], rules: ChartRules, fullUrl?: unknown): boolean {
  const read = READERS.get(resource.resourceType);
  if (!read) return typeof resource.resourceType === 'string';
  // A modifier extension changes what a resource means, and we know none. GECCO has one for "presence unknown".
  const modifiers = resource.modifierExtension;
  const isModified = !isAbsent(modifiers) && (!isList(modifiers) || modifiers.length > 0);
  return (isModified && read !== readPatient) || read(resource, facts, rules, fullUrl);
}

/** A quick look at a resource's code alone, for a chart that has shown no sign of COVID-19 so far. */
export function mayBearOnEligibility(resource: Json, { terminology }: ChartRules): boolean {
  if (resource.resourceType !== 'Observation')
    return resource.resourceType === 'Patient' || resource.resourceType === 'Condition';
  const isTest = (holder: unknown): boolean =>
    terminology
      .resolve(fieldsOf(holder).code)
      ?.some((meaning) => meaning === 'sars-cov-2-test' || meaning === 'sars-cov-2-detected') ?? false;
  return isTest(resource) || listOf(resource.component).some(isTest);
}
