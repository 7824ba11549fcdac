// What compiled XML and the resource table have in common. A read out of bounds throws, as a damaged file should.
import { BadApp } from '../limits.js';

const MAX_STRING_LENGTH = 32_768;

export const STRING_POOL = 0x0001;

export interface Chunk {
  type: number;
  /** With its header. */
  bytes: Buffer;
  headerSize: number;
}

export function chunkAt(bytes: Buffer, at: number): Chunk {
  const [headerSize, size] = [bytes.readUInt16LE(at + 2), bytes.readUInt32LE(at + 4)];
  if (headerSize < 8 || size < headerSize || at + size > bytes.length) throw new BadApp('is damaged');
  return { type: bytes.readUInt16LE(at), bytes: bytes.subarray(at, at + size), headerSize };
}

export function* childrenOf({ bytes, headerSize }: Chunk): Generator<Chunk> {
  for (let at = headerSize; at + 8 <= bytes.length; ) {
    const chunk = chunkAt(bytes, at);
    yield chunk;
    at += chunk.bytes.length;
  }
}

/** Decodes a string each time that it is asked for: a small pool can name one long text a million times. */
export class StringPool {
  readonly length: number;
  private readonly isUtf8: boolean;
  private readonly start: number;

  constructor(private readonly chunk: Chunk) {
    this.length = chunk.bytes.readUInt32LE(8);
    this.isUtf8 = (chunk.bytes.readUInt32LE(16) & 0x100) !== 0;
    this.start = chunk.bytes.readUInt32LE(20);
    if (chunk.headerSize + 4 * this.length > chunk.bytes.length) throw new BadApp('is damaged');
  }

  at(index: number): string {
    const { bytes, headerSize } = this.chunk;
    if (index >= this.length) return '';
    let at = this.start + bytes.readUInt32LE(headerSize + 4 * index);
    const width = this.isUtf8 ? 1 : 2;
    const flag = this.isUtf8 ? 0x80 : 0x8000;
    const next = (): number => {
      at += width;
      return bytes.readUIntLE(at - width, width);
    };
    const nextLength = (): number => {
      const first = next();
      return first & flag ? (first - flag) * 2 * flag + next() : first;
    };
    // UTF-8 gives its length twice: in characters, and in bytes.
    if (this.isUtf8) nextLength();
    const size = Math.min(nextLength(), MAX_STRING_LENGTH) * width;
    return bytes.toString(this.isUtf8 ? 'utf8' : 'utf16le', at, at + size);
  }

  *[Symbol.iterator](): Generator<string> {
    for (let index = 0; index < this.length; index++) yield this.at(index);
  }
}

export type ResourceValue = string | number | boolean | { reference: number } | undefined;

export function typedValue(type: number, data: number, strings: StringPool): ResourceValue {
  if (type === 0x01 || type === 0x07) return data === 0 ? undefined : { reference: data };
  if (type === 0x03) return strings.at(data);
  if (type === 0x12) return data !== 0;
  return type === 0 ? undefined : data;
}
