import { crc32 } from 'node:zlib';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { inMebibytes } from '../../shared/catalogue/units.js';
import { codeOf, messageOf } from '../../shared/support/errors.js';
import { plural, truncate } from '../../shared/support/text.js';
import { APP_LIMITS, BadApp, DamagedArchive } from './limits.js';

/** A ZIP file whose entries are streamed into memory. Their names are only ever keys of a map. */
export class Archive {
  private readonly entries = new Map<string, Entry>();
  /** Where the list of entries starts. */
  readonly directoryOffset: number;

  private constructor(
    readonly path: string,
    private readonly zip: ZipFile,
    private readonly signal: AbortSignal,
  ) {
    this.directoryOffset = Number(zip.readEntryCursor);
  }

  /** Refuses a hostile archive by its list of entries, before any is unpacked. */
  static async with<Result>(
    path: string,
    signal: AbortSignal,
    work: (archive: Archive) => Promise<Result>,
  ): Promise<Result> {
    const zip = await openPromise(path, { autoClose: false }).catch((error: unknown) => {
      throw codeOf(error) ? error : new BadApp('it is no ZIP archive, or it is cut short');
    });
    try {
      const archive = new Archive(path, zip, signal);
      await archive.list().catch((error: unknown) => archive.fail('the archive', error));
      return await work(archive);
    } finally {
      zip.close();
    }
  }

  get names(): string[] {
    return [...this.entries.keys()];
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  sizeOf(name: string): number {
    return this.entries.get(name)?.uncompressedSize ?? 0;
  }

  /** The reader fails an entry as soon as it gives more than its declared size. */
  async *chunksOf(name: string): AsyncGenerator<Buffer> {
    const entry = this.entries.get(name);
    if (!entry) throw new BadApp(`it lacks ${truncate(name, 100)}`);
    let checksum = 0;
    try {
      for await (const chunk of await this.zip.openReadStreamPromise(entry)) {
        this.signal.throwIfAborted();
        checksum = crc32(chunk, checksum);
        yield chunk;
      }
      if (checksum !== entry.crc32) throw new Error('its checksum is wrong');
    } catch (error) {
      this.fail(truncate(name, 100), error);
    }
  }

  async read(name: string, maxBytes: number): Promise<Buffer> {
    if (this.sizeOf(name) > maxBytes)
      throw new BadApp(`${truncate(name, 100)} is larger than ${inMebibytes(maxBytes)}`);
    return this.startOf(name, maxBytes);
  }

  async startOf(name: string, length: number): Promise<Buffer> {
    const bytes = Buffer.alloc(Math.min(length, this.sizeOf(name)));
    let filled = 0;
    for await (const chunk of this.chunksOf(name)) {
      filled += chunk.copy(bytes, filled);
      if (filled >= length) break;
    }
    return bytes;
  }

  private async list(): Promise<void> {
    const { entryCount, fileSize } = this.zip;
    if (fileSize > APP_LIMITS.fileBytes)
      throw new BadApp(`it is larger than ${inMebibytes(APP_LIMITS.fileBytes)}`);
    if (entryCount > APP_LIMITS.entries || fileSize - this.directoryOffset > APP_LIMITS.directoryBytes)
      throw new BadApp(
        `its list of entries is too long (the limit is ${plural(APP_LIMITS.entries, 'file')})`,
      );

    const plausible = Math.max(APP_LIMITS.tableBytes, fileSize * APP_LIMITS.ratio);
    const room = Math.min(plausible, APP_LIMITS.unpackedBytes);
    let [packed, unpacked] = [0, 0];
    for await (const entry of this.zip.eachEntry()) {
      this.signal.throwIfAborted();
      const name = entry.fileName;
      packed += entry.compressedSize;
      unpacked += entry.uncompressedSize;
      if (packed > fileSize) throw new BadApp('its entries overlap, as those of a ZIP bomb do');
      if (unpacked > room)
        throw new BadApp(`it would unpack to more than ${inMebibytes(room)}, as a ZIP bomb does`);
      if (entry.isEncrypted()) throw new BadApp('it is protected by a password');
      // With a duplicate name, a device and this scan might read different entries.
      if (this.entries.has(name)) throw new BadApp(`it holds ${truncate(name, 100)} twice`);
      if (!name.endsWith('/')) this.entries.set(name, entry);
    }
  }

  private fail(what: string, error: unknown): never {
    this.signal.throwIfAborted();
    if (error instanceof BadApp) throw error;
    throw new DamagedArchive(`${what} is damaged (${truncate(messageOf(error), 160)})`);
  }
}
