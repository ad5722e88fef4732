// `export`, from a server on loopback whose files are ready.
import { once } from 'node:events';
import { readdirSync, rmSync, statSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express from 'express';
import { CLI, timed } from './commands.js';
import { alternate, type Row } from './measure.js';

const FLOOR = fileURLToPath(new URL('cohort-export-floor.js', import.meta.url));

async function exporting(folder: string, names: readonly string[]): Promise<Row> {
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const base = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const output = names.map((name) => ({ type: name.split('.')[0], url: `${base}/files/${name}` }));
  app.get(/\$export$/, (_request, response) => response.status(202).set('Content-Location', `${base}/job`).end());
  app.all('/job', (_request, response) => response.json({ requiresAccessToken: false, output }));
  app.use('/files', express.static(folder));

  const copy = `${folder}-copy`;
  const afresh =
    (...args: string[]) =>
    (): Promise<number> => {
      rmSync(copy, { recursive: true, force: true });
      return timed(...args, copy)();
    };
  try {
    const { floor, ours, ratio } = await alternate(
      3,
      afresh(FLOOR, `${base}/job`),
      afresh(CLI, 'export', '--server', base, '--output'),
    );
    const megabytes = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) / 1e6;
    return {
      name: `export, ${Math.round(megabytes)} MB`,
      ratio,
      detail: `${Math.round(ours)} ms against ${Math.round(floor)} ms to fetch and save the files`,
    };
  } finally {
    server.close();
    rmSync(copy, { recursive: true, force: true });
  }
}

/** Of the Patients alone, and of the whole folder. */
export async function exportRows(folder: string): Promise<Row[]> {
  const names = readdirSync(folder);
  return [
    await exporting(
      folder,
      names.filter((name) => name.startsWith('Patient')),
    ),
    await exporting(folder, names),
  ];
}
