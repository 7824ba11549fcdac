import { conclusive, type DnsAnswer } from '../../../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../../../platform/net/dns-query/client.js';
import { isQueryable } from '../../../../platform/net/dns-query/message.js';
import { truncate } from '../../../../shared/support/text.js';
import { type Published, publishedAt } from './published.js';
import { type SpfTerm, termsOf } from './spf-terms.js';

export const MAX_LOOKUPS = 10;
const MAX_VOID_LOOKUPS = 2;
/** Far enough past the limit to say by how much it is missed. */
const LOOKUPS_FOLLOWED = 50;
const LOOKING_UP = ['include', 'redirect', 'a', 'mx', 'ptr', 'exists'];
/** No sender has a network as large. */
const WIDEST_PREFIX = { ip4: 8, ip6: 16 };

export interface Spf extends Published {
  lookups: number;
  /** The answers for the records that it draws on. */
  drawnOn: DnsAnswer[];
  /** What makes receivers give up with a permanent error. */
  errors: string[];
  /** The terms that let anybody pass, each with the domain whose record holds it. */
  openings: string[];
  /** The qualifier for senders that it does not list. Null where a macro or an error hides it. */
  fallback: string | null;
}

/** Walks a domain's SPF record as a receiver does for a sender that it does not list. */
export async function readSpf(domain: string, dns: DnsClient): Promise<Spf> {
  const walk = new Walk(dns);
  const published = await walk.recordsAt(domain);
  const fallback = published.texts.length === 0 ? null : await walk.through(published, [domain], true);
  const { lookups, drawnOn, errors, openings, voids } = walk;
  if (voids.length > MAX_VOID_LOOKUPS)
    errors.push(
      `More than ${MAX_VOID_LOOKUPS} of the names that it looks up do not exist: ${voids.join(', ')}`,
    );
  return { ...published, lookups, drawnOn, errors, openings, fallback };
}

class Walk {
  lookups = 0;
  readonly drawnOn: DnsAnswer[] = [];
  readonly errors: string[] = [];
  readonly openings: string[] = [];
  readonly voids: string[] = [];

  constructor(private readonly dns: DnsClient) {}

  recordsAt(domain: string): Promise<Published> {
    return publishedAt(domain, /^v=spf1(?: |$)/i, this.dns);
  }

  /**
   * Gives the record's fallback.
   * @param path The domains that led here, this one last.
   * @param passes Whether a pass here is a pass for the first of them.
   */
  async through({ texts }: Published, path: readonly string[], passes: boolean): Promise<string | null> {
    const domain = path.at(-1) ?? '';
    if (texts.length > 1) return this.fail(`${domain} has ${texts.length} SPF records`);
    const terms = termsOf(texts[0] ?? '');
    const bad = terms.find(({ isValid }) => !isValid);
    if (bad) return this.fail(`"${truncate(bad.text, 80)}" in the record of ${domain} is no SPF term`);

    for (const term of terms.filter(({ qualifier }) => qualifier !== '=')) {
      const isPass = passes && term.qualifier === '+';
      if (isPass && isWideOpen(term)) this.openings.push(`"${term.text}" at ${domain}`);
      if (term.name === 'all') return term.qualifier;
      if (LOOKING_UP.includes(term.name)) await this.lookUp(term, path, isPass);
    }
    const redirect = terms.find(({ name }) => name === 'redirect');
    return redirect ? this.lookUp(redirect, path, passes) : '?';
  }

  private async lookUp(term: SpfTerm, path: readonly string[], passes: boolean): Promise<string | null> {
    const name = (term.argument ?? path.at(-1) ?? '').replace(/\.$/, '');
    // A macro stands for something that only a real message has.
    if (++this.lookups > LOOKUPS_FOLLOWED || name.includes('%') || term.name === 'ptr') return null;
    if (!isQueryable(name)) return this.fail(`"${truncate(term.text, 80)}" names no domain`);
    if (term.name !== 'include' && term.name !== 'redirect') {
      const answer = conclusive(await this.dns.query(name, term.name === 'mx' ? 'MX' : 'A'));
      if (answer.rcode === 'NXDOMAIN') this.voids.push(name);
      return null;
    }
    if (path.includes(name)) return this.fail(`The record of ${name} leads back to itself`);
    const published = await this.recordsAt(name);
    this.drawnOn.push(published.answer);
    if (published.texts.length === 0) return this.fail(`"${term.text}" names a domain with no SPF record`);
    return this.through(published, [...path, name], passes);
  }

  private fail(error: string): null {
    this.errors.push(error);
    return null;
  }
}

function isWideOpen({ name, prefixLength }: SpfTerm): boolean {
  if (name !== 'ip4' && name !== 'ip6') return name === 'all';
  return prefixLength !== undefined && prefixLength < WIDEST_PREFIX[name];
}
