import { Parser } from 'htmlparser2';
import { SEVERITIES, type Severity } from '../../../shared/contracts/finding.js';
import { truncate } from '../../../shared/support/text.js';
import { BadRecord } from './record.js';

const SEVERITY_WORDS = new Map<string, Severity>([
  ...SEVERITIES.map((severity) => [severity, severity] as const),
  ...['information', 'informational', 'none', 'log', 'negligible'].map((word) => [word, 'info'] as const),
  ['moderate', 'medium'],
  ['important', 'high'],
]);

export function severityOfWord(word: string): Severity | undefined {
  return SEVERITY_WORDS.get(word.toLowerCase());
}

/** For tools that count from 0 for information. */
export function severityOfLevel(level: string): Severity | undefined {
  return /^\d$/.test(level) ? SEVERITIES.at(-1 - Number(level)) : undefined;
}

export function unknownSeverity(given: string): never {
  throw new BadRecord(given === '' ? 'it has no severity' : `"${truncate(given, 30)}" is no severity`);
}

/** The digits of a whole number that a spreadsheet may have saved as `8,443`, `8.443` or `443.0`. */
export function wholeNumberOf(text: string): string {
  return /^\d{1,3}(?:[,.'’\s]\d{3})+(?:[.,]0{1,2})?$|^\d+[.,]0{1,2}$/.test(text)
    ? text.replace(/[.,]0{1,2}$|\D/g, '')
    : text;
}

export function isYes(text: string): boolean {
  return /^(?:true|yes|1)$/i.test(text);
}

export function cvesIn(...texts: readonly string[]): string[] {
  const ids = texts.join(' ').match(/\bCVE-\d{4}-\d{4,9}\b/gi) ?? [];
  return [...new Set(ids.map((id) => id.toUpperCase()))].sort();
}

/** From texts that hold ids such as `CWE-79`, or are a bare number. */
export function cwesIn(...texts: readonly string[]): number[] {
  // `matchAll` copies its pattern, and most of these are empty.
  const ids = texts
    .filter(Boolean)
    .flatMap((text) =>
      [...text.matchAll(/^(\d{1,5})$|\bCWE[-:#_ ]{1,2}(\d{1,5})\b/gi)].map(([, bare, id]) =>
        Number(bare ?? id),
      ),
    );
  return [...new Set(ids)].filter((id) => id > 0).sort((a, b) => a - b);
}

export function urlsIn(...texts: readonly string[]): string[] {
  const urls = texts.join(' ').match(/https?:\/\/[^\s"'<>]{1,2000}/g) ?? [];
  return [...new Set(urls.map((url) => url.replace(/[,;]$/, '')))];
}

export function paragraphs(...texts: readonly string[]): string {
  return [...new Set(texts)].filter(Boolean).join('\n\n');
}

/** Lines such as `Attack: …`, for the values that are there. */
export function labelled(values: Record<string, string>): string {
  return Object.entries(values)
    .flatMap(([label, value]) => (value === '' ? [] : [`${label}: ${value}`]))
    .join('\n');
}

const MAX_HTML_LENGTH = 65_536;
const BREAKS = new Map([
  ['p', '\n\n'],
  ['ul', '\n'],
  ['br', '\n'],
  ['tr', '\n'],
  ['td', ' '],
  ['li', '\n- '],
]);

/** The words of the HTML in which some tools write their descriptions. */
export function textOfHtml(html: string): string {
  let text = '';
  const parser = new Parser({
    onopentagname(name) {
      text += BREAKS.get(name) ?? '';
    },
    ontext(words) {
      text += words;
    },
  });
  parser.end(html.slice(0, MAX_HTML_LENGTH));
  return text.replace(/\n{3,}/g, '\n\n').trim();
}
