// What has become, or will become, of the user's entries.
import { INPUTS } from '../../chart/catalogue.js';
import { listText } from '../../common/text.js';
import { type Entries, entryText, givenIn, interpret } from '../entries.js';
import { mayHoldEntries } from '../held-entries.js';
import { Problem } from '../problem.js';
import { SessionExpired } from '../smart/fhir-requests.js';
import { timeText } from '../times.js';
import type { Worksheet } from '../worksheet.js';
import { Notice, ProblemNotice } from './notice.js';

interface Props {
  superseded: Entries;
  sheet: Worksheet;
  reinstate: () => void;
  dismiss: () => void;
}

export function SupersededNotice({ superseded, sheet, reinstate, dismiss }: Props) {
  const ids = givenIn(superseded).filter((id) => !sheet.given.includes(id));
  if (ids.length === 0) return null;
  const { entered } = interpret(superseded, sheet.charted.situation, sheet.rules);
  const texts = ids.map((id) => `${entryText(id, superseded, entered)} (${timeText(superseded[id]?.at ?? 0)})`);
  return (
    <Notice tone="warning">
      The chart has a later value for {listText(ids.map((id) => INPUTS[id].label))}, which has replaced your entry:{' '}
      {listText(texts)}.
      <div class="buttons">
        <button class="button" onClick={reinstate}>
          Use my entry
        </button>
        <button class="button quiet" onClick={dismiss}>
          Keep the chart’s
        </button>
      </div>
    </Notice>
  );
}

/** An expired session, with what that means for the entries. */
export function ReadProblem({ problem, hasEntries }: { problem: Problem; hasEntries: boolean }) {
  if (!(problem instanceof SessionExpired) || !hasEntries) return <ProblemNotice problem={problem} />;
  const entries = mayHoldEntries()
    ? 'Your entries will be there, if that is within an hour.'
    : 'Copy the note first, to keep your entries.';
  return <ProblemNotice problem={new Problem(problem.title, `${problem.advice} ${entries}`, problem.retry)} />;
}
