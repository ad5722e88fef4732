import {
  closeSync,
  createReadStream,
  existsSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { MANIFEST_NAME } from '../../bulk/manifest.js';

export interface InputFile {
  readonly path: string;
  readonly format: 'json' | 'ndjson' | 'csv' | 'xlsx';
  readonly bytes: number;
  /** False when it was only found in a folder. */
  readonly isNamed: boolean;
}

/** Something in a folder that is not read. */
export interface PassedOver {
  readonly path: string;
  readonly why: string;
  readonly mayHoldRecords: boolean;
}

export interface Listing {
  readonly files: readonly InputFile[];
  readonly passedOver: readonly PassedOver[];
}

const FORMATS: Readonly<Record<string, InputFile['format']>> = {
  json: 'json',
  ndjson: 'ndjson',
  jsonl: 'ndjson',
  csv: 'csv',
  tsv: 'csv',
  xlsx: 'xlsx',
  xlsm: 'xlsx',
};
/** A number may follow, as downloaders and splitters add one. */
const EXTENSION = new RegExp(`\\.(${Object.keys(FORMATS).join('|')})(?:\\.\\d+)?(?:\\.gz(?:\\.\\d+)?)?$`, 'i');
const EXPECTED = '.json (a Bundle), .ndjson, .jsonl, .csv or .tsv, with or without .gz, or .xlsx';
/** The log that Bulk Data clients write. */
const CLIENT_LOG = 'log.ndjson';
const NOTES = /\.(?:md|html?|py|r|sh|md5|sha\d*|crc)$/i;
const ARCHIVE_OR_PART = /\.(?:zip|tar|t?gz|bz2|xz|zst|7z|rar|gpg|parquet)$|\.(?:ndjson|jsonl?)\b/i;
const SIGN_OF_FHIR = /"(?:resourceType|subject)"\s*:|xmlns="http:\/\/hl7\.org\/fhir"/;
const HEAD_BYTES = 64 * 1024;
const CHUNK_BYTES = 96 * 1024;

export const errorCode = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? 'unknown error';

const formatOf = (path: string): InputFile['format'] | undefined =>
  FORMATS[EXTENSION.exec(path)?.[1]?.toLowerCase() ?? ''];

function beginsLikeFhir(path: string): boolean {
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return SIGN_OF_FHIR.test(head.toString('latin1', 0, readSync(descriptor, head)));
  } finally {
    closeSync(descriptor);
  }
}

/** It goes by real paths, so that links bring nothing twice and cannot loop. */
class Search {
  readonly files = new Map<string, InputFile>();
  readonly passedOver: PassedOver[] = [];
  /** How many files it has come to, counting those that it had already. */
  met = 0;
  private readonly folders = new Set<string>();

  addFile(path: string, format: InputFile['format'], { size }: Stats, isNamed: boolean): void {
    const real = realpathSync.native(path);
    if (isNamed || !this.files.has(real)) this.files.set(real, { path, format, bytes: size, isNamed });
    this.met++;
  }

  addFolder(folder: string): void {
    const real = realpathSync.native(folder);
    if (this.folders.has(real)) {
      this.met++;
      return;
    }
    this.folders.add(real);
    for (const name of readdirSync(folder).sort()) this.addFound(join(folder, name));
  }

  addFound(path: string): void {
    const name = basename(path);
    // Excel keeps a lock file beside a workbook that is open.
    const isHidden = name.startsWith('.') || name.startsWith('~$');
    try {
      const stats = statSync(path);
      const format = isHidden ? undefined : formatOf(name);
      if (name === CLIENT_LOG || (stats.isFile() && NOTES.test(name))) return;
      if (stats.isDirectory()) {
        if (!isHidden) this.addFolder(path);
      } else if (format) {
        this.addFile(path, format, stats, false);
      } else if (stats.isFile() && ((!isHidden && ARCHIVE_OR_PART.test(name)) || beginsLikeFhir(path))) {
        const why = isHidden ? 'it is hidden' : 'its name does not end in .ndjson or .json';
        this.passedOver.push({
          path,
          why: `it may hold records, but ${why}. Rename, unpack or remove it`,
          mayHoldRecords: true,
        });
      } else if (!isHidden) {
        this.passedOver.push({ path, why: 'it is not a kind of file that is read', mayHoldRecords: false });
      }
    } catch (error) {
      if (!isHidden)
        this.passedOver.push({ path, why: `it cannot be opened (${errorCode(error)})`, mayHoldRecords: true });
    }
  }
}

function orCannotRead<Result>(path: string, job: () => Result): Result {
  try {
    return job();
  } catch (cause) {
    throw new Error(`Cannot read ${path} (${errorCode(cause)}).`, { cause });
  }
}

/** The files at these paths and in these folders, each once. */
export function listFiles(paths: readonly string[]): Listing {
  const search = new Search();
  for (const path of paths) {
    const stats = orCannotRead(path, () => statSync(path));
    const format = formatOf(path);
    if (stats.isDirectory()) {
      const before = search.met;
      orCannotRead(path, () => search.addFolder(path));
      if (search.met === before) throw new Error(`${path} holds no file whose name ends in ${EXPECTED}.`);
    } else if (format) {
      search.addFile(path, format, stats, true);
      // Files that are named one by one are no more whole than the export that they came from.
      const manifest = join(dirname(path), MANIFEST_NAME);
      if (format === 'ndjson' && existsSync(manifest)) search.addFound(manifest);
    } else {
      throw new Error(`Cannot tell what ${path} holds. Its name must end in ${EXPECTED}.`);
    }
  }
  return { files: [...search.files.values()], passedOver: search.passedOver };
}

const isZipped = (path: string): boolean => /\.gz(?:\.\d+)?$/i.test(path);

/** About how much a file holds. FHIR shrinks to a fifteenth or so when it is zipped. */
export const likelyBytes = ({ path, bytes }: InputFile): number => (isZipped(path) ? 15 * bytes : bytes);

/** A file's bytes, unzipped. `onBytes` counts them as they are on disk. */
export function openFile({ path }: InputFile, onBytes?: (count: number) => void): Readable {
  const stream = createReadStream(path, { highWaterMark: CHUNK_BYTES });
  if (onBytes) stream.pause().on('data', (chunk) => onBytes(chunk.length));
  // A failure of either stream reaches whoever reads the last one.
  return isZipped(path) ? pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) : stream;
}
