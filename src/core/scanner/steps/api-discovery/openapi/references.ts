import { unescape as percentDecode } from 'node:querystring';
import { type Entries, recordOf, textOf } from '../../../web/api/json.js';

const MAX_CHAIN_LENGTH = 20;
const MAX_REFERENCE_LENGTH = 1000;

/** Follows `$ref` within one document. Other files and URLs are never opened. */
export class References {
  readonly unresolved = new Set<string>();

  constructor(private readonly document: Entries) {}

  /** The object that a node stands for; an empty one where its reference leads nowhere. */
  resolve(node: unknown): Entries {
    let current = recordOf(node);
    for (let hop = 0; hop < MAX_CHAIN_LENGTH; hop++) {
      const reference = textOf(current.$ref)?.slice(0, MAX_REFERENCE_LENGTH);
      if (reference === undefined) return current;
      const found = this.lookUp(reference);
      if (found === undefined) this.unresolved.add(reference);
      current = recordOf(found);
    }
    return {};
  }

  private lookUp(reference: string): unknown {
    if (!reference.startsWith('#/')) return undefined;
    let node: unknown = this.document;
    for (const token of reference.slice(2).split('/')) {
      const key = percentDecode(token).replaceAll('~1', '/').replaceAll('~0', '~');
      if (typeof node !== 'object' || node === null || !Object.hasOwn(node, key)) return undefined;
      node = Reflect.get(node, key);
    }
    return node;
  }
}
