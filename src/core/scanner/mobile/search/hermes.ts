// React Native compiles its scripts to Hermes bytecode, whose strings overlap with nothing between them.
import { BadApp } from '../limits.js';

const MAGIC = 'c61fbc03c103191f';
const HEADER_BYTES = 128;
const SMALL_FUNCTION_HEADERS_SINCE = 97;
const OVERFLOWED = 0xff;

export function isHermesBytecode(start: Buffer): boolean {
  return start.toString('hex', 0, 8) === MAGIC;
}

export function* textsOfHermes(bytes: Buffer): Generator<string> {
  const count = (index: number): number => bytes.readUInt32LE(40 + 4 * index);
  const [functions, kinds, identifiers, strings, overflows] = [
    count(0),
    count(1),
    count(2),
    count(3),
    count(4),
  ];
  const functionBytes = bytes.readUInt32LE(8) >= SMALL_FUNCTION_HEADERS_SINCE ? 12 : 16;
  const table = HEADER_BYTES + functions * functionBytes + 4 * (kinds + identifiers);
  const overflowTable = table + 4 * strings;
  const storage = bytes.subarray(overflowTable + 8 * overflows).subarray(0, count(5));

  for (let index = 0; index < strings; index++) {
    const entry = bytes.readUInt32LE(table + 4 * index);
    const isWide = (entry & 1) === 1;
    let [offset, length] = [(entry >>> 1) & 0x7fffff, entry >>> 24];
    if (length === OVERFLOWED) {
      const at = overflowTable + 8 * offset;
      [offset, length] = [bytes.readUInt32LE(at), bytes.readUInt32LE(at + 4)];
    }
    const end = offset + length * (isWide ? 2 : 1);
    if (end > storage.length) throw new BadApp('is bytecode of an unknown version');
    yield `"${storage.toString(isWide ? 'utf16le' : 'latin1', offset, end)}"\n`;
  }
}
