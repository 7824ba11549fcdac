import { createHash, randomInt } from 'node:crypto';
import { TYPED_WORD } from '../../../platform/net/writes/url-signs.js';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';

export { MARKER_PREFIX };

export const MARKER = new RegExp(`${MARKER_PREFIX}[a-z]{6}`, 'g');

/** Lower-case letters only: a valid tag, attribute, identifier and host label, which no filter blocks. */
export function newMarker(): string {
  return MARKER_PREFIX + String.fromCharCode(...Array.from({ length: 6 }, () => randomInt(97, 123)));
}

/** The same marker for the same name, so that one step can recognise what another has sent. */
export function markerFor(name: string): string {
  const digest = createHash('sha256').update(name).digest().subarray(0, 6);
  return MARKER_PREFIX + String.fromCharCode(...digest.map((byte) => 97 + (byte % 26)));
}

/** A made-up search word matches no row, and then no condition shows. An empty one matches all. */
export function isMadeUp(value: string): boolean {
  return value === TYPED_WORD || (value.startsWith(MARKER_PREFIX) && !value.includes('@'));
}

/** A product that no page holds by chance, and the sum that gives it. */
export function newProduct(): { sum: string; result: string } {
  const [a, b] = [randomInt(11_111, 44_444), randomInt(11_111, 44_444)];
  return { sum: `${a}*${b}`, result: String(a * b) };
}
