import { useState } from 'preact/hooks';
import type { Assessment } from '../../verdict/assessment.js';
import { listText } from '../../common/text.js';
import type { Json } from '../../common/json.js';
import { INPUTS } from '../../chart/catalogue.js';
import { noteOf } from '../note.js';
import { asProblem, type Problem } from '../problem.js';
import { fullTimeText } from '../times.js';
import type { Worksheet } from '../worksheet.js';
import { Icon } from './icon.js';
import { Notice, ProblemNotice } from './notice.js';

interface Props {
  sheet: Worksheet;
  /** The time for which the assessment holds. */
  at: number;
  /** A calculator has none. */
  patient?: Json | undefined;
  /** Left out where the EHR does not allow it. */
  save?: (() => Promise<void>) | undefined;
}

/** An outcome belongs to one assessment. Only a failure is still shown once an entry has changed that. */
type Outcome = { of: Assessment } & (
  { kind: 'copied' | 'uncopied' | 'blocked' } | { kind: 'failed'; problem: Problem }
);

export function Actions({ sheet, at, patient, save }: Props) {
  const { assessment, given, problems } = sheet;
  const [last, setOutcome] = useState<Outcome>();
  const [saved, setSaved] = useState<Assessment>();
  const [isSaving, setSaving] = useState(false);
  const outcome = last?.of === assessment || last?.kind === 'failed' ? last : undefined;
  const note = (): string => noteOf(assessment, at, patient);
  const faulty = given.filter((id) => problems[id]).map((id) => INPUTS[id].label);
  const unlessFaulty = (action: () => unknown) => () => {
    if (faulty.length > 0) setOutcome({ of: assessment, kind: 'blocked' });
    else action();
  };

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(note());
      setOutcome({ of: assessment, kind: 'copied' });
    } catch {
      // An EHR's frame seldom has the clipboard permission.
      setOutcome({ of: assessment, kind: 'uncopied' });
    }
  }

  async function saveOnce(): Promise<void> {
    if (!save || isSaving || saved === assessment) return;
    setSaving(true);
    setOutcome(undefined);
    try {
      await save();
      setSaved(assessment);
    } catch (error) {
      setOutcome({ of: assessment, kind: 'failed', problem: asProblem(error) });
    }
    setSaving(false);
  }

  const isSaved = saved === assessment;
  return (
    <>
      <div class="buttons actions" aria-live="polite">
        {save && (
          <button class="button primary" aria-disabled={isSaving || isSaved} onClick={unlessFaulty(saveOnce)}>
            {isSaved && <Icon name="done" />}
            {isSaved ? 'Saved to chart' : isSaving ? 'Saving…' : 'Save to chart'}
          </button>
        )}
        <button class="button" onClick={unlessFaulty(copy)}>
          <Icon name={outcome?.kind === 'copied' ? 'done' : 'copy'} />
          {outcome?.kind === 'copied' ? 'Copied' : 'Copy note'}
        </button>
        <button class="button" onClick={unlessFaulty(() => print())}>
          <Icon name="print" /> Print
        </button>
      </div>
      <p class="printed">{fullTimeText(at)}</p>
      {outcome?.kind === 'failed' && <ProblemNotice problem={outcome.problem} />}
      {outcome?.kind === 'blocked' && (
        <Notice tone="warning">First correct or undo the entry for {listText(faulty)}.</Notice>
      )}
      {outcome?.kind === 'uncopied' && (
        <Notice tone="info">
          This browser would not let the app copy. The note is selected, ready for Ctrl+C.
          <textarea aria-label="Note text" readOnly rows={5} value={note()} ref={selectAll} />
          <button class="button quiet" onClick={() => setOutcome(undefined)}>
            Close
          </button>
        </Notice>
      )}
    </>
  );
}

function selectAll(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.select();
}
