import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** A user's shell. `npm run` adds the checkout's own tools and settings, which would hide a missing dependency. */
export const USER_ENVIRONMENT: NodeJS.ProcessEnv = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_(ENV|PATH))/.test(name),
    ),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

export async function run(cwd: string, command: string, ...args: string[]): Promise<string> {
  return (await promisify(execFile)(command, args, { cwd, env: USER_ENVIRONMENT })).stdout;
}

export const npm = (cwd: string, ...args: string[]): Promise<string> =>
  run(cwd, 'npm', ...args, '--prefer-offline', '--no-audit', '--no-fund');

/** A git repository of the checkout as it stands, uncommitted work included, with nothing built or installed. */
export async function copyCheckout(folder: string): Promise<void> {
  const listed = await run(CHECKOUT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(CHECKOUT, name)))) {
    cpSync(join(CHECKOUT, file), join(folder, file));
  }
  await run(folder, 'git', 'init');
  await run(folder, 'git', 'add', '--all');
  await run(folder, 'git', '-c', 'user.name=Test', '-c', 'user.email=test@example.org', 'commit', '-m', 'Copy');
}
