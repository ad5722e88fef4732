import type { Assessment } from '../../verdict/assessment.js';
import type { Indicator } from '../../verdict/verdict.js';
import { summaryOf } from '../../cards/summary.js';
import { Icon } from './icon.js';

const WORDS = { info: 'Information', warning: 'Warning', critical: 'Critical' };

export function IndicatorLabel({ indicator }: { indicator: Indicator }) {
  return (
    <p class="indicator">
      <Icon name={indicator} /> {WORDS[indicator]}
    </p>
  );
}

/** The card's own summary, as it stands with the user's entries. */
export function Headline({ assessment }: { assessment: Assessment }) {
  return (
    <section
      class={`headline ${assessment.verdict.indicator}`}
      aria-label="Summary"
      aria-live="polite"
      aria-atomic="true"
    >
      <IndicatorLabel indicator={assessment.verdict.indicator} />
      <p class="summary">{summaryOf(assessment)}</p>
    </section>
  );
}
