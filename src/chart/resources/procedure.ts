import type { Fact } from '../facts.js';
import { fieldsOf, type Json } from '../../common/json.js';
import { sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';
import { isConcept } from '../terminology.js';

export function readProcedure(procedure: Json, facts: Fact[], { terminology, calendar }: ChartRules): boolean {
  const meanings = terminology.resolve(procedure.code);
  if (!meanings) return false;
  const { status } = procedure;
  if (meanings.length === 0) return true;
  if (status !== 'in-progress' && status !== 'completed') return typeof status === 'string';

  const period = fieldsOf(procedure.performedPeriod);
  const ended = calendar.parse(period.end);
  const shared = {
    kind: 'procedure' as const,
    source: sourceOf(procedure, 'Procedure'),
    began: calendar.parse(procedure.performedDateTime ?? period.start) ?? ended,
    ended,
    running: status === 'in-progress' && !ended,
  };
  for (const concept of meanings) if (isConcept(concept)) facts.push({ ...shared, concept });
  return true;
}
