import { SIGN_IN_PATH } from '../../../web/classifier/classify.js';
import { holdsMost, type Mark } from './content.js';
import type { Slot } from './keys.js';
import { type Read, restrictedSegmentOf } from './read.js';
import type { Survey } from './survey.js';
import type { Visitor } from './visitor.js';

/** Whoever has such a link is meant to get in. */
const CAPABILITY = /^(?![\da-f]{8}-)(?=.*\d)(?=.*[a-z])[\w-]{20,}$/i;
const SAME_STRUCTURE = 0.7;
/** An identity outranks another that is denied this many times more than it is itself. */
const LEAD_OF_A_ROLE = 4;

/** One identity has got what is another's. */
export interface Exposure {
  read: Read;
  owner: Visitor;
  viewer: Visitor;
  kind: 'record' | 'page';
  /** What chooses the owner's record. */
  keys: Slot[];
  /** What the owner's response holds, and no response that the viewer was meant to have. */
  marks: Mark[];
  isSure: boolean;
}

/** Decides whose each read is, and who else should not have got it. It sends nothing. */
export class Judge {
  private readonly denials = new Map<string, number>();

  constructor(private readonly survey: Survey) {}

  /** The slots of a read that choose a record. */
  keysOf(read: Read): Slot[] {
    const texts = new Set([...read.views.values()].flatMap((view) => view.texts));
    const isShown = (slot: Slot): boolean =>
      slot.at !== 1 &&
      (texts.has(slot.value) ||
        this.survey.users.some(({ shownKeys }) => shownKeys.has(`${slot.words[0]} ${slot.value}`)));
    return read.slots.filter(
      (slot) =>
        slot.isId || (read.described.length > 0 ? read.described.includes(Number(slot.at)) : isShown(slot)),
    );
  }

  unknownKeysOf(read: Read, visitor: Visitor): Slot[] {
    const texts = [...read.views.values()].flatMap((view) => view.texts);
    return this.keysOf(read).filter((key) => !visitor.knows(key, texts));
  }

  /** Whether the application has led this identity to the read: by a link, or by showing it the ids. */
  isFor(read: Read, visitor: Visitor): boolean {
    return visitor.wasOffered(read) || (read.isComposed && this.unknownKeysOf(read, visitor).length === 0);
  }

  /** Lets each identity take in what it was meant to have, until that changes nothing. What is left is exposed. */
  settle(): Exposure[] {
    const { reads, visitors } = this.survey;
    for (;;) {
      this.denials.clear();
      const exposures: Exposure[] = [];
      const harmless: [Visitor, Read][] = [];
      const offered: [Visitor, Read][] = [];
      for (const read of reads.values())
        for (const viewer of visitors.filter((one) => read.views.has(one.name) && !one.seen.has(read))) {
          const exposure = viewer.wasOffered(read) ? undefined : this.exposureOf(read, viewer);
          if (exposure) exposures.push(exposure);
          else if (viewer.wasOffered(read)) offered.push([viewer, read]);
          else if (viewer.gets(read) && this.unknownKeysOf(read, viewer).length === 0)
            harmless.push([viewer, read]);
        }
      // What the signed-in identities are shown settles first whose a read is.
      const ofUsers = harmless.filter(([viewer]) => !viewer.isAnonymous);
      const next = [offered, ofUsers, harmless].find((some) => some.length > 0);
      if (!next) return exposures;
      for (const [viewer, read] of next) viewer.absorb(read);
    }
  }

  /** Whether one identity has a higher role: the other is denied its pages, and not the other way round. */
  outranks(one: Visitor, other: Visitor): boolean {
    return this.countDenials(one, other) > LEAD_OF_A_ROLE * this.countDenials(other, one);
  }

  /** An administrator may read the records of their own users. One of another tenant may not. */
  oversees(viewer: Visitor, owner: Visitor): boolean {
    if (viewer.isAnonymous || !(this.outranks(viewer, owner) || this.hasOwnArea(viewer, owner))) return false;
    if (viewer.names.has(owner.name)) return true;
    const records = [...owner.seen].filter(
      (read) =>
        owner.gets(read) &&
        viewer.viewOf(read) &&
        this.unknownKeysOf(read, viewer).length > 0 &&
        !this.survey.nobody.gets(read),
    );
    const refused = records.filter((read) => !this.getsSame(read, owner, viewer)).length;
    return refused <= records.length / 3;
  }

  /** Whether the viewer got what the owner did, as opposed to its own version or a polite refusal. */
  getsSame(read: Read, owner: Visitor, viewer: Visitor): boolean {
    const [own, other] = [owner.viewOf(read), viewer.viewOf(read)];
    if (own?.access !== 'granted' || other?.access !== 'granted') return false;
    const content = [...own.marks].filter((mark) => !own.isPage || !owner.isLayout(mark));
    const distinct = content.filter((mark) => !viewer.hasMet(mark));
    return (
      content.length === 0 ||
      holdsMost(distinct.length > 0 && !viewer.seen.has(read) ? distinct : content, other.marks, own.isPage)
    );
  }

  private exposureOf(read: Read, viewer: Visitor): Exposure | undefined {
    const { users, nobody } = this.survey;
    if (!viewer.gets(read) || SIGN_IN_PATH.test(read.url.pathname)) return undefined;
    const owners = users.filter((one) => one !== viewer && one.gets(read) && this.isFor(read, one));
    for (const owner of owners) {
      const exposure = viewer.isAnonymous ? this.toNobody(read, owner) : this.toUser(read, owner, viewer);
      // What anyone can read is public, unless it is exposed to the anonymous user too.
      if (exposure && (viewer.isAnonymous || !this.isOpen(exposure) || this.exposureOf(read, nobody)))
        return exposure;
    }
    return undefined;
  }

  private isOpen({ read, marks }: Exposure): boolean {
    const view = this.survey.nobody.viewOf(read);
    return view !== undefined && holdsMost(marks, view.marks, view.isPage);
  }

  private toUser(read: Read, owner: Visitor, viewer: Visitor): Exposure | undefined {
    const unknown = this.unknownKeysOf(read, viewer);
    const marks = this.leakOf(read, owner, viewer);
    if (marks.length === 0) return undefined;
    // A user's id may be known to all, and each is still led only to their own page under it.
    const names = this.namesOf(read, owner, viewer).filter((key) => !read.isComposed || !viewer.knows(key));
    const keys = unknown.length > 0 ? unknown : names;
    const found = { read, owner, viewer, keys, marks };
    if (keys.length > 0)
      return this.oversees(viewer, owner)
        ? undefined
        : { ...found, kind: 'record', isSure: !this.outranks(viewer, owner) };

    const isLinked = owner.wasOffered(read) && !read.isComposed;
    const isRestricted = this.isInRestrictedArea(read, owner, viewer);
    const isHigher = this.outranks(owner, viewer);
    const isExposed = isLinked
      ? isHigher || isRestricted || this.hasOwnArea(owner, viewer)
      : isRestricted && (isHigher || owner.wasOffered(read));
    return isExposed && !this.outranks(viewer, owner)
      ? { ...found, kind: 'page', isSure: isHigher }
      : undefined;
  }

  /** Much that is public is not linked for the anonymous user, so it takes a sign that the content is one user's. */
  private toNobody(read: Read, owner: Visitor): Exposure | undefined {
    const { users, nobody, unit } = this.survey;
    if (unit.plan.clientCertificate !== null) return undefined;
    const marks = this.leakOf(read, owner, nobody);
    if (marks.length === 0) return undefined;
    for (const other of users.filter((one) => one !== owner && !one.wasOffered(read))) {
      const exposure = this.toUser(read, owner, other);
      if (!exposure) continue;
      const found = { ...exposure, viewer: nobody, marks };
      if (exposure.kind === 'page') return this.isInRestrictedArea(read, owner, other) ? found : undefined;
      const isPublished =
        nobody.wasOfferedItsLike(read) ||
        this.namesOf(read, owner, nobody).length > 0 ||
        exposure.keys.some((key) => nobody.knows(key) || CAPABILITY.test(key.value));
      const namesOwner =
        nobody.viewOf(read)?.names.includes(owner.name) === true && !nobody.names.has(owner.name);
      const isPersonal = this.namesOf(read, owner, other).length > 0;
      if (!isPublished && (namesOwner || isPersonal)) return { ...found, isSure: namesOwner };
    }
    return undefined;
  }

  /** The owner's content that is new to the viewer, if the viewer got most of it. */
  private leakOf(read: Read, owner: Visitor, viewer: Visitor): Mark[] {
    const [own, other] = [owner.viewOf(read), viewer.viewOf(read)];
    if (!own || !other) return [];
    const marks = [...own.marks].filter(
      (mark) =>
        !viewer.hasMet(mark) &&
        !this.survey.nobody.hasMet(mark) &&
        !(own.isPage && owner.isLayout(mark) && !other.marks.has(mark)),
    );
    if (!holdsMost(marks, other.marks, own.isPage)) return [];
    const leaked = marks.filter((mark) => other.marks.has(mark));
    // Small numbers alone count only where the viewer's own record is known to hold others.
    const isTelling =
      leaked.some((mark) => mark >= 0) ||
      this.keysOf(read).length === 0 ||
      this.namesOf(read, owner, viewer).length > 0;
    return isTelling ? leaked : [];
  }

  /** The slots in which this read differs from the other's own read of the same route, if it has one. */
  private namesOf(read: Read, owner: Visitor, other: Visitor): Slot[] {
    const structure = owner.viewOf(read)?.structure ?? new Set();
    for (const twin of other.seen) {
      if (twin.slots.length !== read.slots.length || read.slots.length < 2 || !other.gets(twin)) continue;
      const differing = read.slots.filter(({ value }, at) => twin.slots[at]?.value !== value);
      const isInOnePlace =
        differing.filter(({ isId }) => !isId).length <= 1 &&
        differing.length > 0 &&
        differing.length < read.slots.length;
      if (!isInOnePlace || read.slots.some(({ at }, index) => twin.slots[index]?.at !== at)) continue;
      // A page that both identities are offered is no record of the other's.
      if (!other.isAnonymous && (owner.wasOffered(twin) || (twin.isComposed && this.isFor(twin, owner))))
        continue;
      // `/orders/1` and `/invoices/2` are two routes.
      const isName = (slot: Slot): boolean =>
        read.described.length > 0
          ? read.described.includes(Number(slot.at))
          : slot.isId || slot.at !== 1 || differing.length === 1;
      if (!differing.every(isName)) continue;
      const theirs = other.viewOf(twin)?.structure ?? new Set();
      const shared = [...structure].filter((feature) => theirs.has(feature)).length;
      if (shared >= SAME_STRUCTURE * Math.max(structure.size, theirs.size)) return differing;
    }
    return [];
  }

  /** The viewer is denied the read's neighbours, or it lies under a name such as `admin` of which it is offered nothing. */
  private isInRestrictedArea(read: Read, owner: Visitor, viewer: Visitor): boolean {
    const segments = read.url.pathname.replace(/\/$/, '').split('/');
    const named = restrictedSegmentOf(read.url);
    const folder = `${segments.slice(0, named < 0 ? -1 : named + 1).join('/')}/`;
    const inside = [...this.survey.reads.values()].filter(
      (one) => one !== read && `${one.url.pathname}/`.startsWith(folder) && viewer.viewOf(one),
    );
    if (
      inside.some((one) => viewer.gets(one) && viewer.wasOffered(one) && !SIGN_IN_PATH.test(one.url.pathname))
    )
      return false;
    const pages = inside.filter((one) => owner.gets(one) && this.keysOf(one).length === 0);
    const denied = pages.filter((one) => !viewer.gets(one)).length;
    const hasOwn = pages.some((one) => viewer.gets(one) && !this.getsSame(one, owner, viewer));
    return named >= 0 || (denied > 0 && denied >= pages.length / 2 && !hasOwn);
  }

  /** It is offered pages under a name such as `admin`, and the other none. */
  private hasOwnArea(one: Visitor, other: Visitor): boolean {
    const isThere = (visitor: Visitor): boolean =>
      [...visitor.seen].some(
        (read) => visitor.gets(read) && visitor.wasOffered(read) && restrictedSegmentOf(read.url) >= 0,
      );
    return isThere(one) && !isThere(other);
  }

  /** How many pages without a key the one gets and the other does not. */
  private countDenials(one: Visitor, other: Visitor): number {
    const pair = `${one.name}\n${other.name}`;
    const isDenied = (read: Read): boolean => {
      const access = other.viewOf(read)?.access;
      if (!one.gets(read) || access === undefined || access === 'failed' || other.wasOffered(read))
        return false;
      // A refusal may come with status 200, as a page without what the other was shown.
      const isPolite =
        one.wasOffered(read) && one.viewOf(read)?.isPage === true && !this.getsSame(read, one, other);
      return (
        (access === 'refused' || isPolite) &&
        this.keysOf(read).length === 0 &&
        this.namesOf(read, one, other).length === 0
      );
    };
    const count = this.denials.get(pair) ?? [...this.survey.reads.values()].filter(isDenied).length;
    this.denials.set(pair, count);
    return count;
  }
}
