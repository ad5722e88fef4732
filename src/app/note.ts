import type { Assessment } from '../verdict/assessment.js';
import { detailOf } from '../cards/detail.js';
import { summaryOf } from '../cards/summary.js';
import type { Json } from '../common/json.js';
import { detailsOf, nameOf } from './patient-details.js';
import { fullTimeText } from './times.js';

/** The card as plain text. It names its patient, since a clipboard can be pasted into any chart. */
export function noteOf(assessment: Assessment, at: number, patient?: Json): string {
  const heading = [`${assessment.panel.definition.title}, ${fullTimeText(at)}`];
  if (patient) heading.push([nameOf(patient), ...detailsOf(patient)].join('; '));
  return [heading.join('\n'), summaryOf(assessment), detailOf(assessment).replaceAll('**', '')].join('\n\n');
}
