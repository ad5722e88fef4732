// Whether a diagnosis is one that we know to be harmless, and what to call it.
import { fieldsOf, listOf, textOf } from '../../common/json.js';
import type { Concept, Meaning } from '../concepts.js';
import type { Terminology } from '../terminology.js';

/** These are harmless without being listed again. Their acute forms, such as ketoacidosis, are `not:harmless`. */
// prettier-ignore
const HARMLESS: ReadonlySet<Meaning> = new Set<Concept>([
  'harmless', 'covid-19', 'sars-cov-2-detected', 'dyspnoea', 'respiratory-failure',
  'chronic-respiratory-disease', 'liver-disease', 'dementia', 'neurological-disease', 'connective-tissue-disease',
  'diabetes', 'hiv', 'malignancy', 'obesity', 'ckd-stage-4', 'ckd-stage-5', 'dependency', 'smoker', 'never-smoker',
  'sleep-apnoea', 'long-term-oxygen', 'palliative-care', 'comfort-care', 'treatment-limit', 'for-resuscitation',
]);

/** These are never harmless, whatever else the code means. */
// prettier-ignore
const ACUTE: ReadonlySet<Meaning> = new Set<Concept>([
  'sepsis', 'shock', 'septic-shock', 'pulmonary-embolism', 'life-threatening-arrhythmia', 'confusion', 'coma', 'bleeding',
]);

const ADMITS: readonly Meaning[] = ['heart-failure', 'atrial-fibrillation', 'arrhythmia', 'angina'];

/** Long-term on a problem list, but acute as the reason for coming to hospital. */
export const isAcuteAsReason = (meanings: readonly Meaning[]): boolean =>
  meanings.some((meaning) => ADMITS.includes(meaning));

const isListed = (meanings: readonly Meaning[]): boolean => meanings.some((meaning) => HARMLESS.has(meaning));
const isRuledOut = (meaning: Meaning): boolean => meaning === 'not:harmless' || ACUTE.has(meaning);

/** A flare is often given the code of the long-term disease, or a sepsis that of a fever, and told only in words. */
const FLARE =
  /exacerbation|decompensat|flare|crisis|hypertensive emergency|ketoacidosis|\bcoma\b|status epilepticus|acute.on.chronic|\bsepsis/i;
const DENIAL = /\b(?:without|w\/o|no|not)\b/i;
const tellsOfFlare = (name: unknown): boolean =>
  typeof name === 'string' && FLARE.test(name) && FLARE.test(name.split(DENIAL, 1)[0] ?? '');

/** The words of an entry that has no code in a system that we know. */
function wordsOf(code: unknown, terminology: Terminology): string | undefined {
  const { coding, text } = fieldsOf(code);
  return terminology.knowsSystemOf(code) ? undefined : textOf(text ?? fieldsOf(listOf(coding)[0]).display);
}

/** As in "32 weeks pregnant" and "Twin pregnancy, third trimester". Only the start is matched, so "not pregnant" is not. */
const PREGNANT =
  /^(?:currently |\d\d?(?:\+\d)? ?(?:weeks?|wks?|\/40)'? (?:of )?)?(?:(?:intrauterine|normal|single|twin|high.risk) )?(?:pregnan(?:t|cy)|gestation)(?:$|[ ,(-]{1,3}(?:at )?(?:\d\d?(?:\+\d)? ?(?:w|\/40)|(?:first|second|third) trimester))/i;

/** Pregnancy changes the limits for a warning, so it is taken even from words. */
export function conceptsInWords(code: unknown, terminology: Terminology): Concept[] {
  const words = wordsOf(code, terminology)?.trim() ?? '';
  return PREGNANT.test(words) || terminology.answerIn(words).includes('pregnancy') ? ['pregnancy'] : [];
}

const MOST_COMPLAINTS = 6;

/** A list, such as "cough, fever", is harmless only if each of its items is. */
function isHarmlessInWords(words: string, terminology: Terminology): boolean {
  const isKnown = (text: string): boolean => terminology.answerIn(text).includes('harmless');
  const items = words.split(/, and |[,;/&]| and | with /i, MOST_COMPLAINTS + 1);
  return isKnown(words) || (items.length <= MOST_COMPLAINTS && items.every(isKnown));
}

/**
 * Whether a diagnosis is harmless. `meanings` are those of all its codings. Our ICD-10 list is complete, so an ICD-10
 * code that is not on it makes the diagnosis count. Our SNOMED CT list is only a sample, so an unlisted SNOMED CT code
 * does not overrule a harmless code beside it.
 */
export function isHarmless(code: unknown, meanings: readonly Meaning[], terminology: Terminology): boolean {
  const { coding, text } = fieldsOf(code);
  const codings = listOf(coding).map(fieldsOf);
  if (meanings.length === 0) return isHarmlessInWords(wordsOf(code, terminology) ?? '', terminology);
  if (!isListed(meanings) || meanings.some(isRuledOut) || tellsOfFlare(text)) return false;
  return !codings.some(({ system, code: id, display }) => {
    if (tellsOfFlare(display)) return true;
    if (codings.length === 1 || typeof system !== 'string' || !terminology.matchesByPrefix(system)) return false;
    return !isListed(terminology.lookUp(system, textOf(id) ?? ''));
  });
}

/** ICD-10's symptoms, external causes, circumstances and organisms. */
const NO_DISEASE = /^(?:[RV-Z]|B9[5-7])/i;

/** A vague diagnosis is one that we cannot read, that names no disease, or that may well be the work of COVID-19. */
export function otherConcept(code: unknown, meanings: readonly Meaning[], terminology: Terminology): Concept {
  const standard = listOf(fieldsOf(code).coding)
    .map(fieldsOf)
    .filter(({ system }) => terminology.shipsSystem(textOf(system) ?? ''));
  const namesNoDisease = standard.some(({ system, code: id, display }) =>
    terminology.matchesByPrefix(textOf(system) ?? '')
      ? NO_DISEASE.test(textOf(id) ?? '')
      : textOf(display)?.endsWith('(finding)'),
  );
  const isUnread = standard.length === 0 && meanings.length === 0;
  const isOfCovid = meanings.includes('covid-19') || meanings.includes('confusion');
  return isUnread || namesNoDisease || isOfCovid ? 'vague-diagnosis' : 'other-diagnosis';
}

// A name goes on a card and into the audit trail. So it is never the entry's free text, and it holds no markup.
const PLAIN_NAME = /^\p{L}[\p{L}\d '+/-]{0,254}$/u;
const PLAIN_CODE = /^[A-Z]?\d[\dA-Z.]{1,17}$/;
const LONGEST_NAME = 60;
/** Concepts whose own name tells a clinician more than a code does, the most telling first. */
// prettier-ignore
const NAMED_WELL: readonly Concept[] = [
  'septic-shock', 'shock', 'sepsis', 'coma', 'life-threatening-arrhythmia', 'pulmonary-embolism', 'myocardial-infarction',
  'cerebrovascular-disease', 'respiratory-failure', 'liver-failure', 'bleeding', 'heart-failure', 'pulmonary-oedema',
  'pericardial-effusion', 'atrial-fibrillation', 'arrhythmia', 'confusion', 'neutropenia',
];

/** What the start of an ICD-10 code tells, for one that comes with no display. */
// prettier-ignore
const KINDS: readonly (readonly [RegExp, string])[] = [
  [/^S72\.?[012]/, 'hip fracture'], [/^S\d2/, 'fracture'], [/^S/, 'injury'], [/^[AB]\d\d/, 'infection'],
  [/^I\d\d/, 'circulatory disorder'], [/^J\d\d/, 'respiratory disorder'], [/^K\d\d/, 'digestive disorder'],
  [/^N\d\d/, 'genitourinary disorder'], [/^O\d/, 'obstetric disorder'], [/^R\d\d/, 'finding'],
];

function plainName(display: unknown): string | undefined {
  const name = textOf(display)
    ?.replace(/ [([][^()[\]]*[)\]]/g, '')
    .split(/[,;]|\.$/, 1)[0]
    ?.trim();
  if (!name || !PLAIN_NAME.test(name)) return undefined;
  const short = name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME).replace(/ \S*$/, '')}…` : name;
  // "COPD" and "Crohn's disease" keep their capitals.
  return short.replace(/^\p{Lu}(?=\p{Ll}+(?:[ /-]|$))/u, (letter) => letter.toLowerCase());
}

/** The name for a card, in lower case: a coding's display without its qualifiers, else our concept, else the code. */
export function nameOfDiagnosis(
  code: unknown,
  meanings: readonly Meaning[],
  terminology: Terminology,
): string | undefined {
  const codings = listOf(fieldsOf(code).coding).map(fieldsOf);
  for (const { display } of codings) {
    const name = plainName(display);
    if (name) return name;
  }
  const concept = NAMED_WELL.find((known) => meanings.includes(known));
  if (concept) return concept.replace(/(?<!^life)-/g, ' ');
  const coding = codings.find((one) => PLAIN_CODE.test(textOf(one.code) ?? ''));
  if (!coding) return undefined;
  const id = textOf(coding.code) ?? '';
  const isIcd = terminology.matchesByPrefix(textOf(coding.system) ?? '');
  return `${KINDS.find(([codes]) => isIcd && codes.test(id))?.[1] ?? 'diagnosis'} ${id}`;
}
