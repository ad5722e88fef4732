// The first page's answers about the scores.
import { count, decimal, inUnit, listed, patients, whole } from '../validation/figures.js';
import type { ScoreValidation, Validation } from '../validation/validate.js';
import { type Answer, said } from './answer.js';
import { agreementOf, whyInconclusive } from './findings.js';
import { nameOf } from './score-tables.js';

export function rankingAnswer(validation: Validation): Answer | undefined {
  const { best, tied, scores, n, tooFewEvents } = validation.ranking;
  if (scores.length < 2) return undefined;
  const question = 'Which score ranks patients best?';
  const withArea = (ids: readonly string[]): string =>
    listed(
      scores
        .filter(({ id }) => ids.includes(id))
        .map(({ id, auroc }) => `${nameOf(validation, id)} (${decimal(auroc?.estimate, 2)})`),
    );
  if (best === null || tooFewEvents) {
    const sentences = said(best !== null && `The highest AUROC was that of ${withArea([best])}, which may be chance.`);
    return { question, headline: 'This cohort cannot tell: there are too few events.', sentences };
  }
  const top = scores.find(({ id }) => id === best);
  const worse = scores
    .filter(({ id, flattered }) => id !== best && !flattered && !tied.includes(id))
    .map(({ id }) => id);
  const flattered = scores.filter((score) => score.flattered).map(({ id }) => id);
  const name = nameOf(validation, best);
  let headline = `${name} ranks them best.`;
  if ((top?.auroc?.low ?? 0) <= 0.5) headline = 'None is clearly better than chance.';
  else if (tied.length > 0)
    headline = `This cohort cannot tell between ${listed([best, ...tied].map((id) => nameOf(validation, id)))}.`;
  return {
    question,
    headline,
    sentences: said(
      `On the same ${patients(n)}, ${name} has the highest AUROC: ${decimal(top?.auroc?.estimate, 2)}, where 0.5 is chance and 1 is perfect.`,
      worse.length > 0 && `It is clearly ahead of ${withArea(worse)}.`,
      flattered.length > 0 && `Set aside, having been fitted on these patients: ${withArea(flattered)}.`,
    ),
  };
}

function whyNoRisk({ name, risk }: ScoreValidation, outcome: string): string {
  if (!risk) return `${name} gives no risk to judge.`;
  return risk.sameOutcome === false
    ? `${name} predicts ${risk.outcome}, so its risk cannot be judged on this outcome.`
    : `${name} predicts ${risk.outcome}. If “${outcome}” means that, say so with --outcome-is.`;
}

export function riskAnswer({ scores, outcome }: Validation, featured: ScoreValidation): Answer {
  const question = 'Are the risks too high or too low?';
  const judged = [featured, ...scores.filter((score) => score !== featured)].flatMap((score) => {
    const agreement = agreementOf(score);
    return agreement && !whyInconclusive(score) ? { score, ...agreement } : [];
  });
  const [first, ...others] = judged;
  const excuse = featured.risk?.sameOutcome
    ? featured.fittedOnThesePatients &&
      `${featured.name}’s risk was fitted on these patients, so it must be judged on others.`
    : whyNoRisk(featured, outcome.description);
  if (!first) {
    const own = !featured.fittedOnThesePatients && agreementOf(featured);
    const headline = `This cohort cannot tell${featured.estimate.tooFewEvents ? ': there are too few events' : ''}.`;
    return { question, headline, sentences: said(excuse, own && `For ${featured.name}: ${own.figures}.`) };
  }
  const owner = ({ name, risk }: ScoreValidation): string =>
    `${name}’s ${risk?.source === 'local' ? 'local ' : ''}risk`;
  return {
    question,
    headline: `${owner(first.score)} is ${first.level} on average: ${first.figures}.`,
    sentences: said(
      first.spread,
      (first.level !== 'about right' || first.spread !== undefined) &&
        'Recalibrating would correct this for patients like these.',
      ...others.map(({ score, level, figures }) => `${owner(score)} is ${level} (${figures}).`),
      excuse,
    ),
  };
}

/** How far along a score's list of cut-offs the two that are offered lie. */
const STEP = 2;

export function cutOffAnswer({ alerts }: Validation, score: ScoreValidation): Answer {
  const question = 'Which cut-off is in force?';
  const { name, cutOffInForce, estimate, bandCutOffs } = score;
  const place = estimate.cutOffs.findIndex(({ atLeast }) => atLeast === cutOffInForce?.atLeast);
  const inForce = estimate.cutOffs[place];
  if (!cutOffInForce || !inForce)
    return {
      question,
      headline: cutOffInForce ? `${name} applies to none of these patients.` : `${name} has no cut-off.`,
      sentences: [],
    };
  const [lowest] = bandCutOffs;
  const low =
    lowest !== undefined && lowest < inForce.atLeast
      ? `, and as ${estimate.bands[0]?.id ?? ''} under ${inUnit(score, lowest)}`
      : '';
  const cardAt = (cutOff: number) =>
    score.id === alerts.lead ? alerts.cutOffs.find(({ atLeast }) => atLeast === cutOff) : undefined;
  // The card's own tiers are the ones to tell, since a trial's may have come before results that the export has.
  const tier = cardAt(inForce.atLeast) && alerts.tiers.find(({ id }) => id === 'high');
  const [taken, all] = tier
    ? [tier, alerts]
    : [{ n: inForce.flagged, events: estimate.events - inForce.missedEvents }, estimate];
  const amongThem =
    all.events > 0 ? `, among them ${count(taken.events)} of the ${count(all.events)} with the outcome` : '';
  // A band cannot start under the one below it.
  const below = bandCutOffs.findLast((cutOff) => cutOff < inForce.atLeast) ?? -Infinity;
  const floor = estimate.cutOffs.findIndex(({ atLeast }) => atLeast > below);
  const others = [Math.max(floor, place - STEP), Math.min(estimate.cutOffs.length - 1, place + STEP)].flatMap(
    (index) => {
      const other = estimate.cutOffs[index];
      if (!other || index === place) return [];
      const [now, then] = [cardAt(inForce.atLeast), cardAt(other.atLeast)];
      const [more, events] =
        now && then
          ? [then.n - now.n, then.events - now.events]
          : [other.flagged - inForce.flagged, inForce.missedEvents - other.missedEvents];
      const [size, side] = [Math.abs(more), index < place ? 'more' : 'fewer'];
      const who =
        size === 0
          ? 'the same patients'
          : `${count(size)} ${side} ${size === 1 ? 'patient' : 'patients'}, of whom ${count(Math.abs(events))} had the outcome`;
      return `Were it to start at ${inUnit(score, other.atLeast)}, ${now ? 'the first card would be raised for' : 'it would take in'} ${who}.`;
    },
  );
  return {
    question,
    headline: `${name} counts as ${cutOffInForce.band} from ${score.unit === 'percent' ? 'a risk of ' : ''}${inUnit(score, inForce.atLeast)}${low}.`,
    sentences: said(
      `The ${cutOffInForce.band} band takes in ${patients(taken.n)} (${whole(taken.n / all.n)})${amongThem}.`,
      ...others,
    ),
  };
}
