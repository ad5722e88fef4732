// What a save would write, and what the card would then make of it.
import type { Observation, Reference, RiskAssessment } from 'fhir/r4.js';
import type { Narrative } from '../../cards/detail.js';
import { riskAssessmentOf, type Subject } from '../../cards/risk-assessment.js';
import { summaryOf } from '../../cards/summary.js';
import type { InputId } from '../../chart/catalogue.js';
import type { Fact } from '../../chart/facts.js';
import type { ChartReading } from '../../chart/read-chart.js';
import { knownValue } from '../../chart/reading.js';
import { extractFacts } from '../../chart/resources/index.js';
import { withEntered } from '../../chart/situation.js';
import { MINUTE } from '../../common/calendar.js';
import { type Assessment, assess } from '../../verdict/assessment.js';
import { digest } from '../digest.js';
import { agrees, type Entries, givenIn, interpret, only } from '../entries.js';
import { narrativeWithEntries } from '../note.js';
import { type Context, type PatientRecord, readKept } from '../record.js';
import { mayCreate, SAVE_ASSESSMENT, SAVE_OBSERVATION } from '../smart/scopes.js';
import { chartedEvidence } from '../superseded.js';
import { fullTimeText } from '../times.js';
import { keyOf, type Stored } from './create.js';
import { ASSESSMENT_SYSTEM, type Filed, lastOf, nameOfFiled } from './filed.js';
import { type Draft, draftsOf } from './observations.js';

export const REPLACES_EXTENSION = 'urn:prognosis-cds:replaces';

export interface Filing {
  readonly context: Context;
  readonly record: PatientRecord;
  readonly chart: ChartReading;
  readonly entries: Entries;
  /** Where the user has ticked or unticked a draft, by its first input. */
  readonly ticks: Partial<Record<InputId, boolean>>;
  /** The Observations that this view has filed, by identifier. */
  readonly stored: ReadonlyMap<string, Stored>;
  readonly filed: readonly Filed[] | undefined;
  readonly now: number;
}

export interface PlannedDraft extends Draft {
  readonly isTicked: boolean;
  readonly isStored: boolean;
}

export interface Plan {
  readonly drafts: readonly PlannedDraft[];
  /** The entries that the card will not know of, and why. */
  readonly unknown: readonly {
    readonly id: InputId;
    readonly why: 'no-scope' | 'no-form' | 'unticked' | 'overruled';
  }[];
  /** The chart with the ticked drafts in it, and that with the other entries laid over it. */
  readonly card: Assessment;
  readonly assessment: Assessment;
  readonly narrative: Narrative;
  readonly riskAssessment: RiskAssessment | 'no-scope' | 'no-prediction' | 'unchanged';
}

/** Read by the card's own reader, so that the preview cannot promise more than that takes. */
function chartWith(observations: readonly Observation[], { record, chart, stored, now, context: { site } }: Filing) {
  const added: Fact[] = [];
  for (const observation of observations) {
    const id = stored.get(keyOf(observation).value)?.reference?.split('/')[1];
    extractFacts({ ...observation, id }, added, site.rules);
  }
  const outcome = readKept({ ...record.chart, facts: [...record.chart.facts, ...added] }, record.kept, now, site);
  return outcome.status === 'eligible' ? outcome : chart;
}

/** Two assessments are the same when they say the same of the same values, whenever they were made. */
function fingerprintOf(
  { verdict, panel, situation: { readings } }: Assessment,
  { prediction }: RiskAssessment,
): string {
  const values = panel.inputs.map((id) => {
    const value = knownValue(readings[id]);
    const numbers = [value?.low, value?.high, value?.limits?.upper.high].map((number) => number?.toPrecision(5));
    const times = new Set(chartedEvidence(readings, id).map(({ start }) => Math.floor(start / 1000)));
    return [numbers, [...times].sort()];
  });
  return digest([{ ...verdict, outlook: verdict.outlook.tier }, prediction, values]);
}

/** By identifier until the EHR has given it an id. */
const cite = (type: string, reference: string | undefined, identifier: Reference['identifier']): Reference =>
  reference ? { reference } : { type, identifier };

function circumstancesOf({ record, filed, now }: Filing): Narrative {
  const last = lastOf(filed);
  return [
    ['Chart last read', now - record.at > MINUTE ? fullTimeText(record.at) : ''],
    [
      'Replaces',
      last ? `the assessment of ${fullTimeText(last.at)}${last.reference ? ` (${last.reference})` : ''}` : '',
    ],
  ];
}

function riskAssessmentFor(
  { assessment, narrative }: Pick<Plan, 'assessment' | 'narrative'>,
  cited: readonly Observation[],
  subject: Subject,
  filing: Filing,
): Plan['riskAssessment'] {
  const { context, stored, filed } = filing;
  const last = lastOf(filed);
  const drafted = riskAssessmentOf(assessment, subject, 'final', summaryOf(assessment), narrative);
  const fingerprint = fingerprintOf(assessment, drafted);
  if (last?.identifier?.startsWith(fingerprint)) return 'unchanged';
  if (!mayCreate(context.session.scope, SAVE_ASSESSMENT)) return 'no-scope';
  if (!drafted.prediction) return 'no-prediction';

  const citations = cited.map((one) => cite('Observation', stored.get(keyOf(one).value)?.reference, keyOf(one)));
  const others = drafted.basis?.filter(({ reference }) => !citations.some((one) => one.reference === reference)) ?? [];
  const basis = [...citations, ...others];
  const replaced =
    last && cite('RiskAssessment', last.reference, { system: ASSESSMENT_SYSTEM, value: last.identifier });
  // It names what came before it, so that a return to an earlier assessment is a new one.
  const value = `${fingerprint}-${digest([subject.patientId, filed?.[0] && nameOfFiled(filed[0])])}`;
  return {
    ...drafted,
    identifier: [{ system: ASSESSMENT_SYSTEM, value }],
    extension: [
      ...(drafted.extension ?? []),
      ...(replaced ? [{ url: REPLACES_EXTENSION, valueReference: replaced }] : []),
    ],
    ...(basis.length > 0 && { basis }),
  };
}

export function planOf(filing: Filing): Plan {
  const { context, chart, entries, ticks, stored, now } = filing;
  const { session, site } = context;
  const subject = { patientId: session.patientId, encounterId: session.encounterId, now };
  const { entered } = interpret(entries, { ...chart, at: now }, site.rules);
  const mayFile = mayCreate(session.scope, SAVE_OBSERVATION);
  const drafts = (mayFile ? draftsOf({ entries, entered, rules: site.rules }, subject) : []).map((draft) => {
    const isStored = draft.resources.every((resource) => stored.has(keyOf(resource).value));
    return { ...draft, isStored, isTicked: isStored || (ticks[draft.ids[0]] ?? !draft.isOptional) };
  });
  const observations = drafts.flatMap(({ isTicked, resources }) => (isTicked ? resources : []));
  const after = chartWith(observations, filing);

  const draftFor = (id: InputId) => drafts.find(({ ids }) => ids.includes(id));
  const isKnown = (id: InputId): boolean => agrees(after.readings[id], entered[id]);
  const unknown = givenIn(entries).flatMap((id): Plan['unknown'] => {
    const draft = draftFor(id);
    if (isKnown(id)) return [];
    return [{ id, why: draft ? (draft.isTicked ? 'overruled' : 'unticked') : mayFile ? 'no-form' : 'no-scope' }];
  });
  const overlaid = only(entered, (id) => !(draftFor(id)?.isTicked && isKnown(id)));
  const assessment = assess(withEntered(after, overlaid, site.rules), site.main);
  const narrative = narrativeWithEntries({ assessment, entries, entered }, circumstancesOf(filing));
  return {
    drafts,
    unknown,
    card: assess(after, site.main),
    assessment,
    narrative,
    riskAssessment: riskAssessmentFor({ assessment, narrative }, observations, subject, filing),
  };
}

export const pendingIn = ({ drafts }: Plan): PlannedDraft[] =>
  drafts.filter(({ isTicked, isStored }) => isTicked && !isStored);

export const writesAnything = (plan: Plan): boolean =>
  pendingIn(plan).length > 0 || typeof plan.riskAssessment === 'object';
