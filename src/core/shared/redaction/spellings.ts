/** Matches any of the secrets, however a target encodes it in a response. */
export function matcherOf(secrets: readonly string[]): RegExp | undefined {
  const spellings = [...new Set(secrets.flatMap(spellingsOf))];
  const patterns = spellings.sort((a, b) => b.length - a.length).map(patternOf);
  return patterns.length > 0 ? new RegExp(patterns.join('|'), 'gi') : undefined;
}

/** The secret, and its base64 form at each of the three offsets it can have in a longer text. */
export function spellingsOf(secret: string): string[] {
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
