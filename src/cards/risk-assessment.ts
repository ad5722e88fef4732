import type { Reference, RiskAssessment, RiskAssessmentPrediction } from 'fhir/r4.js';
import type { Assessment } from './assessment.js';
import { type Narrative, narrativeOf } from './narrative.js';
import { readingText } from './phrases.js';

/** Whom and when a resource that we draft is about. */
export interface Subject {
  readonly patientId: string;
  readonly encounterId?: string | undefined;
  readonly now: number;
}

export function contextOf({ patientId, encounterId }: Subject): { subject: Reference; encounter?: Reference } {
  const subject = { reference: `Patient/${patientId}` };
  return encounterId ? { subject, encounter: { reference: `Encounter/${encounterId}` } } : { subject };
}

/** The record says no more than the card may: a withheld band or percentage is not filed as a finding. */
function predictionOf({ verdict, text }: Narrative['scores'][number]): RiskAssessmentPrediction {
  const { score, result, stance, band } = verdict;
  const prediction: RiskAssessmentPrediction = {
    outcome: { text: `${score.name}: ${score.outcome}` },
    rationale: `${score.name} ${text}`,
  };
  if (band) prediction.qualitativeRisk = { text: band };
  // In percent, as R4 defines it. A range stays in words: HAPI answers 500 to any valid probabilityRange.
  if (score.unit === 'percent' && result.status === 'complete' && stance !== 'withheld') {
    prediction.probabilityDecimal = Math.round(result.low * 10) / 10;
  }
  return prediction;
}

const MOST_SOURCES_AN_INPUT = 5;
const SAFE_REFERENCE = /^[A-Za-z]+\/[\w.-]{1,256}$/;

function basisOf({ panel, situation }: Assessment): Reference[] {
  const sources = new Set([situation.diagnosis?.source]);
  for (const id of panel.inputs) {
    let taken = 0;
    for (const { source } of situation.readings[id].evidence) if (taken++ < MOST_SOURCES_AN_INPUT) sources.add(source);
  }
  const basis: Reference[] = [];
  for (const reference of sources) if (reference && SAFE_REFERENCE.test(reference)) basis.push({ reference });
  return basis;
}

const labelled = (label: string, text: string): string => text && `${label}: ${text}.`;

export function riskAssessmentOf(
  assessment: Assessment,
  subject: Subject,
  status: 'preliminary' | 'final' = 'preliminary',
  narrative = narrativeOf(assessment),
): RiskAssessment {
  const {
    panel,
    situation: { readings },
  } = assessment;
  const entered = panel.inputs
    .filter((id) => readings[id].basis === 'entered')
    .map((id) => readingText(id, readings[id]));
  const note = [
    labelled('Entered by hand', entered.join('; ')),
    labelled('Now', narrative.signs),
    narrative.cautions,
    labelled('Could not be read', narrative.unread),
    labelled('Assumed', narrative.assumptions),
    narrative.caveats,
  ]
    .filter(Boolean)
    .join(' ');
  const resource: RiskAssessment = {
    resourceType: 'RiskAssessment',
    status,
    code: { text: panel.definition.title },
    occurrenceDateTime: new Date(subject.now).toISOString(),
    ...contextOf(subject),
  };
  const basis = basisOf(assessment);
  if (basis.length > 0) resource.basis = basis;
  if (narrative.scores.length > 0) resource.prediction = narrative.scores.map(predictionOf);
  if (note) resource.note = [{ text: note }];
  return resource;
}
