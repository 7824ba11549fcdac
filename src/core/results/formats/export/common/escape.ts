import { printable } from '../../../../shared/support/text.js';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&#39;',
};

/** Keeps the line breaks, and spells out every other control. */
export function printableLines(text: string): string {
  return text.replaceAll('\t', '    ').split(/\r?\n/).map(printable).join('\n');
}

/** For the content of an HTML or XML element, and for a quoted attribute. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"'\ufffe\uffff]/g, (character) => ENTITIES[character] ?? '\ufffd');
}

/** One line that Markdown shows as it is: no markup, link, image, mention or formula. */
export function escapeMarkdown(text: string): string {
  return text
    .trim()
    .replace(/[\\`*_[\]<>|~&#!$@{]|\/(?=\/)|:(?=\w+:)|(?<=www)\./gi, '\\$&')
    .replace(/^[-+=:]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2');
}

/** The same for text of several lines, which keeps its paragraphs and line breaks. */
export function markdownProse(text: string): string {
  const paragraphs = printableLines(text)
    .trim()
    .split(/\n\s*\n/);
  return paragraphs.map((paragraph) => paragraph.split('\n').map(escapeMarkdown).join('  \n')).join('\n\n');
}

export function markdownCode(text: string): string {
  const fence = fenceFor(text, 1);
  return /^[` ]|[` ]$/.test(text) ? `${fence} ${text} ${fence}` : fence + text + fence;
}

export function markdownCodeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${text}\n${fence}`;
}

function fenceFor(text: string, minLength: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), minLength));
}
