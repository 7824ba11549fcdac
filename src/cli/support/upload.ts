import { createReadStream, fstatSync } from 'node:fs';
import { access, constants, stat } from 'node:fs/promises';
import type { ImportFile } from '../../core/results/imports/read-file.js';
import { cannotRead } from '../../core/shared/support/file-errors.js';
import { nameOfInput } from './read-input.js';

/** Finds a file that cannot be read now, and not after the others have been. The file is opened only when it is uploaded. */
export async function fileAt(path: string): Promise<ImportFile> {
  const name = nameOfInput(path);
  async function* bytes(): AsyncGenerator<Buffer> {
    try {
      yield* path === '-' ? process.stdin : createReadStream(path);
    } catch (error) {
      throw cannotRead(name, error);
    }
  }
  const status =
    path === '-'
      ? fstatSync(0)
      : await access(path, constants.R_OK).then(
          () => stat(path),
          (error: unknown) => Promise.reject(cannotRead(name, error)),
        );
  return { name, bytes: bytes(), size: status.isFile() ? status.size : undefined };
}
