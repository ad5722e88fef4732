// What raised the cards, in all and day by day.
import type { Calendar } from '../../common/calendar.js';
import type { Reason } from '../../verdict/verdict.js';
import type { ExportedEntry } from './entry.js';

/** The first release's cards give no reasons. */
type RecordedReason = Reason | 'not-recorded';

export interface ReasonTotal {
  readonly service: string;
  readonly reason: RecordedReason;
  readonly cards: number;
  readonly patients: number;
  /** The cards that would have been `info` without it. */
  readonly alone: number;
}

export interface DayOfCards {
  readonly day: string;
  readonly service: string;
  cards: number;
  raised: number;
  /** Cards by reason. One card may have several. */
  readonly reasons: Partial<Record<RecordedReason, number>>;
}

interface Running {
  readonly service: string;
  readonly reason: RecordedReason;
  readonly patients: Set<string>;
  cards: number;
  alone: number;
}

export class ReasonCounter {
  private readonly totals = new Map<string, Running>();
  private readonly days = new Map<string, DayOfCards>();

  constructor(private readonly calendar: Calendar) {}

  add({ service = '', patient = '', time = '', card, verdict }: ExportedEntry): void {
    const day = this.calendar.isoDate(Date.parse(time));
    const today = this.days.get(`${day} ${service}`) ?? { day, service, cards: 0, raised: 0, reasons: {} };
    this.days.set(`${day} ${service}`, today);
    today.cards++;
    if ((card?.indicator ?? 'info') === 'info') return;
    today.raised++;
    const reasons = verdict?.reasons ?? (['not-recorded'] as const);
    for (const reason of reasons) {
      today.reasons[reason] = (today.reasons[reason] ?? 0) + 1;
      const key = `${reason} ${service}`;
      const total = this.totals.get(key) ?? { service, reason, patients: new Set(), cards: 0, alone: 0 };
      this.totals.set(key, total);
      total.cards++;
      total.patients.add(patient);
      if (reasons.length === 1) total.alone++;
    }
  }

  result(): { reasons: ReasonTotal[]; byDay: DayOfCards[] } {
    const reasons = [...this.totals.values()]
      .map(({ service, reason, cards, patients, alone }) => ({
        service,
        reason,
        cards,
        patients: patients.size,
        alone,
      }))
      .sort((a, b) => a.service.localeCompare(b.service) || b.cards - a.cards);
    return { reasons, byDay: [...this.days.values()] };
  }
}
