import { unescape as percentDecode } from 'node:querystring';
import type { InputFile } from '../../../../shared/contracts/request.js';
import { ParapetError } from '../../../../shared/support/errors.js';
import { atPointer, type Entries } from '../../../web/api/json.js';
import { parseDocument } from '../../../web/api/parse-document.js';
import { BOUNDS } from '../bounds.js';

const MAX_REFERENCE_LENGTH = 1000;

/** Where a file that the user gave is taken to lie. No disk is read by it. */
export function locationOfFile(name: string): URL {
  const path = name.replaceAll('\\', '/').split('/').map(encodeURIComponent).join('/');
  return new URL(`file:///${path.replace(/^\/+/, '')}`);
}

/** A description with the documents that its `$ref`s lead to. */
export class Bundle {
  private readonly documents = new Map<string, unknown>();
  /** The documents that are referred to and have not been asked for yet. */
  private readonly wanted = new Set<string>();
  /** For each object that has a `$ref`: the document that holds it. */
  private readonly homes = new WeakMap<object, string>();

  constructor(
    readonly main: Entries,
    private readonly location: URL,
  ) {
    this.add(location.href, main);
  }

  /** What an object's `$ref` leads to. */
  follow(holder: Entries, reference: string): unknown {
    const home = this.homes.get(holder) ?? this.location.href;
    const [, path = '', pointer = ''] = /^([^#]*)#?(.*)$/s.exec(reference) ?? [];
    const document = path === '' ? home : documentOf(path, home);
    return atPointer(this.documents.get(document ?? ''), pointer);
  }

  /** A document that is referred to, and not yet asked for. */
  takeWanted(protocol: RegExp): URL | undefined {
    if (this.documents.size > BOUNDS.documents) return undefined;
    const href = [...this.wanted].find((each) => protocol.test(each));
    if (href === undefined) return undefined;
    this.wanted.delete(href);
    this.documents.set(href, undefined);
    return new URL(href);
  }

  /** Throws a `ParapetError` that names the document. */
  addText({ href }: URL, text: string, name: string): void {
    try {
      this.add(href, parseDocument(text));
    } catch (error) {
      if (!(error instanceof ParapetError)) throw error;
      throw new ParapetError(`it refers to ${name}, and ${error.message}`);
    }
  }

  /** Takes in those of the user's files that it refers to, and returns them. A browser gives files without their folders. */
  addFiles(files: readonly InputFile[]): InputFile[] {
    const byLocation = new Map(files.map((file) => [locationOfFile(file.name).href, file]));
    const used: InputFile[] = [];
    for (let url = this.takeWanted(/^file:/); url; url = this.takeWanted(/^file:/)) {
      const bare = url.pathname.replace(/.*\//, '');
      const isBare = !/[/\\]/.test(byLocation.get(`file:///${bare}`)?.name ?? '/');
      const file = byLocation.get(url.href) ?? (isBare ? byLocation.get(`file:///${bare}`) : undefined);
      if (!file) continue;
      this.addText(url, file.content, file.name);
      used.push(file);
    }
    return used;
  }

  private add(href: string, document: unknown): void {
    this.documents.set(href, document);
    // A set visits each object once, though YAML aliases may form cycles.
    const nodes = new Set([document]);
    for (const node of nodes) {
      if (typeof node !== 'object' || node === null) continue;
      for (const child of Object.values(node)) if (typeof child === 'object') nodes.add(child);
      if (!('$ref' in node) || typeof node.$ref !== 'string') continue;
      this.homes.set(node, href);
      const other = node.$ref.startsWith('#') ? undefined : documentOf(node.$ref.replace(/#.*/s, ''), href);
      if (other !== undefined && !this.documents.has(other) && this.wanted.size < BOUNDS.documents)
        this.wanted.add(other);
    }
  }
}

/** A served description can never lead to a file. */
function documentOf(path: string, home: string): string | undefined {
  if (path.length > MAX_REFERENCE_LENGTH || !URL.canParse(path, home)) return undefined;
  const url = new URL(path, home);
  if (/^https?:$/.test(url.protocol)) return url.username || url.password ? undefined : url.href;
  const isBeside = home.startsWith('file:') && !URL.canParse(path) && !/^[/\\]/.test(path);
  return isBeside ? locationOfFile(percentDecode(url.pathname)).href : undefined;
}
