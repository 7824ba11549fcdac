import * as z from 'zod';
import { isQueryable } from '../../../platform/net/dns-query/message.js';
import { domainOf, lookUp, NOT_IN_DNS } from '../../dns/look-up.js';
import type { Task, Unit } from '../../engine/step.js';
import { zoneTransfer } from './checks/registry.js';
import { transferTask } from './transfer-task.js';

const DNS_PORT = 53;
const MAX_SERVERS = 13;

const inputSchema = z.object({ name: z.string() });

/** The name and those above it, up to its registered domain. Any of them may be a zone. */
export function zonesAround(name: string): string[] {
  const domain = domainOf(name);
  if (domain === undefined) return [];
  return name === domain ? [name] : [name, ...zonesAround(name.replace(/^[^.]*\./, ''))];
}

/** Finds the zone that holds a name, and proposes a transfer from each of its servers. */
export const nameServersTask: Task<z.infer<typeof inputSchema>> = {
  id: 'advanced_recon.name-servers',
  step: 'advanced_recon',
  input: inputSchema,
  checks: [],
  concurrency: { total: 16, perHost: 1 },
  describe: ({ name }) => ({ host: name, place: name }),

  async run({ name }, unit) {
    for (const zone of zonesAround(name)) {
      const answer = await lookUp(zone, 'NS', unit);
      if (!answer) return skip(NOT_IN_DNS, unit);
      // A CNAME leads to the name servers of someone else's zone.
      const servers =
        answer.aliases.length > 0 ? [] : answer.records.map(({ value }) => value).filter(isQueryable);
      for (const host of servers.slice(0, MAX_SERVERS))
        unit.enqueue(transferTask, { host, port: DNS_PORT, zone });
      if (servers.length > 0) return;
    }
    skip('DNS gives no name server for it', unit);
  },
};

function skip(reason: string, unit: Unit): void {
  unit.cover({ status: 'skipped', reason, checks: [zoneTransfer.id] });
}
