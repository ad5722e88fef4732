// One reading, in the pieces that a table row shows.
import { capitalised } from '../../common/text.js';
import { ageText, measurementLabel, measurementText, rangeText, readingText } from '../../cards/phrases.js';
import { type Calendar, DAY } from '../../common/calendar.js';
import type { Evidence } from '../../chart/facts.js';
import { type Basis, isMeasurement, type Reading } from '../../chart/reading.js';
import { type InputId, INPUTS } from '../../chart/catalogue.js';
import { dateText, timeText } from '../times.js';

/** As the record has it: "18.4 mg/dL", or "Urea nitrogen 44 mg/dL" where the name matters. */
export function valueText(id: InputId, reading: Reading): string {
  const { label, answers } = INPUTS[id];
  if (reading.basis === 'unknown' || !reading.value) return 'Not known';
  if (answers) return capitalised(answers[reading.value.low === 1 ? 1 : 0]);
  if (id === 'comorbidities') return rangeText(reading.value);
  const text = readingText(id, reading).replace('urea nitrogen', 'BUN');
  return text.startsWith(`${label} `) ? text.slice(label.length + 1) : text;
}

/** The value in the scores' own unit, when the record has another. */
export function convertedText(id: InputId, { value, evidence: [first] }: Reading): string | undefined {
  const { unit } = INPUTS[id];
  const isConverted = first && isMeasurement(first) && first.quantity === id && first.written.unit !== unit;
  return isConverted && value && unit ? `= ${rangeText(value)} ${unit}` : undefined;
}

export function whenText(evidence: Evidence, now: number, calendar: Calendar): string | undefined {
  if (Number.isNaN(evidence.start)) return undefined;
  if (now - evidence.start > 28 * DAY) return dateText(evidence, calendar);
  const when = evidence.end > evidence.start ? dateText(evidence, calendar) : timeText(evidence.start);
  return `${when} (${ageText(evidence, now)})`;
}

export const BASIS_WORDS: Partial<Record<Basis, string>> = {
  derived: 'Calculated',
  'none-recorded': 'Assumed: none is coded in the record',
  assumed: 'Assumed by this site’s rule for what is not charted',
};

/** What the record holds that could not be used. */
export function setAside(
  { stale, unusable, doubt }: Reading,
  when: (evidence: Evidence) => string | undefined,
): string[] {
  const describe = (evidence: Evidence): string =>
    [
      isMeasurement(evidence) ? `${measurementLabel(evidence)} ${measurementText(evidence)}` : 'an entry',
      when(evidence),
      evidence.source,
    ]
      .filter(Boolean)
      .join(', ');
  return [
    doubt && capitalised(doubt),
    unusable && `Not used (${unusable.problem ?? 'unreadable'}): ${describe(unusable)}`,
    stale && `Too old to use: ${describe(stale)}`,
  ].flatMap((line) => line || []);
}
