const UNIVERSAL = 0xcafebabe;
const HEADER_BYTES = new Map([
  [0xfeedface, 28],
  [0xfeedfacf, 32],
]);
const ENCRYPTION_COMMANDS = [0x21, 0x2c];

/** Whether the App Store has encrypted an executable, by the load commands at its start. */
export function isEncrypted(start: Buffer): boolean {
  const isUniversal = start.length >= 20 && start.readUInt32BE(0) === UNIVERSAL;
  const image = isUniversal ? start.subarray(start.readUInt32BE(16)) : start;
  let at = image.length >= 32 ? HEADER_BYTES.get(image.readUInt32LE(0)) : undefined;
  if (at === undefined) return false;
  for (let left = image.readUInt32LE(16); left > 0 && at + 20 <= image.length; left--) {
    if (ENCRYPTION_COMMANDS.includes(image.readUInt32LE(at))) return image.readUInt32LE(at + 16) !== 0;
    at += Math.max(8, image.readUInt32LE(at + 4));
  }
  return false;
}
