import { randomInt } from 'node:crypto';
import type { DnsClient } from '../../platform/net/dns-query/client.js';
import { parentOf } from '../engine/domains.js';
import { isName } from './name.js';
import { type Presence, presenceOf, UnsettledError } from './presence.js';

const LETTER = '?';
const DIGIT = '#';
const AFFIX = LETTER.repeat(6);
/** One made-up name could happen to be real. */
const PROBES_THAT_AGREE = 4;
/** A pool of answers counts as known after this many probes for each member without a new one. */
const QUIET_PROBES_EACH = 8;
const MAX_PROBES = 100;

/** How made-up names of one pattern are answered. */
interface Wildcard {
  marks: Set<string>;
  /** Its answers keep changing, so that none can be told from a real name's. */
  isEndless: boolean;
}

const wildcardsByClient = new WeakMap<DnsClient, Wildcards>();

/**
 * Tells real names from what a server makes up. A name is compared with made-up siblings of its own form, which
 * finds `*` at any level, and also servers that answer by length, prefix or suffix.
 */
export class Wildcards {
  private readonly byPattern = new Map<string, Promise<Wildcard | undefined>>();

  private constructor(private readonly dns: DnsClient) {}

  /** One for each scan. */
  static of(dns: DnsClient): Wildcards {
    const wildcards = wildcardsByClient.get(dns) ?? new Wildcards(dns);
    wildcardsByClient.set(dns, wildcards);
    return wildcards;
  }

  /** `untellable`: the wildcard's answers keep changing, so this answer proves nothing. */
  async judge(name: string, presence: Presence): Promise<'real' | 'made-up' | 'untellable'> {
    const marks = marksOf(presence);
    for (const pattern of patternsOf(name)) {
      const wildcard = await this.wildcardFor(pattern);
      if (!wildcard) continue;
      if (wildcard.isEndless && [...wildcard.marks].some((mark) => mark[0] === marks[0]?.[0]))
        return 'untellable';
      if (marks.some((mark) => wildcard.marks.has(mark))) return 'made-up';
    }
    return 'real';
  }

  private wildcardFor(pattern: string): Promise<Wildcard | undefined> {
    const known = this.byPattern.get(pattern);
    if (known) return known;
    const probing = this.probe(pattern);
    this.byPattern.set(pattern, probing);
    probing.catch(() => this.byPattern.delete(pattern));
    return probing;
  }

  private async probe(pattern: string): Promise<Wildcard | undefined> {
    const marks = new Set<string>();
    const answers = new Set<string>();
    for (let probes = 0, quiet = 0; probes < MAX_PROBES; probes++) {
      const presence = await this.ask(madeUp(pattern));
      if (!presence && probes < PROBES_THAT_AGREE) return undefined;
      const fresh = presence ? marksOf(presence).filter((mark) => !marks.has(mark)) : [];
      for (const mark of fresh) marks.add(mark);
      if (fresh.length > 0) answers.add(fresh.join());
      quiet = fresh.length > 0 ? 0 : quiet + 1;
      if (quiet >= QUIET_PROBES_EACH * answers.size) return { marks, isEndless: false };
    }
    return { marks, isEndless: true };
  }

  private async ask(name: string): Promise<Presence | undefined> {
    try {
      return isName(name) ? await presenceOf(name, this.dns) : undefined;
    } catch (error) {
      if (error instanceof UnsettledError) return undefined;
      throw error;
    }
  }
}

/** The first character gives the kind. An alias decides, since the addresses behind it may change at any time. */
function marksOf({ aliases, addresses }: Presence): string[] {
  if (aliases.length > 0) return [`>${aliases[0]}`];
  return addresses.length > 0 ? addresses.map((address) => `=${address}`) : ['-'];
}

/** The widest first: the label's form, then with one word kept or changed, then with something added. */
function patternsOf(name: string): string[] {
  const parent = parentOf(name);
  const label = name.slice(0, -parent.length - 1);
  const blank = (text: string): string => text.replace(/[a-z]/g, LETTER).replace(/\d/g, DIGIT);
  // Digits are left as they are: web1 and web7 may well both exist.
  const withWordBlank = [...label.matchAll(/[a-z]{3,}/g)].map(
    ({ 0: word, index }) => label.slice(0, index) + blank(word) + label.slice(index + word.length),
  );
  const isFormTelling = /[a-z].*[a-z].*[a-z]|\d{5}/.test(label);
  const labels = [AFFIX + AFFIX, ...(isFormTelling ? [blank(label)] : []), ...withWordBlank];
  return [...new Set([...labels, label + AFFIX, AFFIX + label])].map((one) => `${one}.${parent}`);
}

function madeUp(pattern: string): string {
  return pattern.replace(/[?#]/g, (blank) =>
    blank === DIGIT ? String(randomInt(10)) : String.fromCharCode(0x61 + randomInt(26)),
  );
}
