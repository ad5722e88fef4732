/** One line of the report: a ratio to a floor that was timed in the same run. */
export interface Row {
  readonly name: string;
  readonly ratio: number;
  readonly detail: string;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? NaN) + (sorted[sorted.length >> 1] ?? NaN)) / 2;
}

/** Runs the two in turn, after one round to warm up, so that a change in the machine's load touches both. */
export async function alternate(rounds: number, floor: () => Promise<number>, ours: () => Promise<number>) {
  const pairs: [floor: number, ours: number][] = [];
  for (let round = 0; round <= rounds; round++) pairs.push([await floor(), await ours()]);
  const counted = pairs.slice(1);
  return {
    floor: median(counted.map(([value]) => value)),
    ours: median(counted.map(([, value]) => value)),
    ratio: median(counted.map(([base, value]) => value / base)),
  };
}

export async function milliseconds(job: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await job();
  return performance.now() - started;
}
