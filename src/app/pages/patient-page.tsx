import { useState } from 'preact/hooks';
import { capitalised } from '../../common/text.js';
import { asProblem, type Problem } from '../problem.js';
import { type Context, type PatientRecord, readRecord } from '../record.js';
import { ProblemNotice } from '../view/notice.js';
import { PatientHeading } from '../view/patient-heading.js';
import { RefusedNotice } from '../view/record-notices.js';
import { AssessmentPage } from './assessment-page.js';

export function PatientPage({ context, first }: { context: Context; first: PatientRecord }) {
  const [record, setRecord] = useState(first);
  const [problem, setProblem] = useState<Problem>();
  const [isReading, setReading] = useState(false);

  async function readAgain(): Promise<PatientRecord | undefined> {
    if (isReading) return;
    setReading(true);
    setProblem(undefined);
    try {
      const fresh = await readRecord(context, record);
      setRecord(fresh);
      return fresh;
    } catch (error) {
      setProblem(asProblem(error));
    } finally {
      setReading(false);
    }
  }

  const { outcome, patient } = record;
  if (outcome.status === 'eligible') {
    return (
      <AssessmentPage context={context} record={record} chart={outcome} reread={{ readAgain, isReading, problem }} />
    );
  }
  return (
    <>
      <header class="banner">
        <PatientHeading patient={patient} />
      </header>
      <main class="lone panel stack">
        <div>
          <h2>{outcome.status === 'ineligible' ? 'No scores for this patient' : 'The chart could not be read'}</h2>
          <p class="muted">
            {capitalised(outcome.reason)}.{' '}
            {outcome.status === 'ineligible' &&
              'The scores are for living adults with COVID-19 confirmed in the last 28 days.'}
          </p>
        </div>
        <RefusedNotice refused={record.refused} />
        {problem && <ProblemNotice problem={problem} />}
        <div class="buttons">
          <button class="button primary" aria-disabled={isReading} onClick={() => void readAgain()}>
            Read the chart again
          </button>
          <a class="button" href="calculator">
            Use the calculator
          </a>
        </div>
      </main>
    </>
  );
}
