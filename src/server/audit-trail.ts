// What the audit trail says of a card's origins. These shapes are stored, so fields may be added but never changed.
import type { Assessment } from '../cards/assessment.js';
import type { Evidence, Measurement } from '../chart/facts.js';
import { isMeasurement, type Reading, type Unusable } from '../chart/reading.js';
import { type InputDefinition, type InputId, INPUTS, type Value } from '../scores/inputs.js';
import { VERSION } from '../site/files.js';
import type { Site } from '../site/site.js';
import { digest } from '../store/column-values.js';

const fingerprint = (data: unknown): string => digest(data).slice(0, 12);

/** Fingerprints of content, so that a site's own edits show as well as a new release. */
export function versionsOf({ description: { mappings, chart, services, models } }: Site) {
  return {
    software: VERSION,
    mappings: fingerprint(mappings),
    settings: fingerprint({ chart, services }),
    models: Object.fromEntries(Object.entries(models).map(([id, model]) => [id, fingerprint(model)])),
  };
}

// Most inputs share a few times, and writing one out takes a microsecond.
let lastTime: { time: number; text: string } | undefined;

function timeOf(time: number | undefined): string | undefined {
  if (time === undefined || !Number.isFinite(time)) return undefined;
  if (lastTime?.time !== time) lastTime = { time, text: new Date(time).toISOString() };
  return lastTime.text;
}

function sourceOf(evidence: Evidence | Measurement | Unusable) {
  return {
    resource: evidence.source,
    time: timeOf(evidence.start),
    written: isMeasurement(evidence) ? evidence.written : undefined,
    problem: 'problem' in evidence ? evidence.problem : undefined,
  };
}

function valueOf({ low, high }: Value, { answers }: InputDefinition) {
  return low === high ? (answers?.[low] ?? low) : { low, high };
}

function inputOf({ basis, value, evidence, stale, unusable, doubt }: Reading, definition: InputDefinition) {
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

/** Every input that the card read, and what could not be read. Most have nothing to say, and are only listed. */
export function chartBehind({ panel, situation: { readings, gaps = [], diagnosis, presentation } }: Assessment) {
  const inputs: Partial<Record<InputId, ReturnType<typeof inputOf>>> = {};
  const unknown: InputId[] = [];
  const noneRecorded: InputId[] = [];
  for (const id of panel.inputs) {
    const reading = readings[id];
    const isBare = reading.evidence.length === 0 && !(reading.stale ?? reading.unusable ?? reading.doubt);
    if (isBare && reading.value === undefined) unknown.push(id);
    else if (isBare && reading.basis === 'none-recorded') noneRecorded.push(id);
    else inputs[id] = inputOf(reading, INPUTS[id]);
  }
  return {
    diagnosis: timeOf(diagnosis?.start),
    presentation: timeOf(presentation?.start),
    inputs,
    unknown,
    noneRecorded,
    unread: gaps.map(({ key, reason }) => ({ key, reason })),
  };
}
