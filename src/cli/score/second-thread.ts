// A large export is scored on two cores. Each thread reads all of it and scores alternate runs of patients, which is
// quicker than handing charts from one to the other.
import { on } from 'node:events';
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { likelyBytes, listFiles } from '../../cohort/sources/files.js';
import type { CohortOptions, InputProblem } from '../../cohort/sources/options.js';
import type { Result, ResultFlags } from './results.js';

export interface Task {
  readonly paths: readonly string[];
  readonly flags: ResultFlags;
  readonly clock: CohortOptions['clock'];
}

/** With the problems that only the thread which put the chart together has met. */
export interface SharedResult extends Result {
  readonly problems: readonly InputProblem[];
}

/** Below this the compiler makes better use of the other core, as each thread has to warm up by itself. */
const LEAST_BYTES = 256 * 1024 * 1024;
/** How many batches the second thread may get ahead, as it would of a slow reader. */
const BATCHES_AHEAD = 8;

/** A table is scored as it is read, and a pipe can be read only once. */
export function isWorthTwoThreads(paths: readonly string[]): boolean {
  const { files } = listFiles(paths);
  const bytes = files.reduce((sum, file) => sum + (file.format === 'ndjson' ? likelyBytes(file) : 0), 0);
  if (bytes < LEAST_BYTES || availableParallelism() < 2) return false;
  return files.every(
    ({ format, path }) =>
      (format === 'ndjson' || format === 'json') && statSync(path, { throwIfNoEntry: false })?.isFile(),
  );
}

const changed = (): Error => new Error('The input changed while it was being read. Score it again once it is whole.');

export class SecondThread {
  private readonly worker: Worker;
  private readonly batches: AsyncIterator<[SharedResult[]], undefined>;
  private waiting: SharedResult[] = [];

  constructor(
    task: Task,
    private readonly onProblem: CohortOptions['onProblem'],
  ) {
    this.worker = new Worker(new URL('second-half.js', import.meta.url), { workerData: task });
    this.batches = on(this.worker, 'message') as typeof this.batches;
    for (let ahead = 0; ahead < BATCHES_AHEAD; ahead++) this.worker.postMessage('more');
  }

  /** Its results come in the order in which this thread passes over their patients. */
  async resultFor(id: string): Promise<Result> {
    const result = await this.next();
    if (result?.id !== id) throw changed();
    for (const problem of result.problems) this.onProblem(problem);
    return result;
  }

  async expectNoMore(): Promise<void> {
    if (await this.next()) throw changed();
  }

  async close(): Promise<void> {
    await this.worker.terminate();
  }

  /** An empty batch is the last. */
  private async next(): Promise<SharedResult | undefined> {
    if (this.waiting.length === 0) {
      this.worker.postMessage('more');
      this.waiting = (await this.batches.next()).value?.[0].reverse() ?? [];
    }
    return this.waiting.pop();
  }
}
