import type { Coverage } from '../../shared/contracts/coverage.js';
import type { CrawledUrl, Withheld } from '../../shared/contracts/observations.js';
import type { SitePlace } from '../../shared/contracts/site-tree.js';

/** A longer path ends in one name. */
const MAX_DEPTH = 24;
const URL_PARTS = /^(https?:\/\/[^/?#\s]+)\/?([^?#\s]*)(\S*)$/;
/** The lists of a scan spell a hidden token in different ways. */
const HIDDEN_TOKEN = /(?:\[|%5B)redacted(?:\]|%5D)/gi;

/** A row of coverage, with what its place says beside the URL. */
export interface Row extends Coverage {
  method: string | undefined;
  input: string | undefined;
}

/** All that a scan stored of one place. */
export class Node {
  readonly children = new Map<string, Node>();
  readonly requests: CrawledUrl[] = [];
  readonly rows: Row[] = [];
  readonly withheld: Withheld[] = [];
  readonly refusals: string[] = [];
  readonly limits = new Set<string>();
  readonly findings = new Map<string, SitePlace['findings'][number]>();

  constructor(readonly url: string) {}

  get isKnown(): boolean {
    const { requests, rows, withheld, refusals, findings } = this;
    return requests.length + rows.length + withheld.length + refusals.length + findings.size > 0;
  }

  /** Makes the nodes that are missing on the way. */
  at([name, ...rest]: readonly string[]): Node {
    if (name === undefined) return this;
    const child = this.children.get(name) ?? new Node(this.url + name);
    this.children.set(name, child);
    return child.at(rest);
  }

  /** The nodes on the way, as far as they exist. */
  along(names: readonly string[]): Node[] {
    const nodes: Node[] = [];
    for (const name of names) {
      const next = (nodes.at(-1) ?? this).children.get(name);
      if (!next) break;
      nodes.push(next);
    }
    return nodes;
  }
}

/** The names that lead to a URL: `http://a.test/`, `shop/`, `list` and `?page=2`. None for any other text. */
export function namesOf(url: string): string[] {
  const [, origin, path = '', query = ''] = URL_PARTS.exec(url.replace(HIDDEN_TOKEN, 'redacted')) ?? [];
  if (origin === undefined) return [];
  const segments = path.match(/[^/]*\/|[^/]+/g) ?? [];
  const deeper = segments.splice(MAX_DEPTH).join('');
  return [`${origin}/`, ...segments, deeper, query].filter((name) => name !== '' && name !== '?');
}
