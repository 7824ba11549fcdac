import { Tokenizer } from 'htmlparser2';

const MAX_ATTRIBUTES = 200;

export type Attributes = ReadonlyMap<string, string>;

export interface TagHandler {
  open(name: string, attributes: Attributes): void;
  close(name: string): void;
  /** One run of text may come in several pieces. */
  text(text: string): void;
  comment(text: string): void;
  /** A doctype or a processing instruction. */
  declaration(text: string): void;
}

/** Reads markup as a flat run of tags. With no tree, nesting costs neither time nor memory. */
export function readTags(markup: string, handler: TagHandler, xmlMode = false): void {
  let tag = '';
  let attributes = new Map<string, string>();
  let attribute = '';
  let value = '';
  const opened = (): void => handler.open(tag, attributes);
  const extend = (piece: string): void => {
    value += piece;
  };

  const tokenizer = new Tokenizer(
    { xmlMode, decodeEntities: true },
    {
      onopentagname(start, end) {
        tag = markup.slice(start, end).toLowerCase();
        attributes = new Map();
      },
      onattribname(start, end) {
        attribute = markup.slice(start, end).toLowerCase();
      },
      onattribdata: (start, end) => extend(markup.slice(start, end)),
      onattribentity: (codePoint) => extend(String.fromCodePoint(codePoint)),
      onattribend() {
        if (!attributes.has(attribute) && attributes.size < MAX_ATTRIBUTES) attributes.set(attribute, value);
        value = '';
      },
      onopentagend: opened,
      onselfclosingtag: opened,
      onclosetag: (start, end) => handler.close(markup.slice(start, end).toLowerCase()),
      ontext: (start, end) => handler.text(markup.slice(start, end)),
      ontextentity: (codePoint) => handler.text(String.fromCodePoint(codePoint)),
      oncdata: (start, end, offset) => handler.text(markup.slice(start, end - offset)),
      oncomment: (start, end, offset) => handler.comment(markup.slice(start, end - offset)),
      ondeclaration: (start, end) => handler.declaration(markup.slice(start, end)),
      onprocessinginstruction: (start, end) => handler.declaration(markup.slice(start, end)),
      onend() {},
    },
  );
  tokenizer.write(markup);
  tokenizer.end();
}

/** Joins the pieces of a run of text, up to a bound on their number. */
export class TextRun {
  private pieces: string[] = [];

  add(piece: string): void {
    if (this.pieces.length < 10_000) this.pieces.push(piece);
  }

  take(): string {
    return this.pieces.length === 0 ? '' : this.pieces.splice(0).join('');
  }
}
