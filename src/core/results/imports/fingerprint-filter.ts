const HEX_DIGITS = 6;

/** Remembers any number of fingerprints in 2 MB, at the price of now and then taking a new one for a known one. */
export class FingerprintFilter {
  private readonly bits = new Uint8Array(16 ** HEX_DIGITS / 8);

  /** Says whether it may have been added before. */
  add(fingerprint: string): boolean {
    const number = Number.parseInt(fingerprint.slice(-HEX_DIGITS), 16) >>> 0;
    const [at, bit] = [(number >>> 3) % this.bits.length, 1 << (number & 7)];
    const byte = this.bits[at] ?? 0;
    this.bits[at] = byte | bit;
    return (byte & bit) !== 0;
  }
}
