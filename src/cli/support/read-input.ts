import { createReadStream } from 'node:fs';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { inMebibytes } from '../../core/shared/catalogue/units.js';
import { cannotRead } from '../../core/shared/support/file-errors.js';
import { type Flags, textsOf } from './options.js';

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
      if (size > limit) throw new Error(`it is larger than ${inMebibytes(limit)}. Give a smaller one`);
    }
  } catch (error) {
    throw cannotRead(nameOfInput(path), error);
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
