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
    yield* Array.isArray(value) ? arrayAsJson(value, indentedJson) : [indentedJson(value)];
  }
  yield '\n}\n';
}

/** As the value of a field, which is one level in. */
function indentedJson(value: unknown): string {
  return printableJson([value], 2).slice('[\n  '.length, -'\n]'.length);
}

export function* arrayAsJson(
  items: readonly unknown[],
  write = (value: unknown): string => printableJson(value, 2),
): Generator<string> {
  let end = '[]';
  for (let start = 0; start < items.length; start += ITEMS_A_PIECE) {
    const list = write(items.slice(start, start + ITEMS_A_PIECE));
    end = list.slice(list.lastIndexOf('\n'));
    yield `${start === 0 ? '[' : ','}${list.slice(1, -end.length)}`;
  }
  yield end;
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
