import { MARKER_PREFIX } from '../catalogue/marker.js';

export const REDACTED = '[redacted]';

/** In a response, `code` and `key` are mostly an error's code or a record's key. */
export type Side = 'request' | 'response';

const PASSWORD =
  /passw(?:or)?[dt]|passphrase|passcode|pwd|kennwort|contrase[nñ]a|mot_?de_?passe|wachtwoord|(?:^|_)(?:senha|has[lł]o|parola|mdp)(?:_|$)|пароль|密码|パスワード|비밀번호/;
const CREDENTIAL =
  /(?:token|secret|signature|jwt|credentials?|authorization|assertion|saml_?response|sess(?:ion)?_?id|(?:api|access|private|secret|auth|app|client|license|session|subscription)_?key|(?:auth|access|reset|recovery|verification|security)_?code|(?:^|_)(?:pass|pw|session|sid|auth|sig|t?otp|pin|cvv|cvc|csrf|xsrf|cookie))$/;
const AMBIGUOUS = /^(?:key|code|ticket)$/;
const SUGGESTIVE =
  /token|secret|session|auth(?!or(?:_|s|$))|csrf|xsrf|nonce|(?:key|code|ticket|hmac|verifier)(?:_|$)/;
const NAMES_RECORD = /(?:id|ids|cursor|sha|hash|integrity)$/;

const NO_SECRET = /^(?:true|false|null|undefined)?$|^\[redacted\]|····/i;
/** Matches text that probes contain and credentials do not. */
const PAYLOAD = new RegExp(
  String.raw`[\s'"<>;|\x60\\{]|\$\(|\.\./|^(?:\w+:)?//|^(?:/[a-z.]+){2,}$|^\d+\*\d+$|${MARKER_PREFIX}[a-z]{6}`,
);
const MARKED = new RegExp(`${MARKER_PREFIX}[a-z]{6}.*`, 's');

/** `userPassword2` and `user[password]` both become `user_password`. */
function wordsOf(name: string): string {
  const words = name
    .slice(-200)
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .match(/\p{L}+/gu);
  return words?.join('_') ?? '';
}

/** Whether the name alone says that its value is a credential. */
export function isSecretName(name: string): boolean {
  const words = wordsOf(name);
  return PASSWORD.test(words) || CREDENTIAL.test(words);
}

/** The parts of a field's value that must not be shown. A probe's payload beside them is not among them. */
export function secretsInField(name: string, value: string, side: Side): string[] {
  if (NO_SECRET.test(value)) return [];
  if (isSecretName(name)) return [MARKED.test(value) ? leadOf(value) : value].filter(Boolean);

  const words = wordsOf(name);
  if (!SUGGESTIVE.test(words)) {
    const lead = leadOf(value);
    return side === 'request' && looksGenerated(lead) && !NAMES_RECORD.test(words) ? [lead] : [];
  }
  const isSecret = side === 'request' && AMBIGUOUS.test(words) ? isMoreThanLabel : isOpaque;
  if (!PAYLOAD.test(value) || isSpacedBase64(value)) return isSecret(value) ? [value] : [];
  const later = (value.match(/[\w+=-]{20,}/g) ?? []).filter((run) => isOpaque(run) && !MARKED.test(run));
  return [...[leadOf(value)].filter(isSecret), ...later];
}

/** Whether a secret is so unlike a word that it can be removed wherever it appears. */
export function isDistinctive(secret: string): boolean {
  return isOpaque(secret) || (secret.length >= 12 && /\p{L}/u.test(secret));
}

/** The value that a payload was appended to. */
function leadOf(value: string): string {
  const [lead = ''] = /^(?![./]|\w+:\/)[^\s'"<>;|`\\{$()]*/.exec(value.replace(MARKED, '')) ?? [];
  return lead;
}

/** `DE`, `404` and `en-GB` are labels. Six digits may be a one-time code. */
function isMoreThanLabel(value: string): boolean {
  return value.length >= (/\d/.test(value) ? 6 : 8);
}

function isOpaque(value: string): boolean {
  return value.length >= 8 && ((/\d/.test(value) && /[a-z]/i.test(value)) || /[a-z]{20}/i.test(value));
}

function looksGenerated(value: string): boolean {
  return (
    /^[\w=-]{32,}$/.test(value) &&
    (value.match(/[a-z][A-Z]|\d[a-zA-Z]/g)?.length ?? 0) >= 6 &&
    hasEveryCase(value)
  );
}

/** A `+` that was not escaped reads as a space. */
function isSpacedBase64(value: string): boolean {
  return (
    /^[a-z\d/ ]{20,}={0,2}$/i.test(value) && hasEveryCase(value) && value.split(' ').length < value.length / 8
  );
}

function hasEveryCase(value: string): boolean {
  return /\d/.test(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
}
