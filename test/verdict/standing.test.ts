// What may be said of each score. The points are added up by hand from the tables in docs/scores.md.
import { expect, test } from 'vitest';
import { bandWords } from '../../src/cards/score-lines.js';
import { type Changes, condition, covid, DAYS, NO_LABS, patient, wellChart } from '../support/resources.js';
import { ICU, judge, judgeWell, NO_VITALS, TRANSPLANT } from '../support/verdict.js';

const SHOCK = condition('R65.21', 3);

function standingOf(id: string, { assessment }: ReturnType<typeof judge>) {
  const standing = assessment.standings.find(({ score }) => score.id === id);
  if (!standing) throw new Error(`No score ${id}.`);
  return standing;
}

// prettier-ignore
test.each<[string, string, Changes, unknown[], string, (string | undefined)?, number?]>([
  ['4c', '0', {}, [], 'low', 'low', 1.2],
  ['4c', '0, after a transplant', {}, [TRANSPLANT], 'withheld'],
  ['4c', '4', { age: 60 }, [], 'intermediate', 'intermediate', 9.9],
  ['4c', '4, after a transplant', { age: 60 }, [TRANSPLANT], 'intermediate', 'intermediate', 9.9],
  ['4c', '4, in septic shock', { age: 60 }, [SHOCK], 'withheld'],
  ['4c', '4, in intensive care', { age: 60 }, [ICU], 'withheld'],
  ['4c', '9, in septic shock', { age: 80, rate: 30 }, [SHOCK], 'high', 'high', 31.4],
  ['4c', '4, on the fourth day', { age: 60 }, [covid(3 * DAYS)], 'intermediate', 'intermediate'],
  ['4c', '4–6', { age: 60, crp: null }, [], 'intermediate', 'intermediate', 9.9],
  ['4c', '2–4', { age: 50, crp: null }, [], 'not-high', 'low to intermediate'],
  ['4c', '7–9', { age: 80, crp: null }, [], 'could-be-high', 'intermediate or higher'],
  ['4c', '4–9, with neither test', { age: 60, ...NO_LABS }, [], 'lacking'],
  ['4c', '9–14, with neither test', { age: 80, rate: 30, ...NO_LABS }, [], 'high', 'high', 31.4],
  ['4c', '11–16, with neither test', { age: 80, rate: 30, gcs: 14, ...NO_LABS }, [], 'high', 'high to very high'],
  ['rcos', '3', { rate: 22 }, [], 'intermediate', 'intermediate-low', 10.97],
  ['rcos', '3, after a transplant', { rate: 22 }, [TRANSPLANT], 'withheld'],
  ['rcos', '1, on oxygen', { flow: 2 }, [], 'outcome-met'],
  ['rcos', '11, on oxygen', { age: 70, crp: 120, flow: 2 }, [], 'outcome-met', 'very high'],
  ['caps-d', 'nothing, in septic shock', {}, [SHOCK], 'not-applicable'],
  ['pandemyc', 'a few percent', {}, [], 'unbanded'],
  ['pandemyc', 'a few percent, after a transplant', {}, [TRANSPLANT], 'withheld'],
  ['pandemyc', 'its worst bins', { age: 85, spo2: 78, crp: 250, creatinine: 2 }, [], 'unbanded'],
  ['news2', '5, in intensive care', { rate: 21, pulse: 111, temperature: 38.1 }, [ICU], 'intermediate', 'medium'],
  ['news2', '0–20', NO_VITALS, [], 'lacking'],
  ['news2', '3–20', { ...NO_VITALS, rate: 25 }, [], 'could-be-high', 'could be high'],
])('%s of %s', (id, _name, changes, more, stance, words, observed) => {
  const standing = standingOf(id, judgeWell(changes, ...more));
  expect([standing.stance, bandWords(standing), standing.observed]).toEqual([stance, words, observed]);
});

test('a score whose range covers over 60% of its scale says nothing, though it has its tests', () => {
  const ofUnknownAge = (changes: Changes) =>
    judge([patient(45, { birthDate: undefined }), ...wellChart(changes).slice(1)]);
  // 0–13 and 0–11 of 21.
  expect(standingOf('4c', ofUnknownAge(NO_VITALS)).stance).toBe('lacking');
  expect(standingOf('4c', ofUnknownAge({ ...NO_VITALS, gcs: 15 })).stance).toBe('could-be-high');
});

test('a middling tier is withheld in critical illness, and once the lead’s outcome has happened', () => {
  expect(judge(wellChart({ age: 60 }), '4c').tier).toBe('intermediate');
  expect(judge([...wellChart({ age: 60 }), SHOCK], '4c').tier).toBe('withheld');
  // RCOS 5: 4 for age and 1 for the pulse.
  expect(judge(wellChart({ age: 70, pulse: 100 }), 'rcos').tier).toBe('intermediate');
  expect(judge(wellChart({ age: 70, pulse: 100, flow: 2 }), 'rcos').tier).toBe('withheld');
});

test('a lead that does not apply gives no tier, and the summary says so', () => {
  const { tier, summary } = judge([...wellChart(), SHOCK], 'caps-d');
  expect([tier, summary]).toEqual(['unknown', expect.stringContaining('CAPS-D does not apply')]);
});
