import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { CLI } from './commands.js';

export const HOOK_PATH = '/cds-services/covid-19-prognosis';

export interface Server extends AsyncDisposable {
  readonly url: string;
  readonly pid: number;
}

/** A process of its own in a scratch folder, logging to a file there. It is ready once it has logged its address. */
async function launch(args: readonly string[], config: object): Promise<Server> {
  const cwd = mkdtempSync(join(tmpdir(), 'prognosis-cds-bench-'));
  writeFileSync(join(cwd, 'config.json'), JSON.stringify(config));
  const child = spawn(process.execPath, args, { cwd, stdio: ['ignore', openSync(join(cwd, 'log'), 'w'), 'inherit'] });
  const exited = once(child, 'exit');
  while (child.exitCode === null) {
    await setTimeout(2);
    const url = /http:\/\/127\.0\.0\.1:\d+/.exec(readFileSync(join(cwd, 'log'), 'utf8'))?.[0];
    if (!url) continue;
    return {
      url,
      pid: child.pid ?? 0,
      async [Symbol.asyncDispose]() {
        child.kill();
        await exited;
        rmSync(cwd, { recursive: true });
      },
    };
  }
  throw new Error(`${args.join(' ')} did not start.`);
}

/** The built service as a hospital runs it: audit trail, log and metrics all on. */
export const serve = (config: object = {}): Promise<Server> =>
  launch([CLI, 'serve', '--port', '0', '--config', 'config.json'], config);

export const serveFloor = (config: object = {}): Promise<Server> =>
  launch(['--import', import.meta.resolve('tsx'), fileURLToPath(new URL('floor-server.ts', import.meta.url))], config);

/** Fails unless the answer has the expected number of cards, so that nothing is timed while it is broken. */
export async function callHook(
  url: string,
  body: string,
  cards: number,
  headers: Record<string, string> = {},
): Promise<void> {
  const response = await fetch(url + HOOK_PATH, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body,
  });
  const answer = (await response.json()) as { cards?: unknown[] };
  if (answer.cards?.length !== cards)
    throw new Error(`Expected ${cards} cards, got ${response.status}: ${JSON.stringify(answer)}`);
}
