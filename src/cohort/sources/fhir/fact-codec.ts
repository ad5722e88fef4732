// Facts as bytes, for one run only. Each case of `readFact` takes the fields in the order that `writeFact` gave them.
import type { Span } from '../../../common/calendar.js';
import type { Concept, MeasureConcept, Quantity } from '../../../chart/concepts.js';
import type { Comparator, ConditionFact, Fact, Measurement, Problem, Setting } from '../../../chart/facts.js';
import type { SourcedLimits } from '../../../chart/rules.js';
import type { ByteReader, ByteWriter } from './bytes.js';

const FLAGS = [false, true, undefined];
const writeFlag = (out: ByteWriter, flag: boolean | undefined): void => out.byte(flag === undefined ? 2 : Number(flag));
const readFlag = (from: ByteReader): boolean | undefined => FLAGS[from.byte()];

function writeOptional(out: ByteWriter, value: number | undefined): void {
  writeFlag(out, value !== undefined);
  if (value !== undefined) out.number(value);
}
const readOptional = (from: ByteReader): number | undefined => (readFlag(from) ? from.number() : undefined);

function writeSpan(out: ByteWriter, span: Span | undefined): void {
  writeOptional(out, span?.start);
  if (span) out.number(span.end);
}
const readSpan = (from: ByteReader): Span | undefined =>
  readFlag(from) ? { start: from.number(), end: from.number() } : undefined;

function writeMeasurement(out: ByteWriter, measurement: Measurement): void {
  const { written, limits } = measurement;
  out.word(measurement.quantity);
  out.word(measurement.concept);
  out.number(measurement.start);
  out.number(measurement.end);
  out.number(measurement.low);
  out.number(measurement.high);
  out.number(written.value);
  writeOptional(out, written.upTo);
  out.word(written.comparator);
  out.word(written.unit);
  out.word(limits?.origin);
  if (limits) {
    out.number(limits.lower);
    out.number(limits.upper.low);
    out.number(limits.upper.high);
  }
  out.word(measurement.problem);
}

function readLimits(from: ByteReader): SourcedLimits | undefined {
  const origin = from.word() as SourcedLimits['origin'] | undefined;
  return origin && { lower: from.number(), upper: { low: from.number(), high: from.number() }, origin };
}

export function writeFact(out: ByteWriter, fact: Fact, withSource: boolean): void {
  out.word(fact.kind);
  out.text(withSource && fact.kind !== 'pending' ? fact.source : undefined);
  switch (fact.kind) {
    case 'measurement':
      writeMeasurement(out, fact);
      break;
    case 'finding':
      out.word(fact.concept);
      writeFlag(out, fact.present);
      out.number(fact.start);
      out.number(fact.end);
      break;
    case 'condition':
      out.word(fact.concept);
      out.word(fact.certainty);
      writeSpan(out, fact.onset);
      writeSpan(out, fact.recorded);
      out.text(fact.encounter);
      writeSpan(out, fact.abated);
      writeFlag(out, fact.resolved);
      break;
    case 'procedure':
      out.word(fact.concept);
      writeSpan(out, fact.began);
      writeSpan(out, fact.ended);
      writeFlag(out, fact.running);
      break;
    case 'encounter':
      out.count(fact.ids.length);
      for (const id of fact.ids) out.text(id);
      out.word(fact.setting);
      writeFlag(out, fact.intensive);
      writeFlag(out, fact.nested);
      writeSpan(out, fact.began);
      writeSpan(out, fact.ended);
      writeFlag(out, fact.running);
      break;
    case 'pending':
      out.word(fact.quantity);
      writeSpan(out, fact.ordered);
      break;
    case 'patient':
      writeOptional(out, fact.born?.year);
      writeOptional(out, fact.born?.month);
      writeOptional(out, fact.born?.day);
      writeFlag(out, fact.male);
      writeFlag(out, fact.deceased);
      writeSpan(out, fact.died);
  }
}

export function readFact(from: ByteReader): Fact {
  const kind = from.word() as Fact['kind'];
  const source = from.text();
  switch (kind) {
    case 'measurement':
      return {
        kind,
        quantity: from.word() as Quantity,
        concept: from.word() as MeasureConcept,
        source,
        start: from.number(),
        end: from.number(),
        low: from.number(),
        high: from.number(),
        written: {
          value: from.number(),
          upTo: readOptional(from),
          comparator: from.word() as Comparator | undefined,
          unit: from.word() ?? '',
        },
        limits: readLimits(from),
        problem: from.word() as Problem | undefined,
      };
    case 'finding':
      return {
        kind,
        concept: from.word() as Concept,
        present: readFlag(from),
        source,
        start: from.number(),
        end: from.number(),
      };
    case 'condition':
      return {
        kind,
        concept: from.word() as Concept,
        source,
        certainty: from.word() as ConditionFact['certainty'],
        onset: readSpan(from),
        recorded: readSpan(from),
        encounter: from.text(),
        abated: readSpan(from),
        resolved: readFlag(from) === true,
      };
    case 'procedure':
      return {
        kind,
        concept: from.word() as Concept,
        source,
        began: readSpan(from),
        ended: readSpan(from),
        running: readFlag(from) === true,
      };
    case 'encounter':
      return {
        kind,
        source,
        ids: Array.from({ length: from.count() }, () => from.text() ?? ''),
        setting: from.word() as Setting,
        intensive: readFlag(from) === true,
        nested: readFlag(from) === true,
        began: readSpan(from),
        ended: readSpan(from),
        running: readFlag(from) === true,
      };
    case 'pending':
      return { kind, quantity: from.word() as Quantity, ordered: readSpan(from) };
    case 'patient': {
      const [year, month, day] = [readOptional(from), readOptional(from), readOptional(from)];
      const born = year === undefined ? undefined : { year, month, day };
      return { kind, source, born, male: readFlag(from), deceased: readFlag(from) === true, died: readSpan(from) };
    }
  }
}
