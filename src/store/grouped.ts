import { StoreUnavailableError } from './errors.js';

/** Bounds the parameters of a statement, and the number of statement shapes that SQLite keeps prepared. */
export const MAX_GROUP_SIZE = 50;

interface Waiting<Item, Result> {
  item: Item;
  resolve: (result: Result) => void;
  reject: (error: Error) => void;
}

/**
 * Turns an operation on many items into one on a single item. Items that arrive while a group is running form the
 * next group, so a busy service pays for one commit in place of many and an idle one waits for no timer.
 *
 * `run` resolves to a function that gives each item's result, and which is called in order of arrival.
 */
export function grouped<Item, Result>(
  run: (items: Item[]) => Promise<(item: Item) => Result>,
): (item: Item) => Promise<Result> {
  const queue: Waiting<Item, Result>[] = [];
  let isRunning = false;

  async function runNextGroup(): Promise<void> {
    const group = queue.splice(0, MAX_GROUP_SIZE);
    try {
      const resultFor = await run(group.map(({ item }) => item));
      for (const { item, resolve } of group) resolve(resultFor(item));
    } catch (failure) {
      // Those behind fail too, or each would wait out the time-outs of all the groups before it.
      const error = new StoreUnavailableError(failure);
      for (const { reject } of [...group, ...queue.splice(0)]) reject(error);
    }
    isRunning = false;
    schedule();
  }

  function schedule(): void {
    if (isRunning || queue.length === 0) return;
    isRunning = true;
    setImmediate(() => void runNextGroup());
  }

  return (item) =>
    new Promise((resolve, reject) => {
      queue.push({ item, resolve, reject });
      schedule();
    });
}

export function groupedWithoutResult<Item>(run: (items: Item[]) => Promise<unknown>): (item: Item) => Promise<void> {
  return grouped(async (items: Item[]) => {
    await run(items);
    return () => undefined;
  });
}
