/** MurmurHash3 in 32 bits, signed and with a seed of 0, by which templates know a favicon. */
export function murmur3(bytes: Buffer): number {
  const rotate = (word: number, by: number): number => (word << by) | (word >>> (32 - by));
  const scramble = (word: number): number => Math.imul(rotate(Math.imul(word, 0xcc9e2d51), 15), 0x1b873593);
  const rest = bytes.length % 4;
  const end = bytes.length - rest;

  let hash = 0;
  for (let at = 0; at < end; at += 4)
    hash = (Math.imul(rotate(hash ^ scramble(bytes.readInt32LE(at)), 13), 5) + 0xe6546b64) | 0;
  if (rest > 0) hash ^= scramble(bytes.readUIntLE(end, rest));
  hash ^= bytes.length;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}
