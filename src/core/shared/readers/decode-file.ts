import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** Reads a text file as editors, shells and spreadsheets save it. A byte order mark is dropped. */
export function decodeFile(bytes: Buffer): string {
  return iconv.decode(bytes, encodingOf(bytes));
}

export function encodingOf(bytes: Buffer): string {
  const start = bytes.subarray(0, 4).toString('hex');
  if (start === 'fffe0000') return 'utf-32le';
  if (start === '0000feff') return 'utf-32be';
  if (start.startsWith('fffe')) return 'utf-16le';
  if (start.startsWith('feff')) return 'utf-16be';

  // Without a mark, UTF-16 gives itself away by a zero in every other byte.
  const sample = bytes.subarray(0, 400);
  const zerosAt = (parity: number): number =>
    sample.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  if (zerosAt(1) > sample.length / 4) return 'utf-16le';
  if (zerosAt(0) > sample.length / 4) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}
