import type { Assessment } from './assessment.js';
import { ASSESSMENT_EXTENSION, type Card, type SelectionBehavior } from './cds-hooks.js';
import { detailOf } from './detail.js';
import { narrativeOf } from './narrative.js';
import type { Subject } from './risk-assessment.js';
import { type Severity, severityOf } from './severity.js';
import { type SuggestionOptions, suggestionsOf } from './suggestions.js';
import { summaryOf } from './summary.js';

export interface CardOptions extends SuggestionOptions {
  /** Epic knows only `any`, the default; a CDS Hooks 1.0 client only `at-most-one`. */
  readonly selectionBehavior?: SelectionBehavior | undefined;
  /** The SMART app's launch URL. */
  readonly appUrl?: string | undefined;
}

/** Epic remembers a dismissal under this code, and allows it 100 letters and digits. So it changes with any band. */
function topicCode({ panel, verdicts }: Assessment, { indicator, bands }: Severity): string {
  const open = verdicts.map(({ lowBand, highBand }) => (lowBand === highBand ? 's' : 'o')).join('');
  return `${panel.definition.id.replace(/[^A-Za-z0-9]/g, '').slice(0, 40)}${indicator}${Object.values(bands).join('')}${open}`.slice(
    0,
    100,
  );
}

export function cardOf(
  assessment: Assessment,
  subject: Subject,
  options: CardOptions = {},
): { card: Card; severity: Severity } {
  const { source, overrideReasons, wording, title } = assessment.panel.definition;
  const severity = severityOf(assessment);
  const narrative = narrativeOf(assessment);
  const card: Card = {
    uuid: crypto.randomUUID(),
    summary: summaryOf(assessment),
    indicator: assessment.indicator,
    detail: detailOf(assessment, narrative),
    source: {
      ...source,
      topic: { system: 'urn:prognosis-cds:topic', code: topicCode(assessment, severity), display: title },
    },
    extension: { [ASSESSMENT_EXTENSION]: { scores: assessment.verdicts.map(({ result }) => result) } },
  };
  // CDS Hooks forbids empty values, so each of these is there only when it holds something.
  const suggestions = suggestionsOf(assessment, subject, options, narrative);
  if (suggestions.length > 0) {
    card.suggestions = suggestions;
    card.selectionBehavior = options.selectionBehavior ?? 'any';
  }
  if (overrideReasons.length > 0) card.overrideReasons = overrideReasons;
  if (options.appUrl) card.links = [{ label: wording.appLink, url: options.appUrl, type: 'smart' }];
  return { card, severity };
}
