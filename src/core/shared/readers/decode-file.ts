import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { BadFile } from './problems.js';
import { peek } from './text.js';

const SAMPLE_BYTES = 400;
const MAX_HELD_BACK_BYTES = 64;

const NOT_TEXT: [start: string, advice: string][] = [
  ['1f8b', 'it is compressed with gzip. Unpack it first'],
  ['504b0304', 'it is a ZIP archive or a workbook. Unpack it, or save it as CSV'],
  ['d0cf11e0', 'it is an Excel workbook. Save it as CSV'],
  ['25504446', 'it is a PDF. Export the report as XML, JSON or CSV'],
];

/** Reads a text file as editors, shells and spreadsheets save it. A byte order mark is dropped. */
export function decodeFile(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes));
}

/** As `decodeFile`, for a file of any size. */
export async function* decodeStream(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const [head, whole] = await peek(bytes, SAMPLE_BYTES);
  const start = Buffer.concat(head).subarray(0, SAMPLE_BYTES);
  const [, advice] = NOT_TEXT.find(([magic]) => start.toString('hex', 0, 4).startsWith(magic)) ?? [];
  if (advice) throw new BadFile(advice);

  const encoding = encodingOf(start);
  const isWide = encoding === 'utf-16' || encoding === 'utf-32';
  const decoder = iconv.getDecoder(isWide ? encoding : 'utf-8');
  for await (const chunk of isWide ? whole : asUtf8(whole)) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}

/**
 * iconv-lite finds the byte order. chardet and jschardet guess from statistics, and read short files in Windows-1252
 * as Shift JIS or Windows-1250.
 */
function encodingOf(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  if (start === 'fffe0000' || start === '0000feff') return 'utf-32';
  const sample = bytes.subarray(0, SAMPLE_BYTES);
  const zeros = sample.filter((byte) => byte === 0).length;
  if (/^(?:fffe|feff)/.test(start) || zeros > sample.length / 4) return 'utf-16';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

/** Converts what is not valid UTF-8 from Windows-1252: reports quote raw responses, and may hold both. */
async function* asUtf8(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const convert = (bytes: Buffer): Buffer =>
    isUtf8(bytes) ? bytes : Buffer.from(bytes.toString('latin1').replace(/[\x80-\xff]+/g, decodeRun));
  let held: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([held, chunk]);
    const end = safeEndOf(bytes);
    held = bytes.subarray(end);
    yield convert(bytes.subarray(0, end));
  }
  yield convert(held);
}

function decodeRun(run: string): string {
  const bytes = Buffer.from(run, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, 'windows-1252');
}

/** After the last ASCII byte, or failing that before the last character. */
function safeEndOf(bytes: Buffer): number {
  const from = Math.max(0, bytes.length - MAX_HELD_BACK_BYTES);
  const tail = bytes.subarray(from);
  const ascii = tail.findLastIndex((byte) => byte < 0x80);
  const lead = tail.findLastIndex((byte) => byte >= 0xc0);
  return from + (ascii >= 0 ? ascii + 1 : Math.max(0, lead));
}
