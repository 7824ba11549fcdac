import { LIMITS } from '../catalogue/limits.js';
import { recordTooLarge } from './problems.js';

/** A file's text, piece by piece. */
export type Text = AsyncIterable<string>;

/** The first pieces of a stream, and the whole stream still to be read. */
export async function peek<Piece extends { length: number }>(
  stream: AsyncIterable<Piece>,
  length: number,
): Promise<[head: Piece[], whole: AsyncIterable<Piece>]> {
  const rest = stream[Symbol.asyncIterator]();
  const head: Piece[] = [];
  for (let read = 0; read < length; ) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
    read += next.value.length;
  }
  async function* whole(): AsyncGenerator<Piece> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  return [head, whole()];
}

/** Each line with its line break, which only the last may lack. */
export async function* linesOf(text: Text): AsyncGenerator<string> {
  let begun = '';
  for await (const piece of text) {
    let start = 0;
    for (let end = piece.indexOf('\n'); end >= 0; end = piece.indexOf('\n', start)) {
      yield begun + piece.slice(start, end + 1);
      begun = '';
      start = end + 1;
    }
    begun += piece.slice(start);
    if (begun.length > LIMITS.importRecordBytes) throw recordTooLarge();
  }
  if (begun !== '') yield begun;
}
