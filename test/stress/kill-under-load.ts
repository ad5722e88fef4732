import { setTimeout } from 'node:timers/promises';
import { expect } from 'vitest';
import type { Card } from '../../src/cards/cds-hooks.js';
import { dismissal, HOOK_PATH, liveRequest, postJson, serve } from '../server/served.js';
import { storedEntries } from '../store/records.js';
import { scratchFolder } from '../support/cli.js';

const CLIENTS = 12;

/** Kills a busy service again and again, and then looks in its store for everything that got a 200. */
export async function expectNothingLostToKills(database: string, rounds: number): Promise<void> {
  const folder = scratchFolder({ 'config.json': { database, logLevel: 'warn' } });
  const request = await liveRequest();
  const cards: string[] = [];
  const feedback: string[] = [];
  const otherStatuses: number[] = [];
  let users = 0;

  async function callUntilCutOff(url: string): Promise<void> {
    for (;;) {
      const context = { ...request.context, userId: `Practitioner/${users++}` };
      const hook = await postJson(url + HOOK_PATH, { ...request, context });
      if (hook.status !== 200) otherStatuses.push(hook.status);
      const [{ uuid }] = ((await hook.json()) as { cards: [Card] }).cards;
      cards.push(uuid);
      const { status } = await postJson(`${url}${HOOK_PATH}/feedback`, dismissal(uuid));
      if (status === 200) feedback.push(uuid);
      else otherStatuses.push(status);
    }
  }

  for (let round = 0; round < rounds; round++) {
    const served = await serve(folder);
    const target = feedback.length + 60;
    const load = Promise.allSettled(Array.from({ length: CLIENTS }, () => callUntilCutOff(served.url)));
    await expect.poll(() => feedback.length, { timeout: 60_000 }).toBeGreaterThan(target);
    await setTimeout((round * 37) % 200);
    await served.stop('SIGKILL');
    await load;
  }

  const entries = await storedEntries(database);
  const feedbackCounts = new Map(entries.map(({ card, feedback: items }) => [card?.uuid, items.length]));
  expect(otherStatuses).toEqual([]);
  expect(cards.filter((uuid) => !feedbackCounts.has(uuid))).toEqual([]);
  expect(feedback.filter((uuid) => feedbackCounts.get(uuid) !== 1)).toEqual([]);
  console.log(
    `${rounds} kills: all ${cards.length} cards and ${feedback.length} feedback items that got a 200 are stored.`,
  );
}
