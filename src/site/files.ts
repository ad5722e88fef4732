import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lineOfJsonError } from '../common/json-text.js';

/** A path in the installed package. */
export const packaged = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export function readJson(path: string): unknown {
  let text = '';
  try {
    // TextDecoder drops the byte-order mark that Windows editors add.
    return JSON.parse((text = new TextDecoder().decode(readFileSync(path))));
  } catch (cause) {
    if (!(cause instanceof SyntaxError))
      throw new Error(`Cannot read ${path} (${(cause as NodeJS.ErrnoException).code ?? 'unknown error'}).`, { cause });
    // The parser's own message quotes the file, which may hold a password.
    throw new Error(`${path} is not valid UTF-8 JSON at line ${lineOfJsonError(text)}.`, { cause });
  }
}

export function readJsonFolder(folder: string): unknown[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return names.sort().map((name) => readJson(join(folder, name)));
}

export const VERSION = (readJson(packaged('package.json')) as { version: string }).version;
