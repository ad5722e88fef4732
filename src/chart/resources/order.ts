import type { Span } from '../../common/calendar.js';
import { type Meaning, measureOf, PANELS, type Quantity } from '../concepts.js';
import type { Fact } from '../facts.js';
import { fieldsOf, type Json } from '../../common/json.js';
import type { ChartRules } from '../rules.js';

const panels: Partial<Record<Meaning, readonly Quantity[]>> = PANELS;

export function addPendingTests(facts: Fact[], meanings: readonly Meaning[], ordered: Span | undefined): void {
  for (const meaning of meanings) {
    const single = measureOf(meaning)?.quantity;
    for (const quantity of single ? [single] : (panels[meaning] ?? []))
      facts.push({ kind: 'pending', quantity, ordered });
  }
}

export function readServiceRequest(request: Json, facts: Fact[], { terminology, calendar }: ChartRules): boolean {
  const meanings = terminology.resolve(request.code);
  if (!meanings) return false;
  const isOpen = request.status === 'active' || request.status === 'draft';
  if (isOpen && request.doNotPerform !== true) {
    const due = request.occurrenceDateTime ?? fieldsOf(request.occurrencePeriod).start ?? request.authoredOn;
    addPendingTests(facts, meanings, calendar.parse(due));
  }
  return true;
}
