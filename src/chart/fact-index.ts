import type { Span } from '../common/calendar.js';
import type { Chart, Topic } from './chart.js';
import type { Concept, Quantity } from './concepts.js';
import type {
  ConditionFact,
  EncounterFact,
  Finding,
  Measurement,
  PatientFact,
  PendingTest,
  ProcedureFact,
} from './facts.js';

const NONE: readonly never[] = [];

function file<Key, Item>(shelf: Map<Key, Item[]>, key: Key, item: Item): void {
  const items = shelf.get(key);
  if (items) items.push(item);
  else shelf.set(key, [item]);
}

/** A chart's facts by concept, so that each input looks only at its own. */
export class FactIndex {
  readonly patient: PatientFact | undefined;
  readonly encounters: EncounterFact[] = [];
  readonly pending: PendingTest[] = [];
  private readonly byQuantity = new Map<Quantity, Measurement[]>();
  private readonly byFinding = new Map<Concept, Finding[]>();
  private readonly byCondition = new Map<Concept, ConditionFact[]>();
  private readonly byProcedure = new Map<Concept, ProcedureFact[]>();
  private readonly byEncounterId = new Map<string, EncounterFact>();
  private readonly unread = new Set<Topic>();

  constructor(readonly chart: Chart) {
    for (const { topics } of chart.gaps ?? NONE) for (const topic of topics) this.unread.add(topic);
    for (const fact of chart.facts) {
      switch (fact.kind) {
        case 'measurement':
          file(this.byQuantity, fact.quantity, fact);
          break;
        case 'finding':
          file(this.byFinding, fact.concept, fact);
          break;
        case 'condition':
          file(this.byCondition, fact.concept, fact);
          break;
        case 'procedure':
          file(this.byProcedure, fact.concept, fact);
          break;
        case 'encounter':
          this.encounters.push(fact);
          for (const id of fact.ids) this.byEncounterId.set(id, fact);
          break;
        case 'pending':
          this.pending.push(fact);
          break;
        case 'patient':
          // Of two copies, the one that knows of a death is the newer.
          if (!this.patient?.deceased) this.patient = fact;
      }
    }
  }

  measurements(quantity: Quantity): readonly Measurement[] {
    return this.byQuantity.get(quantity) ?? NONE;
  }

  findings(concept: Concept): readonly Finding[] {
    return this.byFinding.get(concept) ?? NONE;
  }

  conditions(concept: Concept): readonly ConditionFact[] {
    return this.byCondition.get(concept) ?? NONE;
  }

  procedures(concept: Concept): readonly ProcedureFact[] {
    return this.byProcedure.get(concept) ?? NONE;
  }

  encounter(id: string | undefined): EncounterFact | undefined {
    return id === undefined ? undefined : this.byEncounterId.get(id);
  }

  /** When a Condition was put on the record: its recorded date, else the start of its Encounter. */
  noted(condition: ConditionFact): Span | undefined {
    return condition.recorded ?? this.encounter(condition.encounter)?.began;
  }

  isUnread(topic: Topic): boolean {
    return this.unread.has(topic);
  }
}
