// Controls, and the marks that reorder or break the text around them.
const RAW_IN_JSON = /[\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;
const UNPRINTABLE = new RegExp(`[\\0-\\x1f${RAW_IN_JSON.source.slice(1)}`, 'g');

/** Spells out every character that a terminal would obey rather than show. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : unicodeEscape(character);
  });
}

/** JSON that is safe to show on a terminal: `JSON.stringify` leaves DEL and the C1 controls raw. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(RAW_IN_JSON, unicodeEscape);
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

export function bracketed(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}

export function formatEndpoint({ host, port }: { host: string; port: number }): string {
  return `${bracketed(host)}:${port}`;
}
