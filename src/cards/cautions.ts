import { isYes } from '../chart/catalogue.js';
import { type Assessment, isInHospital, isPrognostic } from './assessment.js';
import { capitalised, listText } from '../common/text.js';
import { vulnerabilitiesOf } from './reassurance.js';
import { quotesPercentage } from './score-lines.js';
import { disagreement, namesOf } from './summary.js';

/** Sentences that change how this patient's scores should be read. */
export function cautionsOf(assessment: Assessment): string[] {
  const { inputs, isLate, situation, panel } = assessment;
  const { wording } = panel.definition;
  const vulnerabilities = vulnerabilitiesOf(inputs);
  const split = disagreement(assessment);
  return [
    split && `The scores disagree: high on ${namesOf(split.high)}, but not on ${namesOf(split.notHigh)}.`,
    vulnerabilities.length > 0 && `${capitalised(listText(vulnerabilities))}: ${wording.underestimate}`,
    isLate && `Day ${situation.dayOfIllness ?? 1} of illness since diagnosis: ${wording.lateStage}`,
    isYes(inputs, 'chronic-dialysis') && panel.inputs.includes('urea') && wording.dialysis,
    isYes(inputs, 'long-term-oxygen') && wording.longTermOxygen,
  ].filter((sentence) => typeof sentence === 'string');
}

/** What the numbers are, and what they are not. */
export function caveatsOf({ verdicts, situation, panel }: Assessment): string[] {
  const { wording } = panel.definition;
  const hasPercentages = verdicts.some(quotesPercentage);
  return [
    hasPercentages && wording.percentages,
    hasPercentages && !isInHospital(situation) && wording.primaryCare,
    verdicts.some((verdict) => isPrognostic(verdict) && ['low', 'not-high'].includes(verdict.stance)) &&
      wording.lowRisk,
  ].filter((sentence) => typeof sentence === 'string');
}
