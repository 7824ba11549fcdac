import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { buildBinary } from 'plist';
import { lacks } from '../support/programs.js';
import { scratchFolder } from '../support/resources.js';

type Files = Record<string, string | Buffer>;

const FRAMEWORK = '/usr/share/android-framework-res/framework-res.apk';

export const lacksAapt = () => lacks('aapt', ...(existsSync(FRAMEWORK) ? [] : ['android-framework-res']));

export interface Source {
  id?: string;
  targetSdk?: number;
  /** The attributes of `<application>`. */
  attributes?: string;
  components?: string;
  /** What stands before `<application>`. By default, the permission to use the network. */
  declarations?: string;
  /** Under `res/` and `assets/`, which are compiled, and under `raw/`, which go to the archive's root. */
  files?: Files;
}

/** Compiles an APK with the real aapt, and gives its path. */
export function apk({
  id = 'test.shop.app',
  targetSdk = 29,
  attributes = 'android:allowBackup="false"',
  components = '',
  declarations = '<uses-permission android:name="android.permission.INTERNET"/>',
  files = {},
}: Source = {}): string {
  const folder = scratchFolder();
  const manifest = `<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="${id}" android:versionName="2.1">
    <uses-sdk android:minSdkVersion="9" android:targetSdkVersion="${targetSdk}"/>${declarations}
    <application ${attributes}>${components}</application></manifest>`;
  for (const name of ['res', 'assets', 'raw']) mkdirSync(join(folder, name));
  for (const [name, content] of Object.entries({ ...files, 'AndroidManifest.xml': manifest })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  const words = `package -M AndroidManifest.xml -S res -A assets -I ${FRAMEWORK} -F app.apk raw`;
  execFileSync('aapt', words.split(' '), { cwd: folder });
  return join(folder, 'app.apk');
}

export function ipa(info: object | string | Buffer = {}, files: Files = {}): string {
  const defaults = { CFBundleIdentifier: 'test.shop.app', CFBundleExecutable: 'Shop' };
  const isWritten = typeof info === 'string' || Buffer.isBuffer(info);
  const all = {
    'Info.plist': isWritten ? info : Buffer.from(buildBinary({ ...defaults, ...info })),
    ...files,
  };
  const entries = Object.entries(all).map(([name, content]) => ({
    name: `Payload/Shop.app/${name}`,
    content,
  }));
  return saved(zip(entries), 'Shop.ipa');
}

export function saved(bytes: Buffer | string, name = 'app.apk'): string {
  const path = join(scratchFolder(), name);
  writeFileSync(path, bytes);
  return path;
}

export interface ZipEntry {
  name: string;
  content: string | Buffer;
  /** False values to write in place of the true ones. */
  size?: number;
  checksum?: number;
  flags?: number;
  /** Further names for the same bytes. */
  aliases?: string[];
}

/** A ZIP file that says whatever it is told to. */
export function zip(entries: readonly ZipEntry[]): Buffer {
  const [bodies, records]: [Buffer[], Buffer[]] = [[], []];
  let offset = 0;
  for (const { name, content, size, checksum, flags = 0, aliases = [] } of entries) {
    const packed = deflateRawSync(content);
    const fields = (as: string) =>
      Buffer.concat([
        short(20, flags, 8, 0, 0),
        long(checksum ?? crc32(content), packed.length, size ?? Buffer.byteLength(content)),
        short(as.length, 0),
      ]);
    for (const as of [name, ...aliases])
      records.push(
        Buffer.concat([
          long(0x02014b50),
          short(20),
          fields(as),
          short(0, 0, 0),
          long(0, offset),
          Buffer.from(as),
        ]),
      );
    bodies.push(Buffer.concat([long(0x04034b50), fields(name), Buffer.from(name), packed]));
    offset += bodies.at(-1)!.length;
  }
  const directory = Buffer.concat(records);
  const end = [
    long(0x06054b50),
    short(0, 0, records.length, records.length),
    long(directory.length, offset),
    short(0),
  ];
  return Buffer.concat([...bodies, directory, ...end]);
}

export function short(...values: number[]): Buffer {
  return Buffer.from(Uint16Array.from(values).buffer);
}

export function long(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

/** Strings as a DEX file holds them: each after its length, and before a zero. */
export function dexStrings(...texts: string[]): Buffer {
  return Buffer.from(
    texts.map((text) => `\0${String.fromCharCode(text.length)}${text}\0`).join(''),
    'latin1',
  );
}

/** Hermes bytecode with no functions, whose strings lie end to end. */
export function hermesStrings(...texts: string[]): Buffer {
  const header = Buffer.alloc(128);
  Buffer.concat([Buffer.from('c61fbc03c103191f', 'hex'), long(96)]).copy(header);
  long(texts.length, 0, texts.join('').length).copy(header, 52);
  const table = texts.map((text, index) => text.length * 2 ** 24 + 2 * texts.slice(0, index).join('').length);
  return Buffer.concat([header, long(...table), Buffer.from(texts.join(''))]);
}
