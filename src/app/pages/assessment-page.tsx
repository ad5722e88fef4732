import { useEffect, useState } from 'preact/hooks';
import { listText } from '../../common/text.js';
import { rangeText } from '../../cards/phrases.js';
import { riskAssessmentOf } from '../../cards/risk-assessment.js';
import type { ChartReading } from '../../chart/read-chart.js';
import { type InputId, INPUTS } from '../../chart/catalogue.js';
import { overtaken } from '../entries.js';
import type { Problem } from '../problem.js';
import type { Context, PatientRecord } from '../record.js';
import { maySave, save } from '../smart/fhir-requests.js';
import { timeText } from '../times.js';
import { Actions } from '../view/actions.js';
import { CoursePanel } from '../view/course-panel.js';
import { Headline } from '../view/headline.js';
import { Icon } from '../view/icon.js';
import { InputsList } from '../view/inputs-list.js';
import { Notice, ProblemNotice } from '../view/notice.js';
import { PatientHeading } from '../view/patient-heading.js';
import { Questions } from '../view/questions.js';
import { AgeNotice, RefusedNotice, UnreadNotice } from '../view/record-notices.js';
import { Scores } from '../view/scores.js';
import { SmallPrint } from '../view/small-print.js';
import { useWorksheet } from '../worksheet.js';

interface Props {
  context: Context;
  record: PatientRecord;
  chart: ChartReading;
  reread: { readAgain: () => Promise<PatientRecord | undefined>; isReading: boolean; problem: Problem | undefined };
}

export function AssessmentPage({ context: { session, site, clock }, record, chart, reread }: Props) {
  const sheet = useWorksheet(chart, site);
  const { assessment, charted, given } = sheet;
  const { at, patient } = record;
  const [replaced, setReplaced] = useState<InputId[]>([]);
  // The inputs are most of the page, so the scores are painted a frame ahead of them.
  const [isPainted, setPainted] = useState(false);
  useEffect(() => setPainted(true), []);

  async function readAgain(): Promise<void> {
    const fresh = (await reread.readAgain())?.outcome;
    const ids = fresh?.status === 'eligible' ? overtaken(sheet.entries, chart.readings, fresh.readings) : [];
    if (ids.length > 0) sheet.undo(ids);
    setReplaced(ids);
  }
  const subject = { patientId: session.patientId, encounterId: session.encounterId, now: at };

  return (
    <>
      <header class="banner">
        <PatientHeading patient={patient} more={chart.age ? [`Age ${rangeText(chart.age)}`] : []} />
        <Actions
          sheet={sheet}
          at={at}
          patient={patient}
          save={maySave(session) ? () => save(session, riskAssessmentOf(assessment, subject, 'final')) : undefined}
        />
      </header>
      <main class="sheet stack">
        <div class="status small">
          <p>
            Day {chart.dayOfIllness} · Read {timeText(at)}
            {!maySave(session) && ' · This EHR does not let the app save'}
          </p>
          <button class="button quiet" aria-disabled={reread.isReading} onClick={() => void readAgain()}>
            <Icon name="refresh" /> {reread.isReading ? 'Reading…' : 'Read again'}
          </button>
          {given.length > 0 && (
            <button class="button quiet undo-all" onClick={() => sheet.undo(given)}>
              <Icon name="undo" /> Undo all
            </button>
          )}
        </div>
        {reread.problem && <ProblemNotice problem={reread.problem} />}
        {replaced.length > 0 && (
          <Notice tone="info">
            Newer results in the chart have replaced your entry for {listText(replaced.map((id) => INPUTS[id].label))}.
          </Notice>
        )}
        <AgeNotice at={at} clock={clock} />
        <Headline assessment={assessment} />
        <UnreadNotice assessment={assessment} />
        <RefusedNotice refused={record.refused} />
        <div class="columns">
          <div class="stack">
            <Questions key={at} sheet={sheet} />
            <Scores assessment={assessment} charted={charted} />
            <CoursePanel record={record} diagnosed={chart.diagnosis.start} scores={site.main.scores} />
          </div>
          {isPainted && <InputsList sheet={sheet} at={at} />}
        </div>
      </main>
      <SmallPrint />
    </>
  );
}
