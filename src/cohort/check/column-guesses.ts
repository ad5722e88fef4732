// What a column that is not read may hold, by its header and its first cells.
import { isMeasureConcept, type MeasureConcept } from '../../chart/concepts.js';
import type { ChartRules } from '../../chart/rules.js';
import { isBlank, parseAnswer } from '../sources/tables/cell-text.js';
import type { TimeKey } from '../sources/tables/columns-file.js';
import { recognise, wordsIn } from '../sources/tables/names.js';
import type { Guesser } from './guess.js';

export interface GuessedInput {
  readonly name: string;
  readonly unit: string;
}

const LOINC_IN_NAME = /(?:^|[\s_(])(\d{3,6}-\d)(?:$|[\s_)])/;
const BRACKETED = /^(.*\S)\s*[[(]([^[\]()]*)[\])]$/;
const LONGEST_UNIT = 3;

/** The ways to part a name from a unit that is written into it, as in "crp_mg_l" or "pulse_per_min". */
function partings(header: string): (readonly [name: string, unit: string])[] {
  const [, name, bracketed] = BRACKETED.exec(header) ?? [];
  const words = wordsIn(header).split(' ');
  const tails = Array.from({ length: Math.min(LONGEST_UNIT, words.length - 1) }, (_, index) => index + 1);
  return [
    ...(name && bracketed ? [[name, bracketed] as const] : []),
    ...tails.flatMap((length) =>
      ['/', ' '].map((mark) => [words.slice(0, -length).join(' '), words.slice(-length).join(mark)] as const),
    ),
  ];
}

/** `unit` is one that is given apart from the name. */
export function guessInput(
  header: string,
  unit: string,
  guesser: Guesser,
  rules: ChartRules,
): GuessedInput | undefined {
  const coded = rules.terminology
    .lookUp('http://loinc.org', LOINC_IN_NAME.exec(header)?.[1] ?? '')
    .find(isMeasureConcept);
  const whole = coded ?? guesser.measureOf(header, unit);
  const spelt = (concept: MeasureConcept, given: string): GuessedInput => ({
    name: concept,
    unit: /feu|ddu/i.test(given) ? given : (rules.units.find(concept, given)?.display ?? ''),
  });
  if (whole) return recognise(whole).name === undefined ? undefined : spelt(whole, unit);
  for (const [name, given] of partings(header)) {
    const concept = guesser.measureOf(name, given);
    if (concept && recognise(concept).name) return spelt(concept, given);
  }
  return undefined;
}

const TIME_WORDS: readonly (readonly [TimeKey | 'death', RegExp])[] = [
  ['born', /birth/],
  ['death', /death|died|\bdod\b/],
  ['discharge', /disch/],
  ['presentation', /admi[st]|arriv|present/],
];

/** What a column of dates may be the time of. */
export const guessTime = (header: string): TimeKey | 'death' =>
  TIME_WORDS.find(([, words]) => words.test(wordsIn(header)))?.[0] ?? 'time';

export const isDeathHeader = (header: string): boolean =>
  /^(?:(?:in )?hospital )?(?:died|dead|death|deceased|mortality|expired?)(?: flag| in hospital)?$/.test(
    wordsIn(header),
  );

export const holdsAnswers = (cells: readonly string[]): boolean =>
  cells.some((cell) => !isBlank(cell)) && cells.every((cell) => parseAnswer(cell) !== undefined);
