import type { Fact } from '../facts.js';
import { fieldsOf, type Json } from '../../common/json.js';
import { sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';
import { isConcept } from '../terminology.js';
import { whyUnread } from './condition.js';

const BEGAN: readonly unknown[] = ['in-progress', 'completed', 'stopped', 'on-hold'];
const NEVER_BEGAN: readonly unknown[] = ['preparation', 'not-done', 'entered-in-error'];

export function readProcedure(procedure: Json, facts: Fact[], { terminology, calendar }: ChartRules): boolean {
  const coded = terminology.resolve(procedure.code);
  if (!coded) return false;
  const meanings = coded.length > 0 ? coded : whyUnread(procedure.code, terminology);
  const { status } = procedure;
  if (meanings.length === 0 || NEVER_BEGAN.includes(status)) return true;
  // One of unknown status may or may not have been done.
  if (!BEGAN.includes(status)) return coded.length === 0 && typeof status === 'string';

  const period = fieldsOf(procedure.performedPeriod);
  const ended = calendar.parse(period.end);
  const shared = {
    kind: 'procedure' as const,
    source: sourceOf(procedure, 'Procedure'),
    began: calendar.parse(procedure.performedDateTime ?? period.start) ?? ended,
    ended,
    running: status === 'in-progress' && !ended,
  };
  for (const concept of meanings) if (isConcept(concept)) facts.push({ concept, ...shared });
  return true;
}
