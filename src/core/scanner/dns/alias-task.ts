import * as z from 'zod';
import { conclusive, type DnsAnswer } from '../../platform/net/dns-query/answer.js';
import type { DnsClient } from '../../platform/net/dns-query/client.js';
import { isQueryable } from '../../platform/net/dns-query/message.js';
import { registeredDomainOf } from '../engine/domains.js';
import type { Task } from '../engine/step.js';
import { danglingCname } from './dangling-cname.js';

const MAX_CHAIN_LENGTH = 10;

/** Follows a name's aliases one by one, since resolvers differ in what they say of a broken chain. */
export const aliasTask: Task<{ name: string }> = {
  id: 'subdomain_scan.alias',
  step: 'subdomain_scan',
  input: z.object({ name: z.string() }),
  checks: [danglingCname.id],
  concurrency: { total: 16, perHost: 1 },
  describe: ({ name }) => ({ host: name, place: name }),

  async run({ name }, unit) {
    const { dns } = unit.gate;
    const links = await chainOf(name, dns);
    const last = links.at(-1);
    if (!last) return;
    const endName = last.records[0]?.value ?? '';
    const end = conclusive(await dns.query(endName, 'A'));
    const domain = registeredDomainOf(endName);
    const ofDomain = end.rcode === 'NXDOMAIN' && domain ? await dns.query(domain, 'NS') : undefined;
    unit.judge([danglingCname], { name, links, end, ofDomain, resolver: unit.plan.resolver });
  },
};

async function chainOf(name: string, dns: DnsClient): Promise<DnsAnswer[]> {
  const links: DnsAnswer[] = [];
  for (let next = name; links.length < MAX_CHAIN_LENGTH; ) {
    const answer = conclusive(await dns.query(next, 'CNAME'));
    const alias = answer.records[0]?.value;
    if (alias === undefined || !isQueryable(alias)) break;
    links.push(answer);
    next = alias;
  }
  return links;
}
