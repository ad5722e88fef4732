import type { Assessment } from './assessment.js';
import { cautionsOf, caveatsOf } from './cautions.js';
import { assumptionsText, unreadText } from './evidence.js';
import { scoreText } from './score-lines.js';
import type { Verdict } from './verdict.js';

/** What the card and the RiskAssessment both say, worded once. A part with nothing to say is empty. */
export interface Narrative {
  readonly signs: string;
  /** The scores that can be given. */
  readonly scores: readonly { readonly verdict: Verdict; readonly text: string }[];
  readonly cautions: string;
  readonly unread: string;
  readonly assumptions: string;
  readonly caveats: string;
}

export function narrativeOf(assessment: Assessment): Narrative {
  const { verdicts, news2, signs } = assessment;
  const shown = verdicts.filter(({ stance }) => stance !== 'lacking');
  if (!verdicts.includes(news2) && news2.stance !== 'lacking' && signs.findings.length > 0) shown.push(news2);
  return {
    signs: signs.findings.join(', '),
    scores: shown.map((verdict) => ({ verdict, text: scoreText(verdict, assessment) })),
    cautions: cautionsOf(assessment).join(' '),
    unread: unreadText(assessment),
    assumptions: assumptionsText(assessment),
    caveats: caveatsOf(assessment).join(' '),
  };
}
