import { expect, it } from 'vitest';
import { runCli, scratchFolder } from '../support/cli.js';
import { ago, covid, observation, patient } from '../support/resources.js';
import { jsonLines, ndjson, renamed } from './read.js';

const COUNT = 900;

/** The patients from 256 to 511 and from 768 on fall to the second thread. */
const records = ndjson([
  ...Array.from({ length: COUNT }, (_, number) =>
    renamed(
      [
        patient(20 + (number % 70)),
        ...(number % 9 === 0 ? [] : [covid()]),
        observation('59408-5', number === 400 ? 80 : 96, '%'),
      ],
      `n${number}`,
    ),
  ).flat(),
  ...renamed([patient(60, { gender: 'male' })], 'n300'),
  ...renamed([observation('59408-5', 85, '%', 1, { code: 'damaged' })], 'n800'),
]);

/** It says nothing, and makes the export large enough for two threads. */
const padding = ndjson([{ resourceType: 'Binary', data: 'A'.repeat(1024 * 1024) }]).repeat(50);

it.each(['json', 'csv', 'table'])(
  'gives the same %s, messages and exit code on two threads as on one',
  async (format) => {
    const score = (files: Record<string, string>) =>
      runCli(['score', '.', '--as-of', ago(0), '--format', format], { cwd: scratchFolder(files) });
    const small = await score({ 'records.ndjson': records });
    const large = await score({ 'records.ndjson': records, 'Binary.ndjson': padding });
    expect(large).toEqual(small);
    expect(large.code).toBe(2);
    expect(large.stderr).toMatch(/its Observation is malformed[^]*two Patients with one id/);
    if (format !== 'json') return;
    const lines = jsonLines(large.stdout);
    expect(lines.map((line) => line.patient)).toEqual(Array.from({ length: COUNT }, (_, number) => `n${number}`));
    expect(lines[400]).toMatchObject({ verdict: { severity: 'severe' } });
  },
);
