import { createHash } from 'node:crypto';

export const LETTERS = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ';
export const ALPHANUMERIC = `${LETTERS}0123456789`;

/** Looks drawn at random, and is the same in every run. No file holds anything shaped like a credential. */
export function noise(length: number, alphabet = ALPHANUMERIC, seed = ''): string {
  const bytes = createHash('shake256', { outputLength: length }).update(`${length}${seed}`).digest();
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
}

export function webToken(claims: object): string {
  const parts = [{ alg: 'HS256' }, claims].map((part) =>
    Buffer.from(JSON.stringify(part)).toString('base64url'),
  );
  return [...parts, noise(43)].join('.');
}
