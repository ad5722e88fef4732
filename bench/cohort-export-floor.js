// The floor for `export`: it fetches each file of a manifest in turn and flushes it to disk, and no more.
import { createWriteStream, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { argv } from 'node:process';
import { pipeline } from 'node:stream/promises';

const [manifest, folder] = argv.slice(2);
mkdirSync(folder);
for (const { url } of (await (await globalThis.fetch(manifest)).json()).output)
  await pipeline((await globalThis.fetch(url)).body, createWriteStream(join(folder, basename(url)), { flush: true }));
