import { conclusive, type DnsAnswer } from '../../../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../../../platform/net/dns-query/client.js';

/** The TXT records of one kind at a name. There should be one. */
export interface Published {
  answer: DnsAnswer;
  texts: string[];
}

export async function publishedAt(name: string, kind: RegExp, dns: DnsClient): Promise<Published> {
  const answer = conclusive(await dns.query(name, 'TXT'));
  const records = answer.records.filter(({ value }) => kind.test(value));
  return {
    answer: records.length > 0 ? { ...answer, records } : answer,
    texts: records.map(({ value }) => value),
  };
}
