// A SQLite database as files on a disk, where they may be restored, deleted or replaced behind our back.
import { accessSync, chmodSync, constants, existsSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { FileGoneError, StoreSetupError } from '../errors.js';

const sideFilesOf = (path: string) => ['wal', 'shm'].map((ending) => `${realpathSync(path)}-${ending}`);

/** SQLite gives its side files the permissions of the main one, so that is made private before SQLite sees it. */
export function ensureFile(path: string, mustExist: boolean): void {
  if (existsSync(path)) {
    if (!statSync(path).isFile()) throw new StoreSetupError('it is not a file');
  } else if (mustExist) {
    throw new StoreSetupError('there is no such file. Use the same --config and folder as the service');
  } else if (!existsSync(dirname(path))) {
    throw new StoreSetupError(`the folder ${dirname(path)} does not exist`);
  } else {
    writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  }
}

/** A file restored from a backup often comes back readable by all. */
export function makePrivate(path: string): void {
  for (const file of [path, ...sideFilesOf(path)]) {
    const mode = statSync(file, { throwIfNoEntry: false })?.mode ?? 0;
    if (mode & 0o077) chmodSync(file, 0o600);
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Even to read, SQLite wants both side files, and makes those that are missing. Where it cannot, no service is using
 * the database, so it can be read without locks: `alone`, or `with-log` if a -wal file holds the latest writes.
 */
export function wayToRead(path: string): 'shared' | 'alone' | 'with-log' {
  const [hasLog, hasIndex] = sideFilesOf(path).map(existsSync);
  if ((hasLog && hasIndex) || (isWritable(path) && isWritable(dirname(realpathSync(path))))) return 'shared';
  return hasLog ? 'with-log' : 'alone';
}

/**
 * SQLite goes on committing to files that have been deleted or moved. The result is to be called after each commit.
 *
 * @param checkpoint moves all that the -wal file holds into the main one.
 */
export function guardAgainstRemoval(path: string, checkpoint: () => Promise<unknown>): () => Promise<void> {
  const inodeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.ino;
  const watch = (file: string) => ({ file, inode: inodeOf(file) });
  const isInPlace = ({ file, inode }: ReturnType<typeof watch>) => inodeOf(file) === inode;
  const [main, sides] = [watch(path), sideFilesOf(path).map(watch)];
  let isGone = false;

  return async () => {
    if (!isGone && isInPlace(main)) {
      if (!sides.every(isInPlace)) await checkpoint();
      return;
    }
    if (!isGone) {
      isGone = true;
      // A file that was moved is left whole, and its log must not be applied to the next file in its place.
      await checkpoint().catch(() => undefined);
      for (const { file } of sides.filter(isInPlace)) rmSync(file, { force: true });
    }
    throw new FileGoneError();
  };
}
