// A reading as the audit trail and `score --explain` give it. It is stored, so fields may be added but never changed.
import { type InputDefinition, type InputId, INPUTS, type Value } from './catalogue.js';
import type { Evidence, Measurement } from './facts.js';
import { isMeasurement, type Reading, type Unusable } from './reading.js';

// Most inputs share a few times, and writing one out takes a microsecond.
let lastTime: { time: number; text: string } | undefined;

export function isoTime(time: number | undefined): string | undefined {
  if (time === undefined || !Number.isFinite(time)) return undefined;
  if (lastTime?.time !== time) lastTime = { time, text: new Date(time).toISOString() };
  return lastTime.text;
}

function sourceOf(evidence: Evidence | Measurement | Unusable) {
  return {
    resource: evidence.source,
    time: isoTime(evidence.start),
    written: isMeasurement(evidence) ? evidence.written : undefined,
    problem: 'problem' in evidence ? evidence.problem : undefined,
  };
}

function valueOf({ low, high }: Value, { answers }: InputDefinition) {
  return low === high ? (answers?.[low] ?? low) : { low, high };
}

export function readingJson(id: InputId, { basis, value, evidence, stale, unusable, doubt }: Reading) {
  const definition = INPUTS[id];
  return {
    basis,
    value: value && valueOf(value, definition),
    unit: value && definition.unit,
    sources: evidence.length > 0 ? evidence.map(sourceOf) : undefined,
    stale: stale && sourceOf(stale),
    unusable: unusable && sourceOf(unusable),
    doubt,
  };
}
