import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { decodeStream } from '../../../shared/readers/decode-file.js';
import { JsonCursor, leadingKeysOf } from '../../../shared/readers/json.js';
import { BadFile, recordTooLarge, tooLarge } from '../../../shared/readers/problems.js';
import { peek, type Text } from '../../../shared/readers/text.js';
import { xmlRootOf } from '../../../shared/readers/xml.js';
import { ParapetError } from '../../../shared/support/errors.js';
import { readEndOfLife, readEndOfLifePage } from './end-of-life.js';
import { EPSS_HEADER, readEpss } from './epss.js';
import { readKev } from './kev.js';
import { readNvd } from './nvd.js';
import type { ParsedFeed } from './parsed-feed.js';
import { readRecog } from './recog.js';
import { readRetire } from './retire.js';

const HEAD_CHARACTERS = 65_536;
const GZIP = '1f8b';
const XZ = 'fd377a585a';

/**
 * Reads a feed of any kind, which is told from its content.
 * @param wanted The products, as `vendor:product`, whose records of NVD are kept.
 */
export async function readFeed(
  bytes: AsyncIterable<Buffer>,
  wanted: ReadonlySet<string>,
): Promise<ParsedFeed> {
  const [pieces, file] = await peek(decodeStream(unpacked(bytes)), HEAD_CHARACTERS);
  const head = pieces.join('').slice(0, HEAD_CHARACTERS).trimStart();
  if (head === '') throw new BadFile('it is empty');
  if (head.startsWith('{')) return readJsonFeed(head, file, wanted);
  if (/^---\s*\n/.test(head)) return readEndOfLifePage(await wholeOf(file));
  if (EPSS_HEADER.test(head)) return readEpss(file);
  const root = head.startsWith('<') ? xmlRootOf(head) : undefined;
  if (root === 'fingerprints') return readRecog(file);
  throw root?.toLowerCase() === 'html' ? new BadFile('it is a web page') : noFeed();
}

async function readJsonFeed(head: string, file: Text, wanted: ReadonlySet<string>): Promise<ParsedFeed> {
  const { keys } = await leadingKeysOf(head);
  if (head.includes('"CVE_data_type"'))
    throw new BadFile("it is in NVD's retired 1.1 format. Use a file in the 2.0 format");
  if (keys.has('catalogVersion') || head.includes('"cveID"')) return readKev(await documentIn(file));
  if (keys.has('vulnerabilities') || keys.has('cve_items')) return readNvd(file, wanted);
  if (keys.has('result')) return readEndOfLife(await documentIn(file));
  if (head.includes('"below"')) return readRetire(await documentIn(file));
  throw noFeed();
}

function noFeed(): BadFile {
  return new BadFile(
    'it is not data of NVD, KEV, EPSS, retire.js, endoflife.date or Recog as they publish it, nor an archive of templates',
  );
}

async function documentIn(file: Text): Promise<unknown> {
  const json = new JsonCursor(file);
  const document = await json.value();
  await json.end();
  return document;
}

async function wholeOf(file: Text): Promise<string> {
  let whole = '';
  for await (const piece of file) {
    whole += piece;
    if (whole.length > LIMITS.requestBytes) throw recordTooLarge();
  }
  return whole;
}

export async function* unpacked(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const [head, whole] = await peek(bytes, XZ.length / 2);
  const magic = Buffer.concat(head).toString('hex', 0, XZ.length / 2);
  if (magic === XZ) throw new BadFile('it is compressed with xz. Unpack it first');
  let size = 0;
  for await (const chunk of magic.startsWith(GZIP) ? gunzipped(whole) : whole) {
    size += chunk.length;
    if (size > LIMITS.importBytes) throw tooLarge();
    yield chunk;
  }
}

/** Unlike a target's response, a feed that ends early must not pass for a whole one. */
async function* gunzipped(bytes: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* pipeline(Readable.from(bytes), createGunzip(), () => {});
  } catch (error) {
    const isOfZlib =
      !(error instanceof ParapetError) && String((error as NodeJS.ErrnoException).code).startsWith('Z_');
    throw isOfZlib ? new BadFile('its gzip data is damaged or cut short') : error;
  }
}
