// The assessment in words: for the clipboard, the printer and the RiskAssessment's note.
import { type Narrative, narrativeOf, paragraphsOf } from '../cards/detail.js';
import { summaryOf } from '../cards/summary.js';
import type { Json } from '../common/json.js';
import type { Assessment } from '../verdict/assessment.js';
import { type Entries, entryText, givenIn, type Remarks, type Values } from './entries.js';
import { detailsOf, nameOf } from './patient-details.js';
import { fullTimeText } from './times.js';

export interface Noted {
  readonly assessment: Assessment;
  readonly entries: Entries;
  readonly entered: Values;
  readonly queries?: Remarks;
}

export function narrativeWithEntries(
  { assessment, entries, entered, queries = {} }: Noted,
  more: Narrative = [],
): Narrative {
  const byHand = givenIn(entries).map((id) => entryText(id, entries, entered));
  const own: Narrative = [
    ['Entered by hand', byHand.join('; ')],
    ['Queried', Object.values(queries).join(' ').replace(/\.$/, '')],
    ...more,
  ];
  return [...narrativeOf(assessment), ...own.filter(([, text]) => text !== '')];
}

export const patientLine = (patient: Json): string => [nameOf(patient), ...detailsOf(patient)].join('; ');

export const titleLine = ({ panel }: Assessment, at: number): string =>
  `${panel.definition.title}, ${fullTimeText(at)}`;

/** It names its patient, since a clipboard can be pasted into any chart. */
export function noteOf(assessment: Assessment, narrative: Narrative, at: number, patient?: Json): string {
  const heading = [titleLine(assessment, at), ...(patient ? [patientLine(patient)] : [])];
  return [heading.join('\n'), summaryOf(assessment), ...paragraphsOf(narrative)].join('\n\n');
}
