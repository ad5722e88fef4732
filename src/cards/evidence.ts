// What the card rests on: the inputs, what could not be used, and what was assumed.
import type { Span } from '../common/calendar.js';
import { isMeasurement, type Reading } from '../chart/reading.js';
import { type InputId, INPUTS } from '../chart/catalogue.js';
import type { Assessment } from './assessment.js';
import { listText } from '../common/text.js';
import { ageText, measurementLabel, measurementText, readingText } from './phrases.js';

const isKnown = ({ basis }: Reading): boolean => basis === 'recorded' || basis === 'derived' || basis === 'entered';

function provenance(id: InputId, { basis, evidence }: Reading, now: number | undefined): string | undefined {
  const first = evidence[0];
  if (basis === 'entered') return 'entered by hand';
  const { kind } = INPUTS[id];
  const isTimed = kind === 'vital' || kind === 'laboratory' || kind === 'bedside';
  if (!isTimed || !first || now === undefined || Number.isNaN(first.start)) return undefined;
  return basis === 'derived' ? `${ageText(first, now)}, calculated` : ageText(first, now);
}

/** The known inputs; those of one age share it. */
export function inputsText({ panel, situation: { readings, at } }: Assessment): string {
  const groups = new Map<string | undefined, string[]>();
  for (const id of panel.inputs) {
    const reading = readings[id];
    if (!isKnown(reading)) continue;
    const when = provenance(id, reading, at);
    const group = groups.get(when);
    if (group) group.push(readingText(id, reading));
    else groups.set(when, [readingText(id, reading)]);
  }
  return [...groups].map(([when, items]) => (when ? `${items.join(', ')} (${when})` : items.join(', '))).join('; ');
}

export function unusedText({ panel, situation: { readings, at } }: Assessment): string {
  const items: string[] = [];
  const when = (span: Span): string => (at === undefined || Number.isNaN(span.start) ? '' : `, ${ageText(span, at)}`);
  for (const id of panel.inputs) {
    const { unusable, stale, basis } = readings[id];
    if (unusable) {
      const isShowable = isMeasurement(unusable) && unusable.problem === 'implausible value';
      const what = isMeasurement(unusable) ? measurementLabel(unusable) : `entry on ${INPUTS[id].label}`;
      const value = isShowable ? ` ${measurementText(unusable)}` : '';
      items.push(
        `${basis === 'recorded' ? 'a newer ' : ''}${what}${value} (unusable: ${unusable.problem ?? ''}${when(unusable)})`,
      );
    }
    if (stale) {
      const what = isMeasurement(stale)
        ? `${measurementLabel(stale)} ${measurementText(stale)}`
        : `the last entry on ${INPUTS[id].label}`;
      items.push(`${what} (stale${when(stale)})`);
    }
  }
  return items.join('; ');
}

const ASSUMED_ABSENT: readonly InputId[] = [
  'dependency',
  'cardiovascular-disease',
  'severe-kidney-disease',
  'comorbidities',
  'cardiac-complication',
];

export function assumptionsText({ panel, verdicts, situation: { readings } }: Assessment): string {
  const absent = ASSUMED_ABSENT.filter((id) => readings[id].basis === 'none-recorded' && panel.inputs.includes(id));
  const bySite = panel.inputs.filter((id) => readings[id].basis === 'assumed');
  const byDefault = new Set<string>();
  for (const { score, stance } of verdicts) {
    for (const input of stance === 'not-applicable' ? [] : score.gradedInputs) {
      const first = readings[input].evidence[0];
      if (first && isMeasurement(first) && first.limits?.origin === 'default') byDefault.add(INPUTS[input].label);
    }
  }
  return [
    absent.length > 0 &&
      `no ${listText(
        absent.map((id) => INPUTS[id].label),
        'or',
      )}, as none is coded in the record`,
    bySite.length > 0 &&
      `${listText(bySite.map((id) => readingText(id, readings[id])))}, by this site’s rule for what is not charted`,
    byDefault.size > 0 && `default reference limits for ${listText([...byDefault])}`,
    readings.age.basis === 'unknown' && 'an adult, as the date of birth is not known',
  ]
    .filter(Boolean)
    .join('; ');
}

export function unreadText({ situation: { gaps = [], skipped, unreadDiagnoses } }: Assessment): string {
  const labels = gaps.map(({ label, reason }) => (reason === 'cut-short' ? `${label} (incomplete)` : label));
  const count = (n: number): string => (n === 1 ? '1 entry' : `${n} entries`);
  const diagnoses = (n: number): string => (n === 1 ? '1 diagnosis' : `${n} diagnoses`);
  if (unreadDiagnoses?.unmapped)
    labels.push(`${diagnoses(unreadDiagnoses.unmapped)} in a code system that is not mapped`);
  if (unreadDiagnoses?.uncoded) labels.push(`${diagnoses(unreadDiagnoses.uncoded)} without a code`);
  if (skipped?.malformed) labels.push(`${count(skipped.malformed)} skipped as malformed`);
  if (skipped?.otherPatient) labels.push(`${count(skipped.otherPatient)} skipped as about another patient`);
  return [...new Set(labels)].join('; ');
}
