import type { Narrative } from '../../cards/detail.js';
import { summaryOf } from '../../cards/summary.js';
import type { Json } from '../../common/json.js';
import type { Assessment } from '../../verdict/assessment.js';
import { patientLine, titleLine } from '../note.js';
import { IndicatorLabel } from './headline.js';
import { Paragraphs } from './paragraphs.js';
import { SMALL_PRINT } from './small-print.js';

interface Props {
  assessment: Assessment;
  narrative: Narrative;
  at: number;
  /** A calculator has none. */
  patient?: Json | undefined;
}

/** All that is printed. It is a table because a browser repeats a table's head on every page. */
export function Printout({ assessment, narrative, at, patient }: Props) {
  return (
    <table class="printout">
      <thead>
        <tr>
          <td>
            <b>{patient ? patientLine(patient) : 'Patient: ________________________________________'}</b>
            <p>{titleLine(assessment, at)}</p>
          </td>
        </tr>
      </thead>
      <tbody>
        <tr>
          <td>
            <IndicatorLabel indicator={assessment.verdict.indicator} />
            <p class="lead">{summaryOf(assessment)}</p>
            <Paragraphs narrative={narrative} />
            <p class="small">{SMALL_PRINT}</p>
          </td>
        </tr>
      </tbody>
    </table>
  );
}
