import type { TOTP } from 'otpauth';
import { sleep } from '../../../shared/support/abort.js';

/** A code with less time left may run out on its way. */
const MIN_LEFT_MS = 1500;

/** @param secret In base32, or an `otpauth:` URI. Throws if it is neither. */
export async function totpOf(secret: string): Promise<TOTP> {
  const { TOTP, URI } = await import('otpauth');
  const totp = /^otpauth:/i.test(secret)
    ? URI.parse(secret)
    : new TOTP({ secret: secret.replace(/[\s-]/g, '') });
  if (totp instanceof TOTP && totp.secret.bytes.length >= 5) return totp;
  throw new TypeError('No secret of a time-based code');
}

/** Gives each period's code once, since a site accepts none twice. */
export class OneTimeCodes {
  private lastCounter = -1;

  constructor(
    private readonly secret: string,
    private readonly signal: AbortSignal,
  ) {}

  async next(): Promise<string> {
    const totp = await totpOf(this.secret);
    while (totp.counter() <= this.lastCounter || totp.remaining() < MIN_LEFT_MS)
      await sleep(totp.remaining() + 20, this.signal);
    const timestamp = Date.now();
    this.lastCounter = totp.counter({ timestamp });
    return totp.generate({ timestamp });
  }
}
