import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { LaunchOptions } from 'playwright-core';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** The machine's own browser: the one that CHROMIUM names, or else the first on the PATH. */
export function chromiumOptions(): LaunchOptions {
  const installed = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? installed.find((path) => existsSync(path));
  if (!executablePath) throw new Error('This needs Chromium. Install it, or set CHROMIUM to the path of a browser.');
  return { executablePath, args: ['--disable-quic'] };
}
