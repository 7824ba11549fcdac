import type { Stats } from 'node:fs';
import {
  access,
  constants,
  open,
  readFile,
  readlink,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { codeOf } from './errors.js';
import { newId } from './text.js';

export type Content =
  string | Uint8Array | Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const PRIVATE = 0o600;
const DESCRIPTOR_FOLDER = /^\/(?:dev|proc\/.+)\/fd$/;
/** The folder is another's, or the file is mounted into a container by itself. */
const CANNOT_REPLACE = ['EACCES', 'EPERM', 'EROFS', 'EBUSY'];

/**
 * Writes a file so that a failure, such as a full disk, leaves the old one as it was. A link is followed, and a pipe
 * or a device is written to as it is. A new file is private, and an old one keeps its mode unless it `isSecret`.
 */
export async function replaceFile(path: string, content: Content, { isSecret = false } = {}): Promise<void> {
  const old = await stat(path).catch((error: unknown) =>
    codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error),
  );
  const file = old?.isFile() === false ? undefined : await fileBehind(path);
  if (file === undefined) return writeFile(path, content, { mode: PRIVATE });
  if (old) await access(file, constants.W_OK);

  const draft = join(dirname(file), `.parapet-${newId()}.part`);
  let isDrafted = false;
  try {
    await writeDraft(draft, content, isSecret ? undefined : old);
    isDrafted = true;
    await rename(draft, file);
  } catch (error) {
    if (!old || !CANNOT_REPLACE.includes(codeOf(error) ?? '')) throw error;
    await overwrite(file, old.size, isDrafted ? await readFile(draft) : await bytesOf(content));
  } finally {
    await rm(draft, { force: true }).catch(() => {});
  }
}

/** Follows links, also to a file that is yet to be made. Nothing for an open descriptor, such as /dev/stdout. */
async function fileBehind(path: string): Promise<string | undefined> {
  const folder = await realpath(dirname(path));
  if (DESCRIPTOR_FOLDER.test(folder)) return undefined;
  const link = await readlink(path).catch(() => undefined);
  return link === undefined ? join(folder, basename(path)) : fileBehind(resolve(folder, link));
}

async function writeDraft(draft: string, content: Content, like: Stats | undefined): Promise<void> {
  const handle = await open(draft, 'wx', PRIVATE);
  try {
    if (like) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      await handle.chown(like.uid, like.gid).catch(() => handle.chown(-1, like.gid).catch(() => {}));
      await handle.chmod(like.mode).catch(() => {});
    }
    await writeFile(handle, content);
    await handle.sync();
  } finally {
    await handle.close();
  }
}

/** In place. The file grows first, so that a lack of room shows before anything of it is lost. */
async function overwrite(file: string, size: number, bytes: Buffer): Promise<void> {
  const handle = await open(file, 'r+');
  try {
    await writeFile(file, bytes.subarray(size), { flag: 'a' }).catch(async (error: unknown) => {
      await handle.truncate(size);
      throw error;
    });
    await handle.writeFile(bytes.subarray(0, size));
    await handle.truncate(bytes.length);
  } finally {
    await handle.close();
  }
}

async function bytesOf(content: Content): Promise<Buffer> {
  if (typeof content === 'string' || content instanceof Uint8Array) return Buffer.from(content);
  const pieces: Buffer[] = [];
  for await (const piece of content) pieces.push(Buffer.from(piece));
  return Buffer.concat(pieces);
}
