import { PassThrough, Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';

export interface ZipEntry {
  name: string;
  content: Buffer;
  /** By default, now. */
  modified?: Date;
}

/** Streams a ZIP file. Entries are asked for only as fast as the output is read, which bounds memory. */
export async function* zipOf(entries: AsyncIterable<ZipEntry>): AsyncGenerator<Buffer> {
  const zip = new ZipFile();
  const output = zip.outputStream.pipe(new PassThrough());
  const addAll = async (): Promise<void> => {
    for await (const { name, content, modified: mtime } of entries) {
      const source = Readable.from(content);
      zip.addReadStream(source, name, { mode: 0o100644, mtime });
      await finished(source);
    }
    zip.end();
  };
  addAll().catch((error: Error) => output.destroy(error));
  yield* output;
}
