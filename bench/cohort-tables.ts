// Tables with several rows a patient, at two sizes.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { utils, write } from '@e965/xlsx';
import { longRows } from './cohort-data.js';
import { CLI, peakOf } from './commands.js';
import { alternate, milliseconds, type Row } from './measure.js';

type Cells = (string | number)[][];

const csv = (rows: Cells): string => rows.map((row) => `${row.join()}\n`).join('');

const workbook = (rows: Cells): Buffer =>
  write(utils.book_new(utils.aoa_to_sheet(rows, { dense: true })), { type: 'buffer', compression: true }) as Buffer;

const KINDS = [
  ['rows with times', 'csv', false],
  ['one row a measurement', 'csv', true],
  ['a workbook', 'xlsx', false],
] as const;

async function timeEach(folder: string, patients: number, rounds: number): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, extension, isNarrow] of KINDS) {
    const peaks: number[] = [];
    const [small, large] = [Math.round(patients / 10), patients].map((size, index) => {
      const path = join(folder, `long-${size}.${extension}`);
      writeFileSync(path, (extension === 'csv' ? csv : workbook)(longRows(size, isNarrow)));
      return () => milliseconds(async () => void (peaks[index] = await peakOf(CLI, 'score', path, '--format', 'json')));
    }) as [() => Promise<number>, () => Promise<number>];
    const { floor, ours, ratio } = await alternate(rounds, small, large);
    const [less = NaN, more = NaN] = peaks;
    rows.push({
      name: `score, ${name}, ${patients} patients`,
      ratio,
      detail: `${Math.round(ours)} ms and ${more} MB, against ${Math.round(floor)} ms and ${less} MB for a tenth`,
    });
  }
  return rows;
}

export async function tables(patients = 20_000, rounds = 1): Promise<Row[]> {
  const folder = mkdtempSync(join(tmpdir(), 'prognosis-cds-bench-'));
  try {
    return await timeEach(folder, patients, rounds);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
