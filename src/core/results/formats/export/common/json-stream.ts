import { printableJson } from '../../../../shared/support/text.js';

/** Stands for an array whose items are made as they are written. */
export class LazyList<Item> {
  constructor(
    readonly items: Iterable<Item>,
    readonly convert: (item: Item) => unknown,
  ) {}
}

/** JSON in pieces, so that a long list is never one string. Each item of a lazy list takes a line. */
export function* jsonPieces(value: unknown): Generator<string> {
  if (value instanceof LazyList) {
    let separator = '\n';
    yield '[';
    for (const item of value.items) {
      yield separator + printableJson(value.convert(item));
      separator = ',\n';
    }
    yield '\n]';
  } else if (typeof value === 'object' && value !== null) {
    const isArray = Array.isArray(value);
    const members = Object.entries(value).filter(([, member]) => member !== undefined);
    yield isArray ? '[' : '{';
    for (const [index, [key, member]] of members.entries()) {
      yield (index > 0 ? ',' : '') + (isArray ? '' : `${printableJson(key)}:`);
      yield* jsonPieces(member);
    }
    yield isArray ? ']' : '}';
  } else {
    yield printableJson(value);
  }
}
