// Exactly what will be written, shown before it is.
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { summaryOf } from '../../cards/summary.js';
import type { InputId } from '../../chart/catalogue.js';
import { capitalised } from '../../common/text.js';
import { entryText } from '../entries.js';
import { type Filing, pendingIn, type Plan, planOf, writesAnything } from '../filing/plan.js';
import { nameOf } from '../patient-details.js';
import { asProblem, type Problem } from '../problem.js';
import { timeText } from '../times.js';
import type { Worksheet } from '../worksheet.js';
import { Fold } from './fold.js';
import { Paragraphs } from './paragraphs.js';
import { Notice, ProblemNotice } from './notice.js';

interface Props {
  filing: Omit<Filing, 'ticks'>;
  sheet: Worksheet;
  save: (filing: Filing) => Promise<void>;
  close: () => void;
  /** What the read before this has turned up. */
  children: ComponentChildren;
}

const WHY_UNKNOWN: Record<Plan['unknown'][number]['why'], string> = {
  'no-scope': 'This EHR does not let the app file observations. Chart it in the EHR.',
  'no-form': 'The app cannot file this in a form that the card reads. Record it in the EHR.',
  unticked: 'It is not ticked above.',
  overruled: 'It will be filed, but something else in the chart overrules it. Correct that in the EHR.',
};

const NOT_FILED = {
  'no-scope': 'This EHR does not let the app file an assessment.',
  'no-prediction': 'None will be filed: too little is known for any score to give a prediction.',
  unchanged: 'Nothing has changed since the last one was filed, so it will not be filed again.',
};

function Assessment({
  plan: { riskAssessment, narrative, assessment },
  isLookedUp,
}: {
  plan: Plan;
  isLookedUp: boolean;
}) {
  if (typeof riskAssessment === 'string') return <p>{NOT_FILED[riskAssessment]}</p>;
  return (
    <>
      <blockquote>
        <b>{summaryOf(assessment)}</b>
        <Paragraphs narrative={narrative} />
      </blockquote>
      {!isLookedUp && <p class="small">Earlier assessments could not be looked up, so it may not be the only one.</p>}
    </>
  );
}

export function SaveDialog({ filing, sheet, save, close, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const [ticks, setTicks] = useState<Filing['ticks']>({});
  const [attempt, setAttempt] = useState<'saving' | Problem>();
  const plan = useMemo(() => planOf({ ...filing, ticks }), [filing, ticks]);
  const { drafts, unknown, riskAssessment } = plan;
  const isSaving = attempt === 'saving';
  const said = (ids: readonly InputId[]): string =>
    ids.map((id) => entryText(id, sheet.entries, sheet.entered)).join(', ');
  const resources = [
    ...pendingIn(plan).flatMap((draft) => draft.resources),
    ...(typeof riskAssessment === 'object' ? [riskAssessment] : []),
  ];

  async function confirm(): Promise<void> {
    if (isSaving) return;
    setAttempt('saving');
    try {
      await save({ ...filing, ticks });
      dialog.current?.close();
    } catch (error) {
      setAttempt(asProblem(error));
    }
  }

  return (
    <dialog
      ref={dialog}
      class="preview"
      aria-labelledby="preview-title"
      onClose={close}
      onCancel={(event) => isSaving && event.preventDefault()}
    >
      <h2 id="preview-title" tabIndex={-1} autofocus>
        Save to the chart{filing.record.patient && ` of ${nameOf(filing.record.patient)}`}
      </h2>
      <div class="stack contents" tabIndex={0}>
        {children}
        {Object.values(sheet.queries).map((query) => (
          <Notice key={query} tone="warning">
            {query}
          </Notice>
        ))}
        {drafts.length > 0 && (
          <section>
            <h3 class="group">Observations</h3>
            {drafts.map(({ ids, at, isTicked, isStored, isOptional }) => (
              <label key={ids[0]}>
                <input
                  type="checkbox"
                  checked={isTicked}
                  disabled={isStored || isSaving}
                  onChange={() => setTicks({ ...ticks, [ids[0]]: !isTicked })}
                />
                <span>
                  <b>{capitalised(said(ids))}</b>
                  {isOptional && (
                    <span class="small">
                      Tick only a result that was measured just now, and that the laboratory will not send.
                    </span>
                  )}
                </span>
                <span class="small">{isStored ? 'Filed' : timeText(at)}</span>
              </label>
            ))}
          </section>
        )}
        {unknown.length > 0 && (
          <Notice tone="warning">
            {[...new Set(unknown.map(({ why }) => why))].map((why) => (
              <p key={why}>
                <b>The card will not know: {said(unknown.flatMap((entry) => (entry.why === why ? entry.id : [])))}.</b>{' '}
                {WHY_UNKNOWN[why]}
              </p>
            ))}
            {summaryOf(plan.card) !== summaryOf(plan.assessment) && <p>The card will say: “{summaryOf(plan.card)}”</p>}
          </Notice>
        )}
        <section>
          <h3 class="group">Risk assessment</h3>
          <Assessment plan={plan} isLookedUp={filing.filed !== undefined} />
        </section>
        {resources.length > 0 && (
          <Fold title="Show as FHIR">{() => <pre>{JSON.stringify(resources, null, 2)}</pre>}</Fold>
        )}
      </div>
      {typeof attempt === 'object' && <ProblemNotice problem={attempt} />}
      <div class="buttons">
        <button class="button" aria-disabled={isSaving} onClick={() => isSaving || dialog.current?.close()}>
          {writesAnything(plan) && attempt === undefined ? 'Cancel' : 'Close'}
        </button>
        {writesAnything(plan) && (
          <button class="button primary" aria-disabled={isSaving} onClick={() => void confirm()}>
            {isSaving ? 'Saving…' : 'Save'}
          </button>
        )}
      </div>
    </dialog>
  );
}
