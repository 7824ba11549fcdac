import type { DnsClient } from '../../../../platform/net/dns-query/client.js';
import { registeredDomainOf } from '../../../engine/domains.js';
import { type Published, publishedAt } from './published.js';
import { tagsOf } from './tags.js';

const POLICIES = ['none', 'quarantine', 'reject'];

export interface Dmarc extends Published {
  /** The record is that of the registered domain, because the name has none. */
  isInherited: boolean;
  /** Why receivers ignore the record. */
  error: string | undefined;
  /** Why forged mail is still delivered. */
  leniency: string | undefined;
  /** Mail in the name of the domain itself is rejected or quarantined. */
  isEnforced: boolean;
}

export async function readDmarc(domain: string, dns: DnsClient): Promise<Dmarc> {
  const recordsOf = (name: string): Promise<Published> =>
    publishedAt(`_dmarc.${name}`, /^v\s*=\s*DMARC1\s*(?:;|$)/, dns);
  const own = await recordsOf(domain);
  const registered = registeredDomainOf(domain) ?? domain;
  const isInherited = own.texts.length === 0 && registered !== domain;
  const published = isInherited ? await recordsOf(registered) : own;

  const tags = tagsOf(published.texts[0]?.toLowerCase() ?? '');
  const error = errorIn(published.texts, tags);
  const isUsable = published.texts.length === 1 && error === undefined;
  const policy = (isInherited ? tags.get('sp') : undefined) ?? tags.get('p');
  const ofDomain = leniencyOf(policy, tags);
  const ofSubdomains =
    tags.get('sp') === 'none' ? 'sp=none lets forged mail from its subdomains through' : undefined;
  return {
    ...published,
    isInherited,
    error,
    leniency: isUsable ? (ofDomain ?? ofSubdomains) : undefined,
    isEnforced: isUsable && ofDomain === undefined,
  };
}

function errorIn(texts: readonly string[], tags: ReadonlyMap<string, string>): string | undefined {
  if (texts.length > 1) return `There are ${texts.length} DMARC records`;
  if (texts.length === 0 || POLICIES.includes(tags.get('p') ?? '')) return undefined;
  return 'Its "p" tag is not one of none, quarantine and reject';
}

function leniencyOf(policy: string | undefined, tags: ReadonlyMap<string, string>): string | undefined {
  if (policy === 'none') return 'The policy is none, which only asks for reports';
  // What is left out of "reject" is still quarantined.
  if (policy === 'reject') return undefined;
  const share = Number(tags.get('pct') || 100);
  return share < 100 ? `pct=${share} quarantines only that share of forged mail` : undefined;
}
