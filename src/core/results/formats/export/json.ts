import type { Report } from '../../../shared/contracts/report.js';
import { printableJson } from '../../../shared/support/text.js';

export function toJson(value: unknown): string {
  return `${printableJson(value, 2)}\n`;
}

export function toJsonLine(value: unknown): string {
  return `${printableJson(value)}\n`;
}

const ITEMS_A_PIECE = 200;

/** What `toJson` gives, in pieces: the text of a large report is several times the report's own size. */
export function* reportAsJson(report: Report): Generator<string> {
  const fields = Object.entries(report).filter(([, value]) => value !== undefined);
  for (const [index, [name, value]] of fields.entries()) {
    yield `${index === 0 ? '{' : ','}\n  "${name}": `;
    for (const piece of Array.isArray(value) ? arrayAsJson(value) : [printableJson(value, 2)])
      yield piece.replaceAll('\n', '\n  ');
  }
  yield '\n}\n';
}

export function* arrayAsJson(items: readonly unknown[]): Generator<string> {
  for (let start = 0; start < items.length; start += ITEMS_A_PIECE) {
    const inner = printableJson(items.slice(start, start + ITEMS_A_PIECE), 2).slice(1, -2);
    yield `${start === 0 ? '[' : ','}${inner}`;
  }
  yield items.length === 0 ? '[]' : '\n]';
}

/** What `JSON.stringify` gives for an object, in pieces, since its lists may be longer than a string can be. */
export function* compactJson(value: object): Generator<string> {
  let text = '{';
  for (const [index, [name, field]] of Object.entries(value)
    .filter(([, each]) => each !== undefined)
    .entries()) {
    text += `${index === 0 ? '' : ','}${JSON.stringify(name)}:`;
    if (!Array.isArray(field) || field.length <= ITEMS_A_PIECE) {
      text += JSON.stringify(field);
      continue;
    }
    for (let start = 0; start < field.length; start += ITEMS_A_PIECE) {
      yield `${text}${start === 0 ? '[' : ','}${JSON.stringify(field.slice(start, start + ITEMS_A_PIECE)).slice(1, -1)}`;
      text = '';
    }
    text = ']';
  }
  yield `${text}}`;
}
