// The one line that a clinician is sure to read.
import { type InputId, INPUTS, isLaboratory, isYes } from '../chart/catalogue.js';
import { type Assessment, isHighOnItsMerits, isPrognostic } from './assessment.js';
import { capitalised, listText } from '../common/text.js';
import { resultText } from './phrases.js';
import { vulnerabilitiesOf } from './reassurance.js';
import { type Stance, type Verdict } from './verdict.js';

const LONGEST = 139;

export const namesOf = (verdicts: readonly Verdict[]): string => listText(verdicts.map(({ score }) => score.name));

/** Published scores that are certainly at opposite ends. */
export function disagreement({ verdicts }: Assessment): { high: Verdict[]; notHigh: Verdict[] } | undefined {
  const banded = verdicts.filter((verdict) => isPrognostic(verdict) && verdict.stance !== 'outcome-met');
  const high = banded.filter(({ lowBand }) => lowBand?.level === 'high');
  const notHigh = banded.filter(({ highBand }) => highBand && highBand.level !== 'high');
  return high.length > 0 && notHigh.length > 0 ? { high, notHigh } : undefined;
}

export function lackingText(lacking: readonly Verdict[]): string {
  const lacks = (isOfKind: (id: InputId) => boolean): boolean =>
    lacking.some(({ result }) => result.status === 'bounded' && result.missing?.some(isOfKind));
  const needs = [
    lacks((id) => INPUTS[id].kind === 'vital' && id !== 'gcs') && 'vital signs',
    lacks(isLaboratory) && 'laboratory results',
  ];
  const what = listText(needs.filter((need) => need !== false)) || 'more information';
  return `${namesOf(lacking)} ${lacking.length > 1 ? 'need' : 'needs'} ${what}`;
}

/** For a card that holds no published prognosis: NEWS2 or an advisory model alone. */
function otherVerdict({ verdicts: [verdict] }: Assessment): string {
  if (!verdict || verdict.result.status === 'not-applicable') return ': no score applies';
  const { score, result, band, stance } = verdict;
  if (stance === 'lacking') return `: ${lackingText([verdict])}`;
  if (score.advisory) return `: ${score.name} gives an advisory estimate of ${score.outcome}`;
  return `: ${score.name} ${resultText(score, result)}${band ? `, ${band}` : ''}`;
}

/** What follows "COVID-19". */
function prognosis(assessment: Assessment): string {
  const { objection, inputs, signs } = assessment;
  const published = assessment.verdicts.filter(isPrognostic);
  const taking = (...stances: Stance[]): Verdict[] => published.filter(({ stance }) => stances.includes(stance));
  const on = (words: string, ...stances: Stance[]): string[] => {
    const names = namesOf(taking(...stances));
    return names ? [`${words} on ${names}`] : [];
  };

  const high = published.filter(({ lowBand }) => lowBand?.level === 'high');
  if (high.length > 0) {
    const onlyByUrea = !high.some((verdict) => isHighOnItsMerits(verdict, inputs));
    return onlyByUrea ? ` on dialysis: ${namesOf(high)} high only through urea` : `: high risk on ${namesOf(high)}`;
  }
  const [inapplicable] = taking('not-applicable');
  if (inapplicable?.result.status === 'not-applicable') return `: ${inapplicable.result.reason}`;

  const unreassuring = [...on('could be high risk', 'could-be-high'), ...on('intermediate risk', 'intermediate')];
  if (objection) {
    const subject = signs.findings.length > 0 ? '' : ` with ${objection}`;
    if (unreassuring.length > 0) return `${subject}: ${unreassuring.join('; ')}`;
    if (taking('outcome-met').length > 0) return `${subject}: already hypoxaemic`;
    const spoken = published.length > 0 ? published : assessment.verdicts;
    if (spoken.every(({ stance }) => stance === 'lacking')) return `${subject}: ${lackingText(spoken)}`;
    return `${subject}: the scores may underestimate the risk`;
  }
  if (published.length === 0) return otherVerdict(assessment);
  const clauses = [...unreassuring, ...on('at most intermediate risk', 'not-high'), ...on('low risk', 'low')];
  return `: ${clauses.length > 0 ? clauses.join('; ') : lackingText(published)}`;
}

/** A range wider than ten points is no headline. */
function hasNarrowLocalRisk({ result, localRisk }: Verdict): boolean {
  const risk = localRisk !== undefined && result.status !== 'not-applicable' ? result.localRisk : undefined;
  return risk !== undefined && risk.high - risk.low <= 10;
}

/** Further sentences, most important first. */
function asides(assessment: Assessment, main: string): string[] {
  const { verdicts, inputs, open, isLate } = assessment;
  const sentences: string[] = [];
  const vulnerabilities = vulnerabilitiesOf(inputs);
  if (isLate) sentences.push('Scores not validated at this stage');
  if (vulnerabilities.length > 0 && !main.includes('underestimate'))
    sentences.push(`May underestimate with ${listText(vulnerabilities)}`);
  if (disagreement(assessment)) sentences.push('Scores disagree');
  const lacking = verdicts.filter((verdict) => verdict.stance === 'lacking' && isPrognostic(verdict));
  const isUnsettled = verdicts.some(
    (verdict) => isPrognostic(verdict) && ['could-be-high', 'not-high'].includes(verdict.stance),
  );
  if (isUnsettled && open.length > 0) {
    const labels = open.slice(0, 3).map((id) => INPUTS[id].label);
    sentences.push(`To settle: ${labels.join(', ')}`, `To settle: ${labels[0] ?? ''}`);
  }
  const calibrated = verdicts.find(hasNarrowLocalRisk);
  if (calibrated)
    sentences.push(
      `Local risk of ${calibrated.score.calibration?.outcome ?? ''} ${calibrated.localRisk ?? ''} (${calibrated.score.name})`,
    );
  if (lacking.length > 0 && !main.includes(' need')) sentences.push(lackingText(lacking));
  return sentences;
}

function fit(text: string): string {
  // Only a site's own long wording can get here.
  return text.length <= LONGEST ? text : `${text.slice(0, LONGEST - 1).trimEnd()}…`;
}

export function summaryOf(assessment: Assessment): string {
  const { signs, isLate, situation, inputs, panel } = assessment;
  const { criticalAction, warningAction } = panel.definition.wording;
  const main = `COVID-19${isLate ? ` day ${situation.dayOfIllness ?? 1}` : ''}${prognosis(assessment)}.`;
  let summary = main;
  if (signs.findings.length > 0) {
    const action = isYes(inputs, 'invasive-ventilation')
      ? ''
      : `: ${signs.indicator === 'critical' ? criticalAction : warningAction}`;
    const lead = (count: number): string => `${capitalised(signs.findings.slice(0, count).join(', '))}${action}.`;
    let count = signs.findings.length;
    while (count > 1 && lead(count).length + 1 + main.length > LONGEST) count--;
    summary = `${lead(count)} ${main}`;
  }
  for (const aside of asides(assessment, main)) {
    const isRepeat = aside.startsWith('To settle') && summary.includes('To settle');
    if (!isRepeat && summary.length + aside.length + 2 <= LONGEST) summary += ` ${aside}.`;
  }
  return fit(summary);
}
