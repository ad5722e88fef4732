import type { Reference, RiskAssessment, RiskAssessmentPrediction } from 'fhir/r4.js';
import type { Assessment } from './assessment.js';
import { cautionsOf, caveatsOf } from './cautions.js';
import { assumptionsText, unreadText } from './evidence.js';
import { readingText } from './phrases.js';
import { scoreText } from './score-lines.js';
import type { Verdict } from './verdict.js';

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
function predictionOf(verdict: Verdict, assessment: Assessment): RiskAssessmentPrediction {
  const { score, result, stance, band } = verdict;
  const prediction: RiskAssessmentPrediction = {
    outcome: { text: `${score.name}: ${score.outcome}` },
    rationale: `${score.name} ${scoreText(verdict, assessment)}`,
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

export function riskAssessmentOf(
  assessment: Assessment,
  subject: Subject,
  status: 'preliminary' | 'final' = 'preliminary',
): RiskAssessment {
  const { panel, situation, verdicts } = assessment;
  const sources = new Set([situation.diagnosis?.source]);
  const entered: string[] = [];
  for (const id of panel.inputs) {
    const reading = situation.readings[id];
    if (reading.basis === 'entered') entered.push(readingText(id, reading));
    for (const { source } of reading.evidence.slice(0, MOST_SOURCES_AN_INPUT)) sources.add(source);
  }
  const basis = [...sources].flatMap((reference) =>
    reference && SAFE_REFERENCE.test(reference) ? [{ reference }] : [],
  );
  const prediction = verdicts
    .filter(({ stance }) => stance !== 'lacking')
    .map((verdict) => predictionOf(verdict, assessment));
  const labelled = (label: string, text: string): string[] => (text ? [`${label}: ${text}.`] : []);
  const notes = [
    ...labelled('Entered by hand', entered.join('; ')),
    ...labelled('Now', assessment.signs.findings.join(', ')),
    ...cautionsOf(assessment),
    ...labelled('Could not be read', unreadText(assessment)),
    ...labelled('Assumed', assumptionsText(assessment)),
    ...caveatsOf(assessment),
  ];
  return {
    resourceType: 'RiskAssessment',
    status,
    code: { text: panel.definition.title },
    ...contextOf(subject),
    occurrenceDateTime: new Date(subject.now).toISOString(),
    ...(basis.length > 0 && { basis }),
    ...(prediction.length > 0 && { prediction }),
    ...(notes.length > 0 && { note: [{ text: notes.join(' ') }] }),
  };
}
