import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { retryAfterMs, type RetryPolicy, wait, withRetries } from '../../src/fhir/retry.js';

const NOW = Date.parse('2024-06-15T12:00:00Z');

it.each([
  ['120', 120_000],
  [' 0 ', 0],
  ['0.5', 500],
  ['Sat, 15 Jun 2024 12:00:30 GMT', 30_000],
  ['Sat, 15 Jun 2024 11:00:00 GMT', 0],
  [String(NOW / 1000 + 45), 45_000],
  [String(NOW + 45_000), 45_000],
  ['-1', undefined],
  ['soon', undefined],
  ['', undefined],
  [null, undefined],
])('reads a Retry-After of %j', (header, expected) => {
  expect(retryAfterMs(header, NOW)).toBe(expected);
});

describe('trying again', () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  /** When each attempt at a request that always fails was made. */
  async function attemptTimes(policy: RetryPolicy): Promise<number[]> {
    const started = performance.now();
    const times: number[] = [];
    const attempt = () => Promise.reject(new Error(`attempt ${times.push(performance.now() - started)}`));
    const [error] = await Promise.all([withRetries(attempt, policy).catch(String), vi.runAllTimersAsync()]);
    expect(error).toBe(`Error: attempt ${times.length}`);
    return times;
  }

  it('waits as long as the server asks', async () => {
    expect(await attemptTimes({ setbackOf: () => ({ retryAfter: '7' }) })).toEqual([0, 7000, 14_000]);
  });

  it('doubles its own wait when the server names none', async () => {
    vi.spyOn(Math, 'random').mockReturnValueOnce(0).mockReturnValueOnce(0).mockReturnValueOnce(0);
    expect(await attemptTimes({ setbackOf: () => ({}), attempts: 4 })).toEqual([0, 100, 300, 700]);
  });

  it('gives up when the next wait would use up the time', async () => {
    const deadline = performance.now() + 2000;
    expect(await attemptTimes({ setbackOf: () => ({ retryAfter: '1' }), deadline })).toEqual([0, 1000]);
  });

  it('does not repeat what cannot pass', async () => {
    expect(await attemptTimes({ setbackOf: () => undefined })).toEqual([0]);
  });

  it('stops waiting when it is aborted, however long the wait', async () => {
    const controller = new AbortController();
    const waiting = wait(2 ** 40, controller.signal);
    await vi.advanceTimersByTimeAsync(1000);
    controller.abort(new Error('stopped'));
    await expect(waiting).rejects.toThrow('stopped');
    expect(vi.getTimerCount()).toBe(0);
  });
});
