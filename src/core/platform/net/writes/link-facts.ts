import * as z from 'zod';
import { LIMITS } from '../../../shared/catalogue/limits.js';
import { WRITE_REASON_CODES, type WriteReason } from '../../../shared/catalogue/writes.js';

/** Data format 11 stored a sentence here, for what was never to be sent. */
export const storedSignSchema = z.enum(WRITE_REASON_CODES).catch('deletion');

const SIGNS = 'labelled hazards';
const DOUBTS = 'doubtful links';
const PAGES = 'known pages';

/** Where the facts are kept for a resumed scan. The first note under a key stands. */
export interface Notes {
  on(topic: string): ReadonlyMap<string, string>;
  write(note: { topic: string; key: string; value: string }, limit: number): void;
}

/** What pages have shown of the URLs that they link to. It holds wherever else a URL turns up, as in a script. */
export class LinkFacts {
  private readonly plain = new Set<string>();

  constructor(private readonly notes?: Notes) {}

  signOf({ href }: URL): WriteReason | undefined {
    const sign = this.notes?.on(SIGNS).get(href);
    const doubt = this.notes?.on(PAGES).has(href) ? undefined : this.notes?.on(DOUBTS).get(href);
    return sign === undefined && doubt === undefined ? undefined : storedSignSchema.parse(sign ?? doubt);
  }

  isPage({ href }: URL): boolean {
    return this.notes?.on(PAGES).has(href) ?? false;
  }

  noteSign(url: URL, sign: WriteReason): void {
    this.note(SIGNS, url, sign);
  }

  /** A "Cancel" button or an icon often leads to a page that has been linked by its name before. */
  noteDoubt(url: URL, sign: WriteReason): void {
    if (!this.plain.has(url.href)) this.note(DOUBTS, url, sign);
  }

  notePlainLink({ href }: URL): void {
    if (this.plain.size < LIMITS.urlsPerDocument) this.plain.add(href);
  }

  /** For a URL that a sitemap, a tab bar or its like has shown to be a page. This overrides a doubt, but not a sign of an action. */
  notePage(url: URL): void {
    this.note(PAGES, url, '');
  }

  private note(topic: string, { href }: URL, value: string): void {
    this.notes?.write({ topic, key: href, value }, LIMITS.urlsPerDocument);
  }
}
