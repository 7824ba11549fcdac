import { randomBytes } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeFile, decodeStream } from '../../../src/core/shared/readers/decode-file.js';
import { zipOf } from '../../../src/core/shared/support/zip.js';

const TEXT = 'host;owner\na.test;Søren – €5\n';

async function streamed(bytes: Buffer): Promise<string> {
  let text = '';
  for await (const piece of decodeStream(Readable.from([...bytes].map((byte) => Buffer.of(byte)))))
    text += piece;
  return text;
}

test.for<[string, boolean]>([
  ['utf-8', false],
  ['utf-8', true],
  ['windows-1252', false],
  ['utf-16le', false],
  ['utf-16le', true],
  ['utf-16be', false],
  ['utf-16be', true],
  ['utf-32le', true],
  ['utf-32be', true],
])('%s (byte order mark: %s) is decoded alike whole and as a stream', async ([encoding, addBOM]) => {
  const bytes = iconv.encode(TEXT, encoding, { addBOM });
  expect([decodeFile(bytes), await streamed(bytes)]).toEqual([TEXT, TEXT]);
});

test('a stream may mix UTF-8 and Windows-1252', async () => {
  const bytes = Buffer.concat([Buffer.from(TEXT), iconv.encode(TEXT, 'windows-1252')]);
  expect(await streamed(bytes)).toBe(TEXT + TEXT);
});

test('a ZIP file that is not read stops asking for entries', async () => {
  let made = 0;
  async function* entries() {
    while (made < 1000) yield { name: `${made++}`, content: randomBytes(100_000) };
  }
  const zip = zipOf(entries());
  await zip.next();
  await setTimeout(200);
  expect(made).toBeLessThan(10);
  await zip.return(undefined);
});

test('a ZIP file fails when an entry cannot be made', async () => {
  async function* entries() {
    yield { name: 'a', content: Buffer.from('a') };
    throw new Error('The store is closed');
  }
  await expect(buffer(zipOf(entries()))).rejects.toThrow('The store is closed');
});
