import { createReadStream, readdirSync, type Stats, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';

export interface InputFile {
  readonly path: string;
  readonly format: 'json' | 'ndjson' | 'csv';
  readonly bytes: number;
  /** False when it was only found in a folder. */
  readonly isNamed: boolean;
}

const FORMATS: Readonly<Record<string, InputFile['format']>> = {
  json: 'json',
  ndjson: 'ndjson',
  jsonl: 'ndjson',
  csv: 'csv',
  tsv: 'csv',
};
const EXTENSION = new RegExp(`\\.(${Object.keys(FORMATS).join('|')})(\\.gz)?$`, 'i');
const EXPECTED = '.json (a Bundle), .ndjson, .jsonl, .csv or .tsv, with or without .gz';
/** Hidden files, such as the "._name" companions that macOS leaves, and the log that Bulk Data clients write. */
const NOT_DATA = /^(?:\.|log\.ndjson$)/;
const CHUNK_BYTES = 96 * 1024;

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'unknown error';

function statOf(path: string): Stats {
  try {
    return statSync(path);
  } catch (cause) {
    throw new Error(`Cannot read ${path} (${errorCode(cause)}).`, { cause });
  }
}

function asInput(path: string, isNamed: boolean): InputFile | undefined {
  const format = FORMATS[EXTENSION.exec(path)?.[1]?.toLowerCase() ?? ''];
  return format && { path, format, bytes: statOf(path).size, isNamed };
}

function filesIn(folder: string): InputFile[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !NOT_DATA.test(name));
  return entries
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? filesIn(path) : (asInput(path, false) ?? []);
    });
}

/** The files at these paths and in these folders, each once. */
export function listFiles(paths: readonly string[]): InputFile[] {
  const files = paths.flatMap((path) => {
    if (!statOf(path).isDirectory()) {
      const file = asInput(path, true);
      if (!file) throw new Error(`Cannot tell what ${path} holds. Its name must end in ${EXPECTED}.`);
      return file;
    }
    const found = filesIn(path);
    if (found.length === 0) throw new Error(`${path} holds no file whose name ends in ${EXPECTED}.`);
    return found;
  });
  return [...new Map(files.map((file) => [resolve(file.path), file])).values()];
}

const isZipped = (path: string): boolean => /\.gz$/i.test(path);

/** About how much a file holds. FHIR shrinks to a fifteenth or so when it is zipped. */
export const likelyBytes = ({ path, bytes }: InputFile): number => (isZipped(path) ? 15 * bytes : bytes);

/** A file's bytes, unzipped. `onBytes` counts them as they are on disk. */
export function openFile({ path }: InputFile, onBytes?: (count: number) => void): Readable {
  const stream = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  if (onBytes) stream.pause().on('data', (chunk) => onBytes(chunk.length));
  // A failure of either stream reaches whoever reads the last one.
  return isZipped(path) ? pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : stream;
}
