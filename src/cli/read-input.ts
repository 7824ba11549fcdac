import { createReadStream } from 'node:fs';
import { LIMITS } from '../core/catalogue/limits.js';
import { codeOf, messageOf, ParapetError } from '../core/support/errors.js';
import { type Flags, textsOf } from './options.js';

const PROBLEMS = new Map([
  ['ENOENT', 'there is no such file or folder'],
  ['EEXIST', 'it exists already'],
  ['EISDIR', 'it is a folder'],
  ['EACCES', 'permission is denied'],
  ['ENOSPC', 'the disk is full'],
]);

export function describeFileError(error: unknown): string {
  return PROBLEMS.get(codeOf(error) ?? '') ?? messageOf(error);
}

export function nameOfInput(path: string): string {
  return path === '-' ? 'Standard input' : path;
}

/** Reads a file, or stdin for `-`, and stops as soon as it passes the limit. */
export async function readInput(path: string, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) throw new Error(`it is larger than ${limit / 2 ** 20} MiB`);
    }
  } catch (error) {
    throw new ParapetError(`${nameOfInput(path)} cannot be read: ${describeFileError(error)}.`);
  }
  return Buffer.concat(chunks);
}

export function attachmentsIn(flags: Flags): Promise<{ name: string; content: string }[]> {
  const paths = textsOf(flags.attach) ?? [];
  return Promise.all(
    paths.map(async (name) => ({
      name,
      content: (await readInput(name, LIMITS.attachmentBytes)).toString('base64'),
    })),
  );
}
