import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { newId } from '../support/text.js';
import { linesOf } from './text.js';

const MAX_HELD_LENGTH = 2 * 1024 * 1024;
const BYTES_PER_READ = 65_536;

/**
 * Buffers records until their context has been read, since JSON's keys come in any order. Past a few
 * megabytes they go to a file that has no name, and so cannot outlive the process.
 */
export class Spool<Item> {
  private held = '';
  private file: FileHandle | undefined;

  async add(item: Item): Promise<void> {
    this.held += `${JSON.stringify(item)}\n`;
    if (this.held.length < MAX_HELD_LENGTH) return;
    this.file ??= await namelessFile();
    await this.file.appendFile(this.held);
    this.held = '';
  }

  /** May be read more than once. */
  async *items(): AsyncGenerator<Item> {
    for await (const line of linesOf(this.text())) yield JSON.parse(line);
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private async *text(): AsyncGenerator<string> {
    const [decoder, buffer] = [new StringDecoder(), Buffer.alloc(BYTES_PER_READ)];
    for (let position = 0; this.file; ) {
      const { bytesRead } = await this.file.read({ buffer, position });
      if (bytesRead === 0) break;
      position += bytesRead;
      yield decoder.write(buffer.subarray(0, bytesRead));
    }
    yield this.held;
  }
}

async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `parapet-${newId()}`);
  const file = await open(path, 'ax+', 0o600);
  await rm(path);
  return file;
}
