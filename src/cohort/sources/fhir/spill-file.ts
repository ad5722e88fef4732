import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode } from '../files.js';

export interface Extent {
  readonly position: number;
  readonly length: number;
}

/** A temporary file that loses its name before anything is written, so that it goes however the process ends. */
export class SpillFile {
  private descriptor: number | undefined;
  private size = 0;

  append(bytes: Buffer): Extent {
    try {
      writeFileSync((this.descriptor ??= SpillFile.open()), bytes);
    } catch (cause) {
      throw new Error(
        `Cannot write a temporary file in ${tmpdir()} (${errorCode(cause)}). Set TMPDIR to a folder with room.`,
        { cause },
      );
    }
    const position = this.size;
    this.size += bytes.length;
    return { position, length: bytes.length };
  }

  read({ position, length }: Extent, into: Buffer): void {
    if (this.descriptor === undefined || readSync(this.descriptor, into, 0, length, position) !== length) {
      throw new Error('The temporary file could not be read back.');
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private static open(): number {
    const path = join(tmpdir(), `prognosis-cds-${randomUUID()}`);
    const descriptor = openSync(path, 'wx+', 0o600);
    unlinkSync(path);
    return descriptor;
  }
}
