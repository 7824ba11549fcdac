import { LRUCache } from 'lru-cache';
import { REDACTED } from './fields.js';
import { matcherOf, spellingsOf } from './spellings.js';

const MAX_SECRETS = 50;
const MAX_KEPT = 200;
/** A pattern for all of a long secret would be slow to make. */
const PIECE = /.{16,400}|^.+/gs;

interface Spelt {
  /** Of each spelling, a run of letters and digits, which no escaping changes. */
  anchors: string[];
  matcher?: RegExp | undefined;
}

/** Removes secrets that differ from one exchange to the next. It makes a pattern only for one that may be there. */
export class Echoes {
  private readonly spelt = new LRUCache<string, Spelt>({ max: MAX_KEPT });

  remove(secrets: readonly string[], texts: readonly string[]): readonly string[] {
    if (secrets.length === 0) return texts;
    const all = texts.join('\n').toLowerCase();
    const pieces = new Set(secrets.flatMap((secret) => secret.match(PIECE) ?? []));
    let rest = texts;
    // The longest first, since one may hold another.
    for (const piece of [...pieces].slice(0, MAX_SECRETS).sort((a, b) => b.length - a.length)) {
      const spelt = this.spelt.get(piece) ?? { anchors: spellingsOf(piece).map(anchorOf) };
      this.spelt.set(piece, spelt);
      if (!spelt.anchors.some((anchor) => all.includes(anchor))) continue;
      spelt.matcher ??= matcherOf([piece]);
      const { matcher } = spelt;
      if (matcher) rest = rest.map((text) => text.replace(matcher, REDACTED));
    }
    return rest;
  }
}

function anchorOf(spelling: string): string {
  const runs = spelling.toLowerCase().split(/[^a-z0-9]/);
  return runs.reduce((longest, run) => (run.length > longest.length ? run : longest));
}
