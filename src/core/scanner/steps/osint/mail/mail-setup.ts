import { conclusive, type DnsAnswer } from '../../../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../../../platform/net/dns-query/client.js';
import { type Dkim, readDkim } from './dkim.js';
import { type Dmarc, readDmarc } from './dmarc.js';
import { type Published, publishedAt } from './published.js';
import { readSpf, type Spf } from './spf.js';

/** All that DNS says of a domain's mail. */
export interface MailSetup {
  domain: string;
  mx: DnsAnswer;
  servers: string[];
  spf: Spf;
  dmarc: Dmarc;
  dkim: Dkim;
  mtaSts: Published;
  tlsReporting: Published;
  resolver: string | null;
}

export async function readMailSetup(
  domain: string,
  dns: DnsClient,
  resolver: string | null,
): Promise<MailSetup> {
  const [mx, spf, dmarc, dkim, mtaSts, tlsReporting] = await Promise.all([
    dns.query(domain, 'MX').then(conclusive),
    readSpf(domain, dns),
    readDmarc(domain, dns),
    readDkim(domain, dns),
    readMtaSts(domain, dns),
    publishedAt(`_smtp._tls.${domain}`, /^v=TLSRPTv1\s*;/, dns),
  ]);
  return { domain, mx, servers: serversIn(mx), spf, dmarc, dkim, mtaSts, tlsReporting, resolver };
}

export function readMtaSts(domain: string, dns: DnsClient): Promise<Published> {
  return publishedAt(`_mta-sts.${domain}`, /^v=STSv1\s*;/, dns);
}

/** The preferred one first. An MX of "." says that the domain takes no mail. */
export function serversIn({ records }: DnsAnswer): string[] {
  return records
    .map(({ value }) => value.split(' '))
    .sort(([a], [b]) => Number(a) - Number(b))
    .flatMap(([, host]) => (host && host !== '.' ? [host] : []));
}
