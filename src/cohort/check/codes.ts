// The codes that mean nothing to us. Most are of no use to any score; a few are the site's own names for an input.
import { fieldsOf, isAbsent, type Json, listOf, textOf } from '../../common/json.js';
import { writtenValue } from '../../chart/resources/quantity.js';
import type { Terminology } from '../../chart/terminology.js';

export interface UnmappedCode {
  readonly system: string;
  readonly code: string;
  readonly display: string | undefined;
  /** The resource type, or "Answer" for the value of an Observation whose own code is mapped. */
  readonly usedIn: string;
  /** Only when its value is a number. */
  readonly unit: string | undefined;
  count: number;
}

const CODES_KEPT = 200_000;
const LONGEST_UNIT = 20;
const LONGEST_TEXT = 200;

const shortText = (value: unknown): string | undefined => textOf(value)?.slice(0, LONGEST_TEXT);

export class CodeTally {
  /** By system, then by code. */
  readonly unmapped = new Map<string, Map<string, UnmappedCode>>();
  /** By resource type: entries with no system and code, which no mapping can reach. */
  readonly uncoded: Record<string, number> = {};
  private kept = 0;

  constructor(private readonly terminology: Terminology) {}

  add(resource: Json): void {
    const type = textOf(resource.resourceType) ?? '';
    if (type === 'Encounter') {
      if (!isAbsent(resource.class)) this.note({ coding: [resource.class] }, type, undefined, 'local');
    } else if (type !== 'Patient') {
      this.addStatement(resource, type);
      for (const component of listOf(resource.component)) this.addStatement(fieldsOf(component), type);
    }
  }

  private addStatement(holder: Json, type: string): void {
    const isMapped = this.note(holder.code, type, holder, 'all');
    // A standard answer with no meaning, such as "not detected", is meant to have none.
    if (isMapped && holder.valueCodeableConcept) this.note(holder.valueCodeableConcept, 'Answer', undefined, 'local');
  }

  /** Whether any coding is mapped. If none is, they are counted. */
  private note(codeable: unknown, usedIn: string, holder: Json | undefined, systems: 'all' | 'local'): boolean {
    const { terminology } = this;
    const { coding, text } = fieldsOf(codeable);
    const codings: { system: string; code: string; display: unknown }[] = [];
    for (const entry of listOf(coding)) {
      const fields = fieldsOf(entry);
      const [system, code] = [textOf(fields.system), textOf(fields.code)];
      if (!system || !code) continue;
      if (terminology.lookUp(system, code).length > 0) return true;
      codings.push({ system, code, display: fields.display });
    }
    if (systems === 'local' && codings.some(({ system }) => terminology.knowsSystem(system))) return false;
    if (codings.length === 0) this.uncoded[usedIn] = (this.uncoded[usedIn] ?? 0) + 1;
    for (const { system, code, display } of codings) {
      const known = this.unmapped.get(system)?.get(code);
      if (known) known.count++;
      else if (this.kept++ < CODES_KEPT) {
        // An Observation's text names the test. That of a Condition may be a clinician's words about the patient.
        const name = shortText(display) ?? (usedIn === 'Observation' ? shortText(text) : undefined);
        const number = holder && writtenValue(holder);
        const unit = number && !Number.isNaN(number.value) ? number.unit.slice(0, LONGEST_UNIT) : undefined;
        const codes = this.unmapped.get(system) ?? new Map<string, UnmappedCode>();
        this.unmapped.set(system, codes.set(code, { system, code, display: name, usedIn, unit, count: 1 }));
      }
    }
    return false;
  }
}
