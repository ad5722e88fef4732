import type { Meaning } from '../concepts.js';
import type { Fact, Setting } from '../facts.js';
import { fieldsOf, isAbsent, type Json, listOf } from '../../common/json.js';
import { idsOf, sourceOf } from '../references.js';
import type { ChartRules } from '../rules.js';

const UNDER_WAY: readonly unknown[] = ['arrived', 'triaged', 'in-progress', 'onleave'];
const NEVER_HAPPENED: readonly unknown[] = ['planned', 'cancelled', 'entered-in-error'];

export function readEncounter(encounter: Json, facts: Fact[], rules: ChartRules, fullUrl: unknown): boolean {
  const { terminology, calendar } = rules;
  if (NEVER_HAPPENED.includes(encounter.status)) return true;
  const codes = [{ coding: [encounter.class] }, encounter.serviceType, ...listOf(encounter.type)];
  const meanings: Meaning[] = [];
  for (const code of codes) meanings.push(...(terminology.resolve(code) ?? []));
  const intensive = meanings.includes('intensive-care');
  let setting: Setting = 'other';
  if (intensive || meanings.includes('inpatient-care')) setting = 'inpatient';
  else if (meanings.includes('emergency-care')) setting = 'emergency';

  const period = fieldsOf(encounter.period);
  const ended = calendar.parse(period.end);
  facts.push({
    kind: 'encounter',
    source: sourceOf(encounter, 'Encounter'),
    ids: idsOf(encounter, 'Encounter', fullUrl),
    setting,
    intensive,
    nested: intensive || !isAbsent(encounter.partOf),
    began: calendar.parse(period.start),
    ended,
    running: !ended && UNDER_WAY.includes(encounter.status),
  });
  return true;
}
