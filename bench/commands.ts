import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { milliseconds } from './measure.js';

export const CLI = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));

/** Runs Node with its output thrown away, and gives what it said on standard error. */
export async function node(...args: string[]): Promise<string> {
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const [said] = await Promise.all([text(child.stderr), once(child, 'close')]);
  if (child.exitCode !== 0) throw new Error(`node ${args.join(' ')} failed: ${said}`);
  return said;
}

export const timed =
  (...args: string[]) =>
  (): Promise<number> =>
    milliseconds(() => node(...args));

const REPORT_MEMORY = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

/** Runs Node in the same way, and gives the most memory that it held, in MB. */
export async function peakOf(...args: string[]): Promise<number> {
  return Math.round(Number(/peak (\d+)/.exec(await node('--import', REPORT_MEMORY, ...args))?.[1]) / 1024);
}
