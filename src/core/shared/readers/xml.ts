import { SaxesParser } from 'saxes';
import { LIMITS } from '../catalogue/limits.js';
import { detach, truncate } from '../support/text.js';
import { BadFile, cutShort, recordTooLarge, tooDeep } from './problems.js';
import type { Text } from './text.js';

const MAX_ELEMENTS_IN_RECORD = 500_000;
/** Only the start of a captured response is ever shown, and less of each where a record holds very many. */
const MAX_TEXT_LENGTH = 65_536;
const MAX_TEXT_LENGTH_IN_HUGE_RECORD = 1024;

// Scanners write what their targets sent, although XML forbids these.
const CONTROL_CHARACTER = /[^\t\n\r\x20-\ufffd]/g;
const HARMLESS_ERROR = /(?:disallowed character|malformed character entity)\.$|must be at the start/;

export class XmlElement {
  readonly children: XmlElement[] = [];
  ownText = '';

  constructor(
    readonly name: string,
    private readonly attributes: Record<string, string>,
    readonly line: number,
    readonly parent: XmlElement | undefined,
  ) {}

  attribute(name: string): string {
    return this.exactAttribute(name).trim();
  }

  exactAttribute(name: string): string {
    return this.attributes[name] ?? '';
  }

  /** @param path Names of descendants, such as `nvt/refs/ref`. */
  all(path: string): XmlElement[] {
    if (!path.includes('/')) return this.children.filter(({ name }) => name === path);
    let found: XmlElement[] = [this];
    for (const name of path.split('/')) {
      found = found.flatMap(({ children }) => children.filter((child) => child.name === name));
    }
    return found;
  }

  first(path: string): XmlElement | undefined {
    return path.includes('/') ? this.all(path)[0] : this.children.find(({ name }) => name === path);
  }

  text(path?: string): string {
    return unindented(((path === undefined ? this : this.first(path))?.ownText ?? '').trim());
  }

  texts(path: string): string[] {
    return this.all(path).map((element) => element.text());
  }
}

/** Elements are named as `parent/name`. */
export interface XmlSelection {
  /** Given with all that they hold. */
  records: readonly string[];
  /** Given with their attributes alone, after the records within them. */
  containers?: readonly string[];
}

/** The selected elements, each as it ends. Their ancestors have attributes and no children. */
export async function* xmlElements(text: Text, selection: XmlSelection): AsyncGenerator<XmlElement> {
  const reader = new XmlReader(selection);
  for await (const piece of text) yield* reader.write(piece);
  reader.end();
}

/** The name of the root element, from the start of a document. */
export function xmlRootOf(head: string): string | undefined {
  const markup = head.replace(/<!--[\s\S]*?(?:-->|$)/g, '');
  if (markup.includes('<!ENTITY')) assertNoEntities(markup.slice(0, markup.search(/<[a-z]|$/i)));
  return /<([a-z_][\w.:-]*)[\s/>]/i.exec(markup)?.[1];
}

function assertNoEntities(doctype: string): void {
  if (doctype.includes('<!ENTITY')) throw new BadFile('it declares XML entities, which are never expanded');
}

class XmlReader {
  private readonly parser = new SaxesParser();
  private readonly ready: XmlElement[] = [];
  private current: XmlElement | undefined;
  private record: { root: XmlElement; elements: number; textLength: number } | undefined;
  private depth = 0;
  private hasRoot = false;
  private lastTagAt = 0;

  constructor(private readonly selection: XmlSelection) {
    this.parser.on('doctype', assertNoEntities);
    this.parser.on('opentag', ({ name, attributes }) => this.open(name, attributes));
    this.parser.on('closetag', () => this.close());
    this.parser.on('text', (text) => this.addText(text));
    this.parser.on('cdata', (text) => this.addText(text));
    this.parser.on('error', ({ message }) => {
      if (HARMLESS_ERROR.test(message)) return;
      const problem = truncate(message.replace(/^\d+:\d+: |\.$/g, ''), 100);
      throw new BadFile(`its XML is broken at line ${this.parser.line}: ${problem}`);
    });
  }

  write(piece: string): XmlElement[] {
    this.parser.write(piece.replace(CONTROL_CHARACTER, '\ufffd'));
    if (this.parser.position - this.lastTagAt > LIMITS.importRecordBytes) throw recordTooLarge();
    return this.ready.splice(0);
  }

  end(): void {
    if (this.current)
      throw cutShort(`at line ${this.parser.line}, inside <${truncate(this.current.name, 40)}>`);
    if (!this.hasRoot) throw cutShort('before its first element');
    this.parser.close();
  }

  private open(name: string, attributes: Record<string, string>): void {
    if (++this.depth > LIMITS.nestingDepth) throw tooDeep();
    const element = new XmlElement(name, attributes, this.parser.line, this.current);
    if (this.record) {
      if (++this.record.elements > MAX_ELEMENTS_IN_RECORD) throw recordTooLarge();
      this.current?.children.push(element);
    } else if (this.selection.records.includes(pathOf(element))) {
      this.record = { root: element, elements: 0, textLength: 0 };
    }
    this.current = element;
    this.hasRoot = true;
    this.lastTagAt = this.parser.position;
  }

  private close(): void {
    const element = this.current;
    if (!element) return;
    if (element === this.record?.root) {
      this.ready.push(element);
      this.record = undefined;
    } else if (!this.record && this.selection.containers?.includes(pathOf(element))) {
      this.ready.push(element);
    }
    this.current = element.parent;
    this.depth--;
    this.lastTagAt = this.parser.position;
  }

  private addText(text: string): void {
    if (!this.record || !this.current) return;
    const isHuge = this.record.textLength > LIMITS.importRecordBytes;
    const room = (isHuge ? MAX_TEXT_LENGTH_IN_HUGE_RECORD : MAX_TEXT_LENGTH) - this.current.ownText.length;
    const kept = text.length > room ? detach(text.slice(0, Math.max(0, room))) : text;
    this.current.ownText += kept;
    this.record.textLength += kept.length;
  }
}

/** An editor that lays XML out indents the later lines of each text alike. */
function unindented(text: string): string {
  if (!text.includes('\n')) return text;
  const indents = text.match(/\n[ \t]*(?=\S)/g) ?? [];
  const least = indents.reduce((fewest, indent) => Math.min(fewest, indent.length - 1), text.length);
  if (indents.length === 0 || least === 0) return text;
  return text.replace(/\n[ \t]+/g, (indent) => `\n${indent.slice(1 + least)}`);
}

function pathOf({ parent, name }: XmlElement): string {
  return `${parent?.name ?? ''}/${name}`;
}
