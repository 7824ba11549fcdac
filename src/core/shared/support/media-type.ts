import { isUtf8 } from 'node:buffer';

const SIGNATURES = [
  ['89504e470d0a1a0a', 'image/png'],
  ['ffd8ff', 'image/jpeg'],
  ['47494638', 'image/gif'],
  ['255044462d', 'application/pdf'],
] as const;

/** Never a type that a browser would run: markup is plain text. */
export function mediaTypeOfContent(content: Buffer): string {
  const start = content.toString('hex', 0, 8);
  const known = SIGNATURES.find(([signature]) => start.startsWith(signature));
  return known?.[1] ?? (isUtf8(content) && !content.includes(0) ? 'text/plain' : 'application/octet-stream');
}
