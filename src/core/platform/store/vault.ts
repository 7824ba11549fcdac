import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { existsSync, linkSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, ParapetError } from '../../shared/support/errors.js';
import { newId } from '../../shared/support/text.js';

const PREFIX = 'sealed1:';
const CIPHER = 'aes-256-gcm';
export const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Holds the key in place of the file, in hexadecimal. */
export const KEY_VARIABLE = 'PARAPET_SECRET_KEY';

/** Finds what was sealed within any text. */
export const SEALED_TEXT = new RegExp(`${PREFIX}[A-Za-z0-9+/]+=*`, 'g');

/** Encrypts stored credentials, with a key that is made on first use and kept outside the database. */
export class Vault {
  private loadedKey: Buffer | undefined;
  /** Something stored was sealed, so a missing key is a lost one. */
  private hasHadKey = false;

  /** For messages. */
  private readonly source: string;

  constructor(private readonly keyFile: string) {
    const given = process.env[KEY_VARIABLE]?.trim();
    this.source = given ? KEY_VARIABLE : keyFile;
    if (given && !/^[\da-f]{64}$/i.test(given))
      throw new ParapetError(
        `${KEY_VARIABLE} must be 64 hexadecimal digits, as in a data folder's secret.key.`,
      );
    if (given) this.loadedKey = Buffer.from(given, 'hex');
  }

  seal(text: string): string {
    this.assertNotLost();
    this.ensureKey();
    return sealWith(text, this.key());
  }

  /** Text that was never sealed comes back as it is. */
  open(stored: string): string {
    if (!isSealed(stored)) return stored;
    this.assertNotLost();
    const text = unseal(stored, this.exportKey() ?? '');
    if (text !== undefined) return text;
    throw new ParapetError(
      `Stored data cannot be decrypted: ${this.source} is not the key it was written with. Put the original secret.key back.`,
    );
  }

  get hasKey(): boolean {
    return this.loadedKey !== undefined || existsSync(this.keyFile);
  }

  get isLost(): boolean {
    return this.hasHadKey && !this.hasKey;
  }

  /** From here on no key is created implicitly, which would split the stored data between two keys. */
  expectKey(): void {
    this.hasHadKey = true;
  }

  /** Stores this key, in hexadecimal, or a new one, unless there is one already. */
  ensureKey(key?: string | null): void {
    if (!this.hasKey) createKey(this.keyFile, key ?? randomBytes(KEY_BYTES).toString('hex'));
  }

  /** In hexadecimal. Null while there is none. */
  exportKey(): string | null {
    return this.hasKey ? this.key().toString('hex') : null;
  }

  private assertNotLost(): void {
    if (!this.isLost) return;
    throw new ParapetError(
      `${this.keyFile} is missing, and stored credentials cannot be decrypted without it. Put it back, set ` +
        `${KEY_VARIABLE}, or restore a backup. To give them up, run "parapet doctor --new-key".`,
    );
  }

  private key(): Buffer {
    const key = this.loadedKey ?? Buffer.from(readFileSync(this.keyFile, 'utf8').trim(), 'hex');
    if (key.length !== KEY_BYTES) {
      throw new ParapetError(
        `${this.keyFile} is damaged. Restore it, or remove it and run "parapet doctor --new-key".`,
      );
    }
    this.loadedKey = key;
    return key;
  }
}

export function vaultIn(home: string): Vault {
  return new Vault(join(home, 'secret.key'));
}

export function isSealed(stored: string): boolean {
  return stored.startsWith(PREFIX);
}

export function sealWith(text: string, key: Buffer): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce);
  const encrypted = Buffer.concat([cipher.update(text), cipher.final()]);
  return PREFIX + Buffer.concat([nonce, cipher.getAuthTag(), encrypted]).toString('base64');
}

/** Returns undefined if the value was sealed with another key. The key is in hexadecimal. */
export function unseal(sealed: string, key: string): string | undefined {
  const bytes = Buffer.from(sealed.slice(PREFIX.length), 'base64');
  try {
    const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'hex'), bytes.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const encrypted = bytes.subarray(NONCE_BYTES + TAG_BYTES);
    return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}

/** A hard link is created atomically, and fails if another process was first. */
function createKey(keyFile: string, key: string): void {
  const draft = `${keyFile}.${newId()}`;
  writeFileSync(draft, `${key}\n`, { mode: 0o600, flush: true });
  try {
    linkSync(draft, keyFile);
  } catch (error) {
    // Some file systems have no hard links.
    if (codeOf(error) !== 'EEXIST' && !existsSync(keyFile)) renameSync(draft, keyFile);
  } finally {
    rmSync(draft, { force: true });
  }
}
