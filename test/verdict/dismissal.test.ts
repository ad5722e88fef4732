import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../src/common/calendar.js';
import { holds } from '../../src/verdict/dismissal.js';
import { type Changes, NOW, observation, wellChart } from '../support/resources.js';
import { judge, judgeWell, round } from '../support/verdict.js';

const WARNING: Changes = { spo2: 91, rate: 22, crp: 60, temperature: 37.5 };
const CRITICAL: Changes = { spo2: 87 };

function isQuiet(before: Changes, now: unknown[], elapsed = 10 * MINUTE, isDeferral = false) {
  const [dismissed, card] = [judgeWell(before), judge(now, undefined, undefined, NOW + elapsed)];
  const quiet = holds({ snapshot: dismissed.snapshot, time: NOW, isDeferral }, card.snapshot, NOW + elapsed);
  // Epic goes by the code alone, so it must change whenever the card is to return.
  if (!quiet && !isDeferral && elapsed < 24 * HOUR)
    expect(card.card.source.topic.code).not.toBe(dismissed.card.source.topic.code);
  return quiet;
}

test.each<[string, Changes, boolean]>([
  ['nothing has changed', {}, true],
  ['the patient is better', { spo2: 97, rate: 16 }, true],
  ['normal values move', { pulse: 88, systolic: 130, sodium: 136 }, true],
  ['abnormal ones move a little', { spo2: 90, rate: 23, crp: 68 }, true],
  ['the rate is up by 4', { rate: 26 }, false],
  ['the pulse gains a point', { pulse: 91 }, false],
  ['the temperature gains a point', { temperature: 38.1 }, false],
  ['oxygen is started', { flow: 1 }, false],
  ['the GCS falls', { gcs: 14 }, false],
  ['the CRP is up by a fifth', { crp: 72 }, false],
  ['the sodium falls', { sodium: 131 }, false],
  ['the platelets fall', { platelets: 110 }, false],
])('a dismissed warning, when %s', (_name, changes, quiet) => {
  expect(isQuiet(WARNING, wellChart({ ...WARNING, ...changes }))).toBe(quiet);
});

test('a dismissed warning returns with more oxygen or a worse result, though no band moves', () => {
  expect(isQuiet({ flow: 6 }, wellChart({ flow: 7 }))).toBe(false);
  expect(isQuiet({ sodium: 119 }, wellChart({ sodium: 115 }))).toBe(false);
  expect(isQuiet({ sodium: 119 }, wellChart({ sodium: 156 }))).toBe(false);
  expect(isQuiet(WARNING, [...wellChart(WARNING), observation('2524-7', 5, 'mmol/L')])).toBe(false);
});

test('a dismissal lasts a day, and "not now" an hour', () => {
  const after = (elapsed: number, isDeferral?: boolean) => isQuiet({}, wellChart(), elapsed, isDeferral);
  expect([after(24 * HOUR - 1), after(24 * HOUR), after(HOUR - 1, true), after(HOUR, true)]).toEqual([
    true,
    false,
    true,
    false,
  ]);
});

test('a dismissed critical card returns with a lower SpO2, with any newer critical observations, and after an hour', () => {
  expect(isQuiet(CRITICAL, wellChart(CRITICAL), HOUR - 1)).toBe(true);
  expect(isQuiet(CRITICAL, wellChart(CRITICAL), HOUR)).toBe(false);
  expect(isQuiet(CRITICAL, wellChart({ spo2: 62 }))).toBe(false);
  expect(isQuiet(CRITICAL, [...wellChart(CRITICAL), ...round(0, { spo2: 88 })])).toBe(false);
  expect(isQuiet(CRITICAL, [...wellChart(CRITICAL), ...round(0)])).toBe(true);
});

test('the topic code does not follow a normal value', () => {
  const code = (changes: Changes) => judgeWell(changes).card.source.topic.code;
  expect(code({ pulse: 60, crp: 1 })).toBe(code({ pulse: 85, crp: 2 }));
});
