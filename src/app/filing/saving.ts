// The steps of a save: read the chart again, show what would be written, write it, and read it back.
import { useMemo, useState } from 'preact/hooks';
import type { ChartReading } from '../../chart/read-chart.js';
import type { PatientActions, PatientState } from '../patient-state.js';
import { Problem } from '../problem.js';
import type { Context } from '../record.js';
import { SessionExpired } from '../smart/fhir-requests.js';
import { withFiled } from './filed.js';
import { type Filing, pendingIn, planOf } from './plan.js';
import { save } from './save.js';

export function useSaving(
  context: Context,
  chart: ChartReading,
  state: PatientState,
  { update, readAgain }: PatientActions,
) {
  const { record, entries, stored, filed } = state;
  const [step, setStep] = useState<'checking' | { openedAt: number }>();
  const openedAt = typeof step === 'object' ? step.openedAt : undefined;
  const filing = useMemo(
    () => ({ context, record, chart, entries, stored, filed, now: context.clock() }),
    [record, entries, stored, filed, openedAt],
  );
  // Until something has been filed there is nothing to compare with, and an entry is answered the sooner.
  const plan = useMemo(() => (filed?.length ? planOf({ ...filing, ticks: {} }) : undefined), [filing]);
  const isAssessmentFiled = plan?.riskAssessment === 'unchanged';
  const isSaved = plan ? isAssessmentFiled && pendingIn(plan).length === 0 : false;
  const onlyObservationsSaved = !plan && state.saves > 0 && Object.keys(entries).length === 0;

  async function begin(): Promise<void> {
    if (step !== undefined) return;
    setStep('checking');
    await readAgain();
    setStep({ openedAt: context.clock() });
  }

  async function saveAndReadBack(chosen: Filing): Promise<void> {
    try {
      const assessment = await save(chosen, (key, result) =>
        update((now) => ({ stored: new Map(now.stored).set(key, result) })),
      );
      update((now) => ({
        filed: assessment ? withFiled(now.filed ?? [], [assessment]) : now.filed,
        isRestored: false,
      }));
    } catch (error) {
      if (!(error instanceof SessionExpired)) throw error;
      update(() => ({ problem: error }));
      throw new Problem('The save did not finish', 'Your session has expired.');
    }
    void readAgain().then(() => update(({ saves }) => ({ saves: saves + 1 })));
  }

  return {
    state: step === 'checking' ? step : isSaved || onlyObservationsSaved ? ('saved' as const) : ('unsaved' as const),
    isAssessmentFiled,
    /** There while the preview is open. */
    filing: openedAt === undefined ? undefined : filing,
    begin: () => void begin(),
    save: saveAndReadBack,
    close: () => setStep(undefined),
  };
}
