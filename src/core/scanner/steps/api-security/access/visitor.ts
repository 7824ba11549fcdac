import { ANONYMOUS } from '../../../../shared/contracts/sign-in.js';
import { shapeOf } from '../../../web/pages/shape.js';
import { templateOf } from '../../../web/requests/request-template.js';
import type { Mark } from './content.js';
import { factOfPair, factsOfSlot, type Slot, slotsOf } from './keys.js';
import type { Read, View } from './read.js';

/** An identity, and all that the application has shown it by its own choice. */
export class Visitor {
  /** The reads whose responses it was meant to have. */
  readonly seen = new Set<Read>();
  /** The keys that JSON has shown it. */
  readonly shownKeys = new Set<string>();
  /** The identities whose user name it has been shown. */
  readonly names = new Set<string>();
  /** CSRF headers that its own pages send. */
  readonly csrfTokens: Record<string, string> = {};
  private readonly offered = new Set<string>();
  private readonly shapes = new Set<string>();
  private readonly linkedKeys = new Set<string>();
  /** Each mark that it has met, with the number of pages that held it. */
  private readonly marks = new Map<Mark, number>();
  private pages = 0;

  constructor(readonly name: string) {}

  get isAnonymous(): boolean {
    return this.name === ANONYMOUS;
  }

  viewOf(read: Read): View | undefined {
    return read.views.get(this.name);
  }

  gets(read: Read): boolean {
    return this.viewOf(read)?.access === 'granted';
  }

  /** Takes in a response that it was meant to have. */
  absorb(read: Read): void {
    const view = this.viewOf(read);
    if (!view || this.seen.has(read)) return;
    this.seen.add(read);
    const isPage = view.isPage && view.access === 'granted';
    if (isPage) this.pages++;
    for (const mark of view.marks) this.marks.set(mark, (this.marks.get(mark) ?? 0) + Number(isPage));
    for (const fact of view.facts) this.shownKeys.add(fact);
    for (const name of view.names) this.names.add(name);
    for (const [id, href] of view.links) this.offer(id, href);
  }

  offer(id: string, href: string): void {
    if (this.offered.has(id)) return;
    this.offered.add(id);
    this.shapes.add(shapeOf(new URL(href)));
    this.learnKeys(slotsOf(templateOf('GET', href)));
  }

  learnKeys(slots: readonly Slot[]): void {
    for (const fact of slots.flatMap(factsOfSlot)) this.linkedKeys.add(fact);
  }

  /** A page has linked to it, or asked for it. */
  wasOffered({ id }: Pick<Read, 'id'>): boolean {
    return this.offered.has(id);
  }

  wasOfferedItsLike({ url }: Read): boolean {
    return this.shapes.has(shapeOf(url));
  }

  /** @param texts The names of the record that the key leads to, by which a list under another name is recognised. */
  knows(key: Slot, texts: readonly string[] = []): boolean {
    return (
      factsOfSlot(key).some((fact) => this.shownKeys.has(fact) || this.linkedKeys.has(fact)) ||
      texts.some((text) => this.shownKeys.has(factOfPair(key.value, text)))
    );
  }

  hasMet(mark: Mark): boolean {
    return this.marks.has(mark);
  }

  /** Its name in the header and the entries of its menu are part of no page's own content. */
  isLayout(mark: Mark): boolean {
    const count = this.marks.get(mark) ?? 0;
    return count >= 2 && count > this.pages * 0.6;
  }
}
