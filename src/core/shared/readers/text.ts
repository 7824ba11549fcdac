import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';
import { LIMITS } from '../catalogue/limits.js';
import { encodingOf } from './decode-file.js';
import { BadFile, recordTooLarge } from './problems.js';

/** A file's text, piece by piece. */
export type Text = AsyncIterable<string>;

const BYTES_TO_TELL_BY = 400;
const MAX_HELD_BACK_LENGTH = 64;

const NOT_TEXT: [start: string, advice: string][] = [
  ['1f8b', 'it is compressed with gzip. Unpack it first'],
  ['504b0304', 'it is a ZIP archive or a workbook. Unpack it, or save it as CSV'],
  ['d0cf11e0', 'it is an Excel workbook. Save it as CSV'],
  ['25504446', 'it is a PDF. Export the report as XML, JSON or CSV'],
];

/** The first pieces of a stream, and the whole stream still to be read. */
export async function peek<Piece extends { length: number }>(
  stream: AsyncIterable<Piece>,
  length: number,
): Promise<[head: Piece[], whole: AsyncIterable<Piece>]> {
  const rest = stream[Symbol.asyncIterator]();
  const head: Piece[] = [];
  for (let read = 0; read < length; ) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
    read += next.value.length;
  }
  async function* whole(): AsyncGenerator<Piece> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return [head, whole()];
}

/** Decodes a file as tools, shells and spreadsheets save it, whatever encoding it declares. */
export async function* decodeStream(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const [head, whole] = await peek(bytes, BYTES_TO_TELL_BY);
  const start = Buffer.concat(head).subarray(0, BYTES_TO_TELL_BY);
  const [, advice] = NOT_TEXT.find(([magic]) => start.toString('hex', 0, 4).startsWith(magic)) ?? [];
  if (advice) throw new BadFile(advice);

  const encoding = encodingOf(start);
  const decoder = /^utf-(?:16|32)/.test(encoding) ? iconv.getDecoder(encoding) : new MixedDecoder();
  for await (const chunk of whole) yield decoder.write(chunk);
  yield decoder.end() ?? '';
}

/** UTF-8 wherever it is valid, and otherwise Windows-1252: the start of a stream cannot tell which it is. */
class MixedDecoder {
  private held: Buffer = Buffer.alloc(0);
  private isAtStart = true;

  write(chunk: Buffer): string {
    const bytes = Buffer.concat([this.held, chunk]);
    const end = safeEndOf(bytes);
    this.held = bytes.subarray(end);
    return this.decode(bytes.subarray(0, end));
  }

  end(): string {
    return this.decode(this.held);
  }

  private decode(bytes: Buffer): string {
    const text = isUtf8(bytes)
      ? bytes.toString()
      : bytes.toString('latin1').replace(/[\x80-\xff]+/g, decodeRun);
    if (!this.isAtStart || text === '') return text;
    this.isAtStart = false;
    return text.replace(/^\ufeff/, '');
  }
}

function decodeRun(run: string): string {
  const bytes = Buffer.from(run, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : iconv.decode(bytes, 'windows-1252');
}

/** After the last ASCII byte, or failing that before the last character. */
function safeEndOf(bytes: Buffer): number {
  const from = Math.max(0, bytes.length - MAX_HELD_BACK_LENGTH);
  const tail = bytes.subarray(from);
  const ascii = tail.findLastIndex((byte) => byte < 0x80);
  const lead = tail.findLastIndex((byte) => byte >= 0xc0);
  return from + (ascii >= 0 ? ascii + 1 : Math.max(0, lead));
}

/** Each line with its line break, which only the last may lack. */
export async function* linesOf(text: Text): AsyncGenerator<string> {
  let begun = '';
  for await (const piece of text) {
    let start = 0;
    for (let end = piece.indexOf('\n'); end >= 0; end = piece.indexOf('\n', start)) {
      yield begun + piece.slice(start, end + 1);
      begun = '';
      start = end + 1;
    }
    begun += piece.slice(start);
    if (begun.length > LIMITS.importRecordBytes) throw recordTooLarge();
  }
  if (begun !== '') yield begun;
}
