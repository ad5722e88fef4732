import { expect, it, onTestFinished, vi } from 'vitest';
import { type CardRecord, cardRow } from '../../src/store/cards.js';
import { StoreUnavailableError } from '../../src/store/errors.js';
import { HeldCards } from '../../src/store/held-cards.js';
import { ResilientStore } from '../../src/store/resilient-store.js';
import { SeenTokens } from '../../src/store/seen-tokens.js';
import type { Store } from '../../src/store/store.js';
import { cardRecord, noon, snapshot } from './records.js';

const failure = (code: string) => new StoreUnavailableError(Object.assign(new Error(), { code }));

/** Over a store whose every operation first awaits `gate`. */
function resilient(gate: (uuids: string[]) => Promise<unknown>, held?: HeldCards) {
  const [written, lost]: [string[], string[]] = [[], []];
  const write = (uuids: string[]) => gate(uuids).then(() => void written.push(...uuids));
  const store: Store = {
    recordCard: ({ uuid }) => write([uuid]),
    recordLateCards: (rows) => write(rows.map(({ uuid }) => uuid)),
    recordFeedback: () => write([]),
    dismissals: () => gate([]).then(() => [{ snapshot, time: noon, isDeferral: false }]),
    claimToken: () => gate([]).then(() => true),
    check: () => write([]),
    purge: vi.fn(),
    close: () => Promise.resolve(),
  };
  const onLost = (rows: readonly { uuid: string }[]) => void lost.push(...rows.map(({ uuid }) => uuid));
  return { written, lost, store: new ResilientStore(store, { onFailure: vi.fn(), onChange: vi.fn(), onLost }, held) };
}

it('keeps a call for half a second when the database falls silent, and for a tenth after that', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const { store } = resilient(() => new Promise(() => undefined));
  async function timeOfCall(tokenId: string): Promise<number> {
    const [started, record] = [performance.now(), cardRecord()];
    const call = async () => [
      await store.claimToken('issuer', tokenId, noon),
      await store.dismissals(record.audience, noon),
      await store.recordCard(record),
    ];
    const [answers] = await Promise.all([call(), vi.runAllTimersAsync()]);
    expect(answers).toEqual([true, [], 'held']);
    return Math.floor((performance.now() - started) / 10) * 10;
  }
  expect([await timeOfCall('first'), await timeOfCall('second')]).toEqual([550, 100]);
});

it('drops the records of alerts that were seen last of all, and reports each loss', async () => {
  let isDown = true;
  const size = Object.values(cardRow(cardRecord())).join('').length;
  const gate = () => (isDown ? Promise.reject(failure('SQLITE_FULL')) : Promise.resolve());
  const { store, written, lost } = resilient(gate, new HeldCards(2.5 * size));
  const records: Partial<CardRecord>[] = [
    { uuid: 'alert 1' },
    { uuid: 'silent', delivery: 'silent' },
    { uuid: 'alert 2' },
    { uuid: 'info', snapshot: { ...snapshot, indicator: 'info' } },
    { uuid: 'alert 3' },
  ];
  for (const record of records) await store.recordCard(cardRecord(record));
  expect(lost).toEqual(['silent', 'info', 'alert 1']);
  isDown = false;
  await store.close();
  expect(written).toEqual(['alert 2', 'alert 3']);
});

it('reports what is still held when it closes', async () => {
  const { store, lost } = resilient(() => Promise.reject(failure('ECONNREFUSED')));
  await store.recordCard(cardRecord({ uuid: 'held' }));
  await store.close();
  expect(lost).toEqual(['held']);
});

it('loses a row that the database will never take, and not those beside it', async () => {
  // untranslatable_character, from a PostgreSQL database that is not UTF-8.
  const gate = (uuids: string[]) => (uuids.includes('odd') ? Promise.reject(failure('22P05')) : Promise.resolve());
  const { store, written, lost } = resilient(gate);
  await store.recordCard(cardRecord({ uuid: 'odd' }));
  await store.recordCard(cardRecord({ uuid: 'plain' }));
  await expect.poll(() => store.health()).toEqual({ failure: undefined, heldCards: 0 });
  expect([written, lost]).toEqual([['plain'], ['odd']]);
});

it('remembers a token until it expires, and forgets expired ones', () => {
  const tokens = new SeenTokens();
  const [past, future] = [Date.now() - 1, Date.now() + 60_000];
  const claim = (ids: string, expiry: number) => ids.split(' ').map((id) => tokens.claim(id, expiry));
  expect(claim('a b c a', past)).toEqual([true, true, true, true]);
  expect(claim('d e f g d e f g', future)).toEqual([true, true, true, true, false, false, false, false]);
});
