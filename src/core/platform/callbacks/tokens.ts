import { createHash, createHmac, randomInt } from 'node:crypto';
import type { Vault } from '../store/vault.js';

// Digits survive any change of case, and make one DNS label.
const PREFIX = 'cb';
const DIGITS = { scan: 9, nonce: 12, signature: 9 };
const TOKEN = new RegExp(`${PREFIX}\\d{${DIGITS.scan + DIGITS.nonce + DIGITS.signature}}`, 'i');

/** What the listener answers to a token. It follows from the token, so every listener gives the same. */
export interface Reply {
  /** In no probe, so a page that holds it has shown what it fetched. */
  marker: string;
  /** The marker in its element. */
  markup: string;
  /** The result of the reply's multiplication, which shows only where the reply is run as PHP. */
  product: string;
  /** Well-formed as HTML, and as the content of an XML entity. */
  body: string;
}

/** Names probes. A token says whose it is, and is signed, so that no stranger can fill the store with calls. */
export class Tokens {
  constructor(private readonly vault: Vault) {}

  /** What all tokens of a scan begin with. */
  prefixOf(scanId: string): string {
    return PREFIX + digitsOf(createHash('sha256').update(scanId).digest(), DIGITS.scan);
  }

  issue(scanId: string): string {
    const unsigned =
      this.prefixOf(scanId) + String(randomInt(10 ** DIGITS.nonce)).padStart(DIGITS.nonce, '0');
    return unsigned + this.signatureOf(unsigned);
  }

  /** The first token in a text, if this installation issued it. */
  findIn(text: string): string | undefined {
    const token = TOKEN.exec(text)?.[0].toLowerCase();
    return token?.endsWith(this.signatureOf(token.slice(0, -DIGITS.signature))) ? token : undefined;
  }

  private signatureOf(unsigned: string): string {
    const hmac = createHmac('sha256', this.vault.exportKey() ?? '');
    return digitsOf(hmac.update(`callback ${unsigned}`).digest(), DIGITS.signature);
  }
}

export function replyTo(token: string): Reply {
  const digest = createHash('sha256').update(token).digest();
  const [a, b] = [11_111 + (digest.readUInt16BE(8) % 33_333), 11_111 + (digest.readUInt16BE(10) % 33_333)];
  const marker = `reply${digitsOf(digest, 12)}`;
  const markup = `<b>${marker}</b>`;
  return { marker, markup, product: String(a * b), body: `${markup}<?php echo ${a}*${b}; ?>` };
}

function digitsOf(digest: Buffer, count: number): string {
  return String(digest.readUIntBE(0, 6) % 10 ** count).padStart(count, '0');
}
