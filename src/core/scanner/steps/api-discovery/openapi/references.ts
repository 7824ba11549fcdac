import { type Entries, recordOf, textOf } from '../../../web/api/json.js';
import type { Bundle } from './bundle.js';

const MAX_CHAIN_LENGTH = 20;

/** Follows `$ref` within a bundle, and notes those that lead nowhere. */
export class References {
  readonly unresolved = new Set<string>();

  constructor(private readonly bundle: Bundle) {}

  /** The object that a node stands for; an empty one where its reference leads nowhere. */
  resolve(node: unknown): Entries {
    let current = recordOf(node);
    for (let hop = 0; hop < MAX_CHAIN_LENGTH; hop++) {
      const reference = textOf(current.$ref);
      if (reference === undefined) return current;
      const found = this.bundle.follow(current, reference);
      if (found === undefined) this.unresolved.add(reference);
      current = recordOf(found);
    }
    return {};
  }
}
