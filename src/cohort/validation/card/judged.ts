import { DAY, type Span } from '../../../common/calendar.js';
import type { Band } from '../../../scores/score.js';
import type { Indicator, Outlook, Reason } from '../../../verdict/verdict.js';
import type { Entrant } from '../study.js';
import type { Stay } from './stay.js';

/** The first release's cards have neither an outlook nor reasons. */
export interface FirstCard {
  readonly indicator: Indicator;
  readonly outlook: Outlook | undefined;
  readonly reasons: readonly Reason[] | undefined;
  readonly news2: Band | undefined;
  readonly isNews2Partial: boolean;
}

/** What validation keeps of one patient's cards. */
export interface JudgedPatient {
  /** Left out when a trial recorded none before the outcome. */
  readonly first: FirstCard | undefined;
  readonly stay: Stay | undefined;
}

/** Gives nothing for a patient who has no part in the card's figures. */
export type Judge = (entrant: Entrant) => JudgedPatient | undefined;

/** The cards that belong to this illness: from the day before presentation to the end of follow-up, or to a later event. */
export function followUpOf({ situation, eventTime = -Infinity }: Entrant, days: number): Span | undefined {
  const start = situation.presentation?.start;
  return start === undefined ? undefined : { start: start - DAY, end: Math.max(start + days * DAY, eventTime) };
}
