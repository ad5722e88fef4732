import type { Assessment } from './assessment.js';
import { type Indicator, INDICATORS } from './cds-hooks.js';

/** How bad a card is, to tell whether one that was dismissed should speak again. Plain JSON. */
export interface Severity {
  readonly indicator: Indicator;
  /** Score id to the rank of the band that it certainly reaches. A score whose outcome has happened outranks all. */
  readonly bands: Readonly<Record<string, number>>;
}

const OUTCOME_REACHED = 9;

export function severityOf({ verdicts, news2, indicator }: Assessment): Severity {
  const bands: Record<string, number> = {};
  for (const { score, lowBand, stance } of [...verdicts, news2]) {
    if (score.advisory) continue;
    if (stance === 'not-applicable') bands[score.id] = OUTCOME_REACHED;
    else if (lowBand) bands[score.id] = score.bands.indexOf(lowBand);
    if (stance === 'outcome-met') bands[`${score.id}-outcome`] = OUTCOME_REACHED;
  }
  return { indicator, bands };
}

export function isWorse(now: Severity, dismissed: Severity): boolean {
  if (INDICATORS.indexOf(now.indicator) > INDICATORS.indexOf(dismissed.indicator)) return true;
  return Object.entries(now.bands).some(([id, rank]) => rank > (dismissed.bands[id] ?? 0));
}
