export const REDACTED = '[redacted]';

const MOST_LEARNT = 24;

const SECRET_NAME =
  'token|secret|passw(?:or)?d|pwd|api[-_]?key|access[-_]?key|sess(?:ion)?[-_]?id|signature|jwt';
const SECRET_PARAMETER = new RegExp(
  `([?&;](?:[\\w.-]{0,40}(?:${SECRET_NAME})|session|sid|auth|sig)=)[^&#;\\s"'<>]+`,
  'gi',
);
const URL_PASSWORD = /(:\/\/[^\s/:@"'<>]{0,100}:)[^\s/@"'<>]{1,200}@/g;
export const JSON_WEB_TOKEN = /(?<![\w-])(eyJ[\w-]{8,2000})\.(eyJ[\w-]{8,8000})\.[\w-]{0,2000}/g;

/** Removes credentials from text before it is stored or shown. */
export class Redactor {
  private known: RegExp | undefined;
  private learnt: string[] = [];

  /** @param secrets Values that the user gave, which are removed however a target spells them back. */
  constructor(private readonly secrets: readonly string[] = []) {
    this.learn([]);
  }

  /** Adds secrets that came later, such as a session's cookies. Those of long-lost sessions are forgotten. */
  learn(secrets: readonly string[]): void {
    this.learnt = [...new Set([...this.learnt, ...secrets])].slice(-MOST_LEARNT);
    const spellings = [...new Set([...this.secrets, ...this.learnt].flatMap(spellingsOf))];
    const patterns = spellings.sort((a, b) => b.length - a.length).map(patternOf);
    this.known = patterns.length > 0 ? new RegExp(patterns.join('|'), 'gi') : undefined;
  }

  /** Removes the user's own secrets only. Cheap enough for whole pages. */
  removeKnown(text: string): string {
    return this.known ? text.replace(this.known, REDACTED) : text;
  }

  /** Also removes what looks like a credential. */
  text(text: string): string {
    return this.removeKnown(text)
      .replace(SECRET_PARAMETER, `$1${REDACTED}`)
      .replace(URL_PASSWORD, `$1${REDACTED}@`)
      .replace(JSON_WEB_TOKEN, REDACTED);
  }

  /** Redacts every string in a JSON value. */
  value<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (Array.isArray(value)) return value.map((item: unknown) => this.value(item)) as Value;
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [key, this.value(item)]);
    return Object.fromEntries(entries) as Value;
  }
}

/** The secret, and its base64 form at each of the three offsets it can have in a longer text. */
function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const base64 = [0, 1, 2].flatMap((skip) => {
    const whole = bytes.subarray(skip, skip + Math.floor((bytes.length - skip) / 3) * 3);
    return whole.length >= 6 ? [whole.toString('base64'), whole.toString('base64url')] : [];
  });
  return [secret, ...base64];
}

const NAMED_ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/** Matches the text with each punctuation mark raw, or escaped for a URL, HTML or JSON. */
function patternOf(text: string): string {
  return text.replace(/[^a-z0-9]/giu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const hex = code.toString(16);
    const literal = character.replace(/[\\^$.*+?()[\]{}|/-]/, '\\$&');
    const percent = [...Buffer.from(character)].map(
      (byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`,
    );
    const forms = [`\\\\?${literal}`, percent.join(''), `&#0*${code};`, `&#x0*${hex};`, `\\\\u0*${hex}`];
    if (character === ' ') forms.push('\\+');
    if (NAMED_ENTITIES[character]) forms.push(`&${NAMED_ENTITIES[character]};`);
    return `(?:${forms.join('|')})`;
  });
}
