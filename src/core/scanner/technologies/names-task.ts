import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { isPrivateName } from '../../platform/external/private-names.js';
import { classifyAddress, isAddress } from '../../platform/net/address.js';
import { isConclusive } from '../../platform/net/dns-query/answer.js';
import { NetError } from '../../platform/net/errors.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { domainOf, lookUp, NOT_IN_DNS } from '../dns/look-up.js';
import type { Plan } from '../engine/plan.js';
import type { Task, Unit } from '../engine/step.js';
import { providersOf } from './providers.js';

const MAX_ADDRESSES = 4;

const inputSchema = z.object({ host: z.string() });

/** Whether DNS could have anything to say of a host. */
export function hasDnsNames(host: string, { resolver }: Plan): boolean {
  return isAddress(host)
    ? resolver !== null || classifyAddress(host) !== 'loopback'
    : domainOf(host) !== undefined;
}

/** Reads a host's aliases and the reverse names of its addresses, and lists the providers that they belong to. */
export function namesTask(
  step: StepId,
  whenDangling?: Task<{ name: string }>,
): Task<z.infer<typeof inputSchema>> {
  return {
    id: `${step}.names`,
    step,
    input: inputSchema,
    checks: [],
    concurrency: { total: 16, perHost: 1 },
    describe: ({ host }) => ({ host, place: `DNS names of ${host}` }),

    async run({ host }, unit) {
      let addresses = [host];
      if (!isAddress(host)) {
        const answer = await lookUp(host, 'A', unit);
        if (!answer) return unit.cover({ status: 'skipped', reason: NOT_IN_DNS });
        noteProviders(host, 'CNAME', [host, ...answer.aliases], unit);
        const isDangling = answer.records.length === 0 && providersOf(answer.aliases).size > 0;
        // Where subdomains are scanned, that step follows every alias.
        if (whenDangling && isDangling && !unit.plan.steps.includes('subdomain_scan'))
          unit.enqueue(whenDangling, { name: host });
        addresses = answer.records.map(({ value }) => value);
      }
      for (const address of addresses.slice(0, MAX_ADDRESSES)) {
        if (hasDnsNames(address, unit.plan))
          noteProviders(host, 'PTR', await reverseNames(address, unit), unit);
      }
    },
  };
}

/** Reverse zones belong to the network's owner and are often broken, so a failure is no coverage gap. */
async function reverseNames(address: string, unit: Unit): Promise<string[]> {
  const answer = await unit.gate.dns.query(reverseNameOf(address), 'PTR').catch((error: unknown) => {
    if (error instanceof NetError && isPrivateName(address)) return undefined;
    throw error;
  });
  if (!answer || !isConclusive(answer)) {
    const reason = answer
      ? `The resolver answered ${answer.rcode}`
      : 'No DNS server answers for this private address';
    unit.cover({ status: 'skipped', place: `Reverse DNS of ${address}`, reason });
    return [];
  }
  for (const data of answer.records) unit.observe({ kind: 'dns_record', data });
  return answer.records.map(({ value }) => value);
}

function reverseNameOf(address: string): string {
  const bytes = ipaddr.parse(address).toByteArray();
  if (bytes.length === 4) return `${bytes.reverse().join('.')}.in-addr.arpa`;
  return `${[...Buffer.from(bytes).toString('hex')].reverse().join('.')}.ip6.arpa`;
}

function noteProviders(host: string, type: 'CNAME' | 'PTR', names: readonly string[], unit: Unit): void {
  for (const [{ name, category }, alias] of providersOf(names)) {
    const proof = alias === host ? host : `${type} ${alias}`;
    unit.observe({
      kind: 'technology',
      data: { place: host, name, category, version: null, found_on: null, proof },
    });
  }
}
