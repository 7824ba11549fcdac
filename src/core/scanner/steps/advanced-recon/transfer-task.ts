import * as z from 'zod';
import { formatEndpoint } from '../../../platform/net/host.js';
import { portSchema } from '../../../shared/contracts/common.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import { listSome, plural, shellLine } from '../../../shared/support/text.js';
import { discoverName } from '../../dns/discover-name.js';
import type { Task } from '../../engine/step.js';
import { zoneTransfer } from './checks/registry.js';
import { transfer } from './transfer.js';

const NAMES_SHOWN = 10;
const MAX_NAMES_FOLLOWED = 2000;
const LOOKUPS_AT_ONCE = 16;

const inputSchema = z.object({ host: z.string(), port: portSchema, zone: z.string() });

/** Asks one server for one zone. The gate refuses a server that is out of scope, and coverage says so. */
export const transferTask: Task<z.infer<typeof inputSchema>> = {
  id: 'advanced_recon.zone-transfer',
  step: 'advanced_recon',
  input: inputSchema,
  checks: [zoneTransfer.id],
  concurrency: { total: 16, perHost: 1 },
  describe: (input) => ({ host: input.host, place: `${input.zone} at ${formatEndpoint(input)}` }),

  async run({ zone, ...server }, unit) {
    const result = await unit.gate.withSocket(server, (socket) =>
      transfer(zone, socket, unit.gate.timeoutMs),
    );
    if (!result) return;

    const location = formatEndpoint(server);
    const names = [...result.names.keys()];
    const size = `${result.isWhole ? '' : 'at least '}${plural(result.records, 'record')}`;
    const response = [`${zone} SOA ${result.soa.value}`, size, listSome(names, NAMES_SHOWN)];
    unit.report(zoneTransfer, {
      location,
      parameter: zone,
      evidence: {
        summary: `The server sent ${size} of ${zone}`,
        exchanges: [{ request: `${zone} AXFR`, response: response.join('\n').trim() }],
        command: shellLine('dig', '-p', server.port, `@${server.host}`, zone, 'AXFR'),
      },
    });

    if (unit.onlyChecks) return;
    if (names.length > MAX_NAMES_FOLLOWED)
      unit.notice(`Only the first ${MAX_NAMES_FOLLOWED} names of the zone ${zone} are followed.`);
    await forEachConcurrently(names.slice(0, MAX_NAMES_FOLLOWED), LOOKUPS_AT_ONCE, async (name) => {
      // A name in scope is taken only if it resolves, since the other steps will go there.
      if (unit.scope.coversHost(name)) return discoverName(name, location, unit);
      unit.observe({
        kind: 'subdomain',
        data: { name, addresses: result.names.get(name) ?? [], source: 'zone transfer' },
      });
    });
  },
};
