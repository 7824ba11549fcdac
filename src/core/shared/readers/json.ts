import { LIMITS } from '../catalogue/limits.js';
import { BadFile, cutShort, recordTooLarge, tooDeep } from './problems.js';
import type { Text } from './text.js';

const NOT_SPACE = /[^ \t\r\n]/g;
const STRUCTURE = /["[\]{}]/g;
const END_OF_STRING = /["\\]/g;
const END_OF_LITERAL = /[\s,\]}]/g;

/**
 * Walks a JSON document of any size. The caller steps into the objects and lists that hold records, and takes
 * each record whole. Whatever it does not take is checked and passed over.
 *
 * stream-json's errors give no position. Fed line by line to find one, it takes three times as long as this.
 */
export class JsonCursor {
  private readonly pieces: AsyncIterator<string>;
  private piece = '';
  private at = 0;
  private linesPassed = 0;
  private depth = 0;
  private valuesBegun = 0;

  constructor(text: Text) {
    this.pieces = text[Symbol.asyncIterator]();
  }

  /** The first character of what comes next, or nothing at the end. */
  async peek(): Promise<string | undefined> {
    do {
      NOT_SPACE.lastIndex = this.at;
      const found = NOT_SPACE.exec(this.piece);
      if (found) {
        this.at = found.index;
        return found[0];
      }
    } while (await this.advance());
    return undefined;
  }

  /** The keys of the object that comes next, each with the cursor at its value. */
  async *keys(): AsyncGenerator<string> {
    for (let hasMore = await this.enter('{', '}'); hasMore; hasMore = await this.proceed('}')) {
      const key = await this.value();
      if (typeof key !== 'string') throw this.broken('a name in quotes is missing');
      await this.expect(':');
      const before = this.valuesBegun;
      yield key;
      if (this.valuesBegun === before) await this.skip();
    }
  }

  /** Stops at each item of the list that comes next, which the caller must take. A lone object is a list of one. */
  async *items(): AsyncGenerator<void> {
    if ((await this.peek()) === '{') return yield;
    for (let hasMore = await this.enter('[', ']'); hasMore; hasMore = await this.proceed(']')) yield;
  }

  async *values(): AsyncGenerator<unknown> {
    for await (const _ of this.items()) yield await this.value();
  }

  async value(): Promise<unknown> {
    const source = await this.source();
    try {
      return JSON.parse(source);
    } catch {
      // The parser's own message would quote the file, credentials and all.
      throw this.broken('the value that ends there is not valid');
    }
  }

  async end(): Promise<void> {
    if ((await this.peek()) !== undefined) throw this.broken('something follows the end of the report');
  }

  private async skip(): Promise<void> {
    const first = await this.peek();
    if (first === '{') for await (const _ of this.keys());
    else if (first === '[') for await (const _ of this.values());
    else await this.value();
  }

  /** Steps into an object or list, and tells whether it holds anything. `null` is an empty one. */
  private async enter(opening: string, closing: string): Promise<boolean> {
    if ((await this.peek()) === 'n') {
      await this.value();
      return false;
    }
    await this.expect(opening);
    this.valuesBegun++;
    if (++this.depth > LIMITS.nestingDepth) throw tooDeep();
    return (await this.peek()) !== closing || this.proceed(closing);
  }

  /** Moves to the next member, or out past the last. */
  private async proceed(closing: string): Promise<boolean> {
    const isLast = (await this.peek()) === closing;
    await this.expect(isLast ? closing : ',');
    if (isLast) this.depth--;
    return !isLast;
  }

  private async expect(character: string): Promise<void> {
    const next = await this.peek();
    if (next === undefined) throw this.unfinished();
    if (next !== character) throw this.broken(`"${character}" was expected`);
    this.at++;
  }

  /** The text of the next value, found by its quotes and brackets alone. */
  private async source(): Promise<string> {
    const first = await this.peek();
    if (first === undefined) throw this.unfinished();
    this.valuesBegun++;
    const finder = new ValueEndFinder(first, LIMITS.nestingDepth - this.depth);
    let source = '';
    do {
      const end = finder.endIn(this.piece, this.at);
      source += this.piece.slice(this.at, end);
      if (source.length > LIMITS.importRecordBytes) throw recordTooLarge();
      if (end !== undefined) {
        this.at = end;
        return source;
      }
    } while (await this.advance());
    throw this.unfinished();
  }

  private async advance(): Promise<boolean> {
    const next = await this.pieces.next();
    this.linesPassed += lineBreaksIn(this.piece);
    this.piece = next.done ? '' : next.value;
    this.at = 0;
    return !next.done;
  }

  private line(): number {
    return 1 + this.linesPassed + lineBreaksIn(this.piece.slice(0, this.at));
  }

  private broken(problem: string): BadFile {
    return new BadFile(`its JSON is broken at line ${this.line()}: ${problem}`);
  }

  private unfinished(): BadFile {
    return cutShort(`at line ${this.line()}, in the middle of its JSON`);
  }
}

/** Finds where one value ends, across any number of pieces. */
class ValueEndFinder {
  private readonly isLiteral: boolean;
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  constructor(
    first: string,
    private readonly maxDepth: number,
  ) {
    this.isLiteral = !'{["'.includes(first);
  }

  endIn(piece: string, from: number): number | undefined {
    for (let at = from; at < piece.length; ) {
      if (this.isEscaped) {
        this.isEscaped = false;
        at++;
        continue;
      }
      const wanted = this.isLiteral ? END_OF_LITERAL : this.isInString ? END_OF_STRING : STRUCTURE;
      wanted.lastIndex = at;
      if (!wanted.test(piece)) return undefined;
      at = wanted.lastIndex;
      if (this.isLiteral) return at - 1;

      const character = piece[at - 1];
      if (character === '\\') this.isEscaped = true;
      else if (character === '"') this.isInString = !this.isInString;
      else this.depth += character === '{' || character === '[' ? 1 : -1;
      if (this.depth > this.maxDepth) throw tooDeep();
      if (this.depth === 0 && !this.isInString) return at;
    }
    return undefined;
  }
}

/** One line of JSON Lines, or nothing if it is not JSON. */
export function parseJsonLine(line: string): unknown {
  // Throws if the line is nested too deeply.
  new ValueEndFinder('{', LIMITS.nestingDepth).endIn(line, 0);
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** The keys of a document's object, or of the first object in its list, as far as `head` shows them. */
export async function leadingKeysOf(head: string): Promise<{ keys: Set<string>; problem?: BadFile }> {
  const json = new JsonCursor(
    (async function* () {
      yield head;
    })(),
  );
  const keys = new Set<string>();
  try {
    for await (const _ of json.items()) {
      if ((await json.peek()) !== '{') await json.value();
      else for await (const key of json.keys()) keys.add(key);
      break;
    }
  } catch (error) {
    if (!(error instanceof BadFile)) throw error;
    return { keys, problem: error };
  }
  return { keys };
}

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
