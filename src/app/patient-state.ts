// One patient's record and the user's entries, which outlive any one reading of it.
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { ChartReading } from '../chart/read-chart.js';
import { type Entries, givenIn } from './entries.js';
import type { Stored } from './filing/create.js';
import { type Filed, findFiled, withFiled } from './filing/filed.js';
import { claimEntries, holdEntries } from './held-entries.js';
import { asProblem, type Problem } from './problem.js';
import { type Context, type PatientRecord, readRecord } from './record.js';
import { SessionExpired } from './smart/fhir-requests.js';
import { reconcile } from './superseded.js';

export interface PatientState {
  readonly record: PatientRecord;
  readonly entries: Entries;
  /** Entries that later values in the chart have taken the place of. */
  readonly superseded: Entries;
  /** Some of the entries come from a session that expired. */
  readonly isRestored?: boolean;
  readonly isReading?: boolean;
  /** Why the last read failed, or that the session is over. */
  readonly problem?: Problem | undefined;
  /** Undefined until they have been looked up. */
  readonly filed?: readonly Filed[] | undefined;
  /** The Observations that this view has filed, by identifier, and how many saves it has finished. */
  readonly stored: ReadonlyMap<string, Stored>;
  readonly saves: number;
}

export interface PatientActions {
  readonly update: (change: (state: PatientState) => Partial<PatientState>) => void;
  readonly readAgain: () => Promise<void>;
  /** The user's word that the superseded entries are true now. */
  readonly reinstate: () => void;
}

const chartOf = ({ outcome }: PatientRecord): ChartReading | undefined =>
  outcome.status === 'eligible' ? outcome : undefined;

function reconciled(
  state: PatientState,
  entries: Entries,
  before: ChartReading | undefined,
  record: PatientRecord,
  { site }: Context,
) {
  const after = chartOf(record);
  const { standing, superseded } = after
    ? reconcile(entries, before, after, site.rules)
    : { standing: entries, superseded: {} };
  return { record, entries: standing, superseded: { ...state.superseded, ...superseded } };
}

export function usePatient(context: Context, first: PatientRecord): [PatientState, PatientActions] {
  const [state, setState] = useState<PatientState>({
    record: first,
    entries: {},
    superseded: {},
    stored: new Map(),
    saves: 0,
  });
  const { actions, lookUpFiled } = useMemo(() => {
    const update: PatientActions['update'] = (change) => setState((now) => ({ ...now, ...change(now) }));
    async function lookUpFiled(): Promise<void> {
      const found = await findFiled(context);
      if (found) update(({ filed = [] }) => ({ filed: withFiled(filed, found) }));
    }
    let [latest, queue] = [first, Promise.resolve()];
    async function read(): Promise<void> {
      update(() => ({ isReading: true }));
      try {
        const [record] = await Promise.all([readRecord(context, latest), lookUpFiled()]);
        latest = record;
        // The entries are taken as they are now, since the user may have gone on typing.
        update((now) => ({
          ...reconciled(now, now.entries, chartOf(now.record), record, context),
          problem: undefined,
        }));
      } catch (error) {
        update(({ problem }) => ({ problem: problem instanceof SessionExpired ? problem : asProblem(error) }));
      }
      update(() => ({ isReading: false }));
    }
    function reinstate(): void {
      update(({ entries, superseded }) => {
        const renewed = Object.entries(superseded).map(
          ([id, entry]) => [id, { ...entry, at: context.clock() }] as const,
        );
        return { entries: { ...Object.fromEntries(renewed), ...entries }, superseded: {} };
      });
    }
    // One read at a time, so that a slow one cannot land on top of a newer one.
    return { actions: { update, reinstate, readAgain: () => (queue = queue.then(read)) }, lookUpFiled };
  }, [context]);

  useEffect(() => {
    void lookUpFiled();
    // Entries that wait to be filed are left for a view that can file them.
    if (context.isReadOnly) return;
    return claimEntries(context, (held) =>
      actions.update((now) => ({
        ...reconciled(now, { ...held, ...now.entries }, undefined, now.record, context),
        isRestored: true,
      })),
    );
  }, [context]);

  const isExpired = state.problem instanceof SessionExpired && !context.isReadOnly;
  useEffect(
    () => (isExpired && givenIn(state.entries).length > 0 ? holdEntries(context, state.entries) : undefined),
    [isExpired, state.entries],
  );
  return [state, actions];
}
