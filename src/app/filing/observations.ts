// Entries as standard Observations, each dated when it was entered.
import type { CodeableConcept, Observation, ObservationComponent, Quantity } from 'fhir/r4.js';
import { measurementLabel } from '../../cards/phrases.js';
import { contextOf, type Subject } from '../../cards/risk-assessment.js';
import { type InputId, INPUTS, isLaboratory } from '../../chart/catalogue.js';
import type { Measurement } from '../../chart/facts.js';
import type { ChartRules } from '../../chart/rules.js';
import type { Unit } from '../../chart/units.js';
import { DAY, isoTime } from '../../common/calendar.js';
import { capitalised } from '../../common/text.js';
import { digest } from '../digest.js';
import { type Entries, givenIn, typedIn, type Values } from '../entries.js';
import { OXYGEN_LEVEL } from '../superseded.js';
import { inUnit, unitChoice } from '../unit-choices.js';
import { ANSWERED, BLOOD_PRESSURE, type Form, MEASURED, SYMPTOM_ONSET } from './codes.js';

export const ENTRY_SYSTEM = 'urn:prognosis-cds:entry';

/** What is filed together, or not at all. */
export interface Draft {
  readonly ids: readonly [InputId, ...InputId[]];
  readonly at: number;
  readonly resources: readonly Observation[];
  /** A typed result may be a copy of one that is on its way, so it is filed only on request. */
  readonly isOptional: boolean;
}

interface Source {
  readonly entries: Entries;
  readonly entered: Values;
  readonly rules: ChartRules;
}

type Content = Pick<Observation, 'category' | 'code'> & Partial<Observation>;

const hl7 = (system: string, code: string): CodeableConcept => ({
  coding: [{ system: `http://terminology.hl7.org/CodeSystem/${system}`, code }],
});

const coded = ({ category, coding }: Form, text: string): Content => ({
  category: [hl7('observation-category', category)],
  code: { coding: [...coding], text: capitalised(text) },
});

function quantity(value: number, { ucum, display }: Unit): Quantity {
  const [unit, code] = display === '' ? ['score', '{score}'] : [display, ucum];
  return { value, unit, system: 'http://unitsofmeasure.org', code };
}

/** Only a laboratory's own range is filed. A default one is applied again when the result is read. */
function rangeOf({ limits }: Measurement, unit: Unit): Partial<Observation> {
  if (limits?.origin !== 'result' || limits.upper.low !== limits.upper.high) return {};
  const end = (value: number): Quantity => quantity(Number(inUnit(value, unit).toPrecision(7)), unit);
  return { referenceRange: [{ ...(limits.lower > 0 && { low: end(limits.lower) }), high: end(limits.upper.high) }] };
}

function measured(id: InputId, { entries, entered, rules }: Source): Content | undefined {
  const value = entered[id];
  const { unit } = unitChoice(id, typedIn(entries[id])?.unit, rules) ?? {};
  if (!unit || !value || !('written' in value) || value.problem) return undefined;
  const form = MEASURED[value.concept];
  if (!form) return undefined;
  const coding = form.molar && unit.ucum.includes('mol') ? [form.molar] : form.coding;
  const { comparator } = value.written;
  return {
    ...coded({ ...form, coding }, measurementLabel(value)),
    valueQuantity: { ...quantity(value.written.value, unit), ...(comparator && { comparator }) },
    ...rangeOf(value, unit),
  };
}

function answered(id: InputId, { entries }: Source): Content | undefined {
  const question = ANSWERED[id];
  const answer = entries[id]?.given ? question?.yes : question?.no;
  if (!question || answer === undefined) return undefined;
  const value = typeof answer === 'boolean' ? { valueBoolean: answer } : { valueCodeableConcept: answer };
  return { ...coded(question, question.text), ...value };
}

function onset({ entries, entered, rules: { calendar } }: Source): Content {
  const noon = calendar.startOfDay(entries['days-ill']?.at ?? NaN) + DAY / 2;
  const valueDateTime = calendar.isoDate(noon - (entered['days-ill']?.low ?? NaN) * DAY);
  return { ...coded(SYMPTOM_ONSET, 'symptom onset'), valueDateTime };
}

function contentOf(id: InputId, source: Source): Content | undefined {
  if (id === 'days-ill') return onset(source);
  return INPUTS[id].answers ? answered(id, source) : measured(id, source);
}

const PRESSURES = ['systolic', 'diastolic'] as const;

/** The profile for a blood pressure wants both parts, even if one is absent. */
function bloodPressure(source: Source): Content {
  const component = PRESSURES.map((id): ObservationComponent => {
    const { valueQuantity } = measured(id, source) ?? {};
    const { code } = coded(MEASURED[id] as Form, INPUTS[id].label);
    return valueQuantity ? { code, valueQuantity } : { code, dataAbsentReason: hl7('data-absent-reason', 'unknown') };
  });
  return { ...coded(BLOOD_PRESSURE, 'blood pressure'), component };
}

/** Each of these is one observation of the patient, made at one time. */
const TOGETHER: readonly (readonly InputId[])[] = [PRESSURES, ['on-oxygen', ...OXYGEN_LEVEL], ['gcs', 'confusion']];

/** The reader would take these for a systolic pressure that is not known, and for doubt about the confusion. */
const wouldMislead = (id: InputId, { entered }: Source): boolean =>
  (id === 'diastolic' && !entered.systolic) ||
  (id === 'gcs' && entered.gcs?.low === 15 && entered.confusion?.low === 1);

export function draftsOf(source: Source, subject: Subject): Draft[] {
  const fileable = givenIn(source.entries).filter((id) => contentOf(id, source) && !wouldMislead(id, source));
  return fileable.flatMap((first): Draft | [] => {
    const ids = (TOGETHER.find((group) => group.includes(first)) ?? [first]).filter((id) => fileable.includes(id));
    if (ids[0] !== first) return [];
    const at = Math.max(...ids.map((id) => source.entries[id]?.at ?? NaN));
    const contents = first === 'systolic' ? [bloodPressure(source)] : ids.flatMap((id) => contentOf(id, source) ?? []);
    const resources = contents.map((content): Observation => ({
      resourceType: 'Observation',
      // The same entry always has the same identifier, which is what keeps it from being filed twice.
      identifier: [{ system: ENTRY_SYSTEM, value: digest([subject.patientId, at, content]) }],
      status: 'final',
      ...contextOf(subject),
      effectiveDateTime: isoTime(at),
      ...content,
    }));
    return { ids: [first, ...ids.slice(1)], at, resources, isOptional: isLaboratory(first) };
  });
}
