import { createHash } from 'node:crypto';
import type { Severity } from '../../shared/contracts/finding.js';
import { detach } from '../../shared/support/text.js';
import { CREDENTIAL_FORMATS, looksRandom } from './credential-formats.js';

const MAX_LISTED = 200;
const DOC_COMMENT = /\n[ \t]+\* [^\n]*$/;
/** It may be part of a name as well as of a string, so a masked script still parses. */
export const MASK = '·';

/** A credential, without its secret. */
export interface Credential {
  name: string;
  severity: Severity;
  /** Its fixed start, and a short digest that tells it from others of its kind. */
  label: string;
  at: number;
}

/** Finds credentials, and gives the text with each secret overwritten in place. */
export function maskCredentials(text: string): { masked: string; credentials: Credential[] } {
  const credentials: Credential[] = [];
  let masked = text;
  for (const { name, severity, pattern, isReal = looksRandom, isGuessable } of CREDENTIAL_FORMATS) {
    // `matchAll` copies its pattern, which costs more than searching a short text.
    if (masked.search(pattern) < 0) continue;
    const pieces: string[] = [];
    let copied = 0;
    for (const { 0: whole, groups: { secret = '', host = '' } = {}, index } of masked.matchAll(pattern)) {
      const start = whole.slice(0, -secret.length);
      const shown = `${start.replace(/^["'`]/, '')}…${host}`;
      if (secret.includes(MASK) || !isReal(secret, shown)) continue;
      pieces.push(masked.slice(copied, index), start, overwritten(secret));
      copied = index + whole.length;
      if (credentials.length >= MAX_LISTED) continue;
      const label = detach(isGuessable ? shown : `${shown} (sha256 ${digestOf(secret)})`);
      // Libraries show made-up logins in their documentation.
      const isExample = isGuessable && DOC_COMMENT.test(masked.slice(Math.max(0, index - 200), index));
      credentials.push({ name, severity: isExample ? 'low' : severity, label, at: index });
    }
    if (pieces.length > 0) masked = pieces.join('') + masked.slice(copied);
  }
  return { masked, credentials };
}

export function holdsCredential(text: string): boolean {
  return text.includes(MASK.repeat(4)) || maskCredentials(text).credentials.length > 0;
}

/** A key may be spread over joined strings, whose quotes and operators have to stay. */
function overwritten(secret: string): string {
  return /["'\s]/.test(secret) ? secret.replace(/[\w/]/g, MASK) : MASK.repeat(secret.length);
}

function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex').slice(0, 8);
}
