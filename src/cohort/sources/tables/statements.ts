// What rows with times say that no fact can hold, such as an age or a history, and how it stood at a given time.
import { type InputId, INPUTS } from '../../../chart/catalogue.js';
import type { Clock } from '../../../chart/episode.js';
import type { ChartReading } from '../../../chart/read-chart.js';
import type { Entered } from '../../../chart/situation.js';
import { LABORATORY_HOURS, VITAL_HOURS } from '../../../chart/timeline.js';
import { DAY, HOUR } from '../../../common/calendar.js';
import { NO, YES } from '../../../common/range.js';
import { SUPPORT } from './row-facts.js';
import type { Entry } from './single-reading.js';

interface Statement {
  /** -Infinity for a row with no time. */
  readonly at: number;
  readonly entry: Entry;
}

/** These come and go, so the latest cell decides, for so many hours. Anything else that was once so stays so. */
const STATES: Partial<Record<InputId, number>> = {
  'septic-shock': Infinity,
  'acute-diagnosis': Infinity,
  'intensive-care-now': Infinity,
  'spo2-target-88-92': Infinity,
  'treatment-limit': Infinity,
  'palliative-care': Infinity,
  'reservoir-mask': VITAL_HOURS,
  'ventilated-now': VITAL_HOURS,
  'invasive-ventilation': VITAL_HOURS,
  'oxygen-increased': VITAL_HOURS,
  'critical-result': LABORATORY_HOURS,
};

function stateAt(all: readonly Statement[], hours: number, at: number, horizon: number): Entry | undefined {
  const last = all.findLast((said) => said.at <= at) ?? all.find((said) => said.at <= horizon);
  return last && (last.at === -Infinity || last.at >= at - hours * HOUR) ? last.entry : undefined;
}

function lastingAt(id: InputId, all: readonly Statement[], horizon: number): Entry | undefined {
  // A history holds from before the first row, whichever row it is written on.
  const isFromBefore = INPUTS[id].kind === 'history' || INPUTS[id].kind === 'demographic';
  const isKnown = ({ entry }: Statement): boolean => typeof entry === 'object';
  const soFar = all.filter(({ at }) => at <= horizon);
  const known = soFar.findLast(isKnown) ?? (isFromBefore ? all.find(isKnown) : undefined);
  if (!INPUTS[id].question) {
    // The first age is the one at presentation, and a count that is not known is its whole range.
    const exact = all.find(({ entry }) => typeof entry === 'object' && entry !== INPUTS[id].plausible);
    return (exact ?? known ?? all[0])?.entry;
  }
  if (soFar.some(({ entry }) => entry === YES) || known?.entry === YES) return YES;
  const unreadable = id === 'sex' ? undefined : soFar.find(({ entry }) => entry === 'unreadable');
  return (unreadable ?? known ?? (isFromBefore ? all : soFar)[0])?.entry;
}

export class Statements {
  private readonly byInput = new Map<InputId, Statement[]>();

  /** In order of time. */
  add(id: InputId, at: number, entry: Entry): void {
    const all = this.byInput.get(id) ?? [];
    this.byInput.set(id, all);
    const last = all.at(-1)?.entry;
    // Programs write NA for the cells that a later row leaves empty.
    if (last && entry === 'unknown') return;
    const isRepeat =
      last === entry ||
      (typeof last === 'object' && typeof entry === 'object' && last.low === entry.low && last.high === entry.high);
    if (!isRepeat || Number.isFinite(STATES[id])) all.push({ at: Number.isNaN(at) ? -Infinity : at, entry });
    if (id === 'intensive-care-now' && entry === YES) this.add('intensive-care', at, YES);
  }

  of(id: InputId): Entry[] {
    return this.byInput.get(id)?.map(({ entry }) => entry) ?? [];
  }

  /** At presentation the first day counts, as it does in a chart. */
  enteredAt({ at, presentation, recorded }: ChartReading, clock: Clock): Entered {
    const horizon = clock === 'presentation' ? presentation.end + DAY : at;
    const entered: Entered = {};
    for (const [id, all] of this.byInput) {
      const hours = STATES[id];
      const entry = hours === undefined ? lastingAt(id, all, horizon) : stateAt(all, hours, at, horizon);
      // What the patient breathes with is in the chart, which lacks only doubts and a ventilation that is over.
      const isCharted =
        recorded[id].value?.low === 1 || (typeof entry === 'object' && (id !== 'ventilation' || entry !== YES));
      if (entry && !(SUPPORT[id] && isCharted)) entered[id] = entry;
    }
    if (entered.ventilation === YES) entered['ventilated-now'] ??= NO;
    return entered;
  }
}
