import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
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

it('gives the same results, messages and exit code on two threads as on one', async () => {
  const [small, large] = [scratchFolder({ 'records.ndjson': records }), scratchFolder({ 'records.ndjson': records })];
  // It says nothing, and makes the export large enough for two threads.
  const padding = ndjson([{ resourceType: 'Binary', data: 'A'.repeat(1024 * 1024) }]);
  for (let megabytes = 0; megabytes < 260; megabytes++) appendFileSync(join(large, 'Binary.ndjson'), padding);
  const score = (cwd: string, format: string) => runCli(['score', '.', '--as-of', ago(0), '--format', format], { cwd });

  for (const format of ['csv', 'table']) expect(await score(large, format)).toEqual(await score(small, format));
  const result = await score(large, 'json');
  expect(result).toEqual(await score(small, 'json'));
  expect(result.code).toBe(2);
  expect(result.stderr).toMatch(/its Observation is malformed[^]*two Patients with one id/);
  const lines = jsonLines(result.stdout);
  expect(lines.map((line) => line.patient)).toEqual(Array.from({ length: COUNT }, (_, number) => `n${number}`));
  expect(lines[400]).toMatchObject({ verdict: { severity: 'severe' } });
});
