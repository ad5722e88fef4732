// The audit export and summary, on a store that the service itself has filled.

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, timed } from './commands.js';
import { templates } from './hook.js';
import { alternate, type Row } from './measure.js';
import { covidRecords, requestOfSize } from './records.js';
import { callHook, serve } from './servers.js';

const CARDS = 30_000;
const AT_ONCE = 50;

async function filledStore(folder: string, cards: number): Promise<string> {
  const config = { database: join(folder, `${cards}.sqlite`) };
  const bodies = covidRecords().map((record) => requestOfSize(record, templates, 20));
  await using service = await serve(config);
  for (let sent = 0; sent < cards; sent += AT_ONCE) {
    await Promise.all(
      Array.from({ length: AT_ONCE }, (_, index) =>
        callHook(service.url, bodies[(sent + index) % bodies.length] ?? '', 1),
      ),
    );
  }
  const path = join(folder, `${cards}.json`);
  writeFileSync(path, JSON.stringify(config));
  return path;
}

export async function audit(): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'prognosis-cds-bench-'));
  try {
    const [small, large] = [await filledStore(folder, CARDS / 10), await filledStore(folder, CARDS)];
    const rows: Row[] = [];
    for (const format of ['json', 'table']) {
      const run = (config: string) => timed(CLI, 'audit', '--format', format, '--config', config);
      const { floor, ours, ratio } = await alternate(3, run(small), run(large));
      const detail = `${Math.round(ours)} ms against ${Math.round(floor)} ms for a tenth`;
      rows.push({ name: `audit --format ${format}, ${CARDS} cards`, ratio, detail });
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
