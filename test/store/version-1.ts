import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { openStore } from '../../src/store/store.js';
import { runCli } from '../support/cli.js';
import { NOW, wellChart } from '../support/resources.js';
import { TestService } from '../support/service.js';

export const VERSION_1_SQL = readFileSync(new URL('version-1.sql', import.meta.url), 'utf8');

/** Everything in version-1.sql must keep its meaning in every later release. */
export async function expectVersion1Works(database: string): Promise<void> {
  const { stdout } = await runCli(['audit', '--format', 'json'], { env: { PROGNOSIS_DATABASE: database } });
  expect(JSON.parse(stdout)).toMatchObject({
    patient: 'p1',
    card: { indicator: 'warning' },
    chart: { inputs: { 'respiratory-rate': { value: 26 } } },
    feedback: [{ outcome: 'overridden', comment: 'Synthetic comment' }],
  });

  const store = await openStore(database);
  expect(await store.claimToken('https://ehr.example.org', 'used-once', NOW)).toBe(false);
  await store.close();

  await using service = await new TestService().start({ database });
  expect((await service.open(wellChart({ rate: 26 }), 'priority')).body).toEqual({ cards: [] });
  expect((await service.open(wellChart({ spo2: 85 }), 'priority')).card).toBeDefined();
}
