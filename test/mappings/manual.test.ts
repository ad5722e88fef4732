// The examples in docs/mappings.md, run through the service.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { CONCEPTS } from '../../src/chart/concepts.js';
import { readConfig } from '../../src/site/config.js';
import type { Scored } from '../../src/scores/evaluate.js';
import { answer, condition, DAYS, observation, wellChart } from '../support/resources.js';
import { useService } from '../support/service.js';

const manual = readFileSync(new URL('../../docs/mappings.md', import.meta.url), 'utf8');
const folder = mkdtempSync(join(tmpdir(), 'prognosis-mappings-'));
for (const [, name = '', text = ''] of manual.matchAll(/`(\w+\.json)`\n\n```json\n([^`]+)```/g)) {
  writeFileSync(join(folder, name), text);
}
afterAll(() => {
  rmSync(folder, { recursive: true });
});

const local = (code: string): string => `https://ehr.example.org/${code}`;

describe('the manual', () => {
  const shipped = useService();
  const extended = useService(() => readConfig(join(folder, 'config.json')));

  it('names every concept', () => {
    expect(CONCEPTS.filter((concept) => !manual.includes(`\`${concept}\``))).toEqual([]);
  });

  // Points from the published tables. The well chart scores none, except one for age in RCOS.
  it.each([
    ['a local test', '4c', 2, [...wellChart({ crp: null }), observation(local('labs|CRP1'), 120, 'mg/L')]],
    ['a local answer', 'news2', 2, [...wellChart(), answer(local('flowsheet|O2DEV'), local('devices|NC'))]],
    ['an alias', '4c', 1, [...wellChart(), condition(local('diagnoses|E119'), 400 * DAYS)]],
    ['a ValueSet', '4c', 1, [...wellChart(), condition(local('problems|ONC-17'), 400 * DAYS)]],
    ['a spelling', 'rcos', 8, [...wellChart(), observation('731-0', 0.4, 'TH/CMM')]],
  ])('adds %s', async (_, score, points, chart) => {
    expect((await extended.open(chart)).scores[score]).toMatchObject({ low: points, high: points });
    expect(((await shipped.open(chart)).scores[score] as Scored).low).toBeLessThan(points);
  });

  it('switches off a shipped code', async () => {
    const chart = [...wellChart(), observation('2708-6', 85, '%')];
    expect(((await shipped.open(chart)).scores.news2 as Scored).high).toBe(3);
    expect(((await extended.open(chart)).scores.news2 as Scored).high).toBe(0);
  });

  it('sets a reference limit', async () => {
    // 500 U/L is over 700/414 of the default 250, and under that share of 480. Age gives the other point.
    const chart = wellChart({ ldh: 500 });
    expect(((await shipped.open(chart)).scores.rcos as Scored).high).toBe(2);
    expect(((await extended.open(chart)).scores.rcos as Scored).high).toBe(1);
  });
});
