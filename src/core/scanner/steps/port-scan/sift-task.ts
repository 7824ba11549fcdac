import * as z from 'zod';
import { NetError } from '../../../platform/net/errors.js';
import { parsePorts } from '../../../platform/net/ports.js';
import type { OpenPort } from '../../../shared/contracts/observations.js';
import { forEachConcurrently } from '../../../shared/support/semaphore.js';
import type { Task } from '../../engine/step.js';
import { COMMON_PORTS, SENTINEL_PORTS } from '../../protocols/common-ports.js';
import { identify } from '../../protocols/identify.js';
import { SERVICE_CHECKS } from './identify-task.js';

const PORTS_ASKED = 256;
const PORTS_AT_ONCE = 128;
// A response shared by this many ports comes from the device itself, and more services than this are fake.
const MAX_ALIKE = 10;
const MAX_SERVICES = 25;

const inputSchema = z.object({ host: z.string(), ports: z.string() });

/** Looks for the real services among the ports of a host that accepts connections on all of them. */
export const siftTask: Task<z.infer<typeof inputSchema>> = {
  id: 'port_scan.sift',
  step: 'port_scan',
  input: inputSchema,
  checks: SERVICE_CHECKS,
  concurrency: { total: 4, perHost: 1 },
  collects: true,
  describe: ({ host }) => ({ host, place: host }),

  async run({ host, ports }, unit) {
    const recognised: OpenPort[] = [];
    await forEachConcurrently(
      likeliestFirst(parsePorts(ports)).slice(0, PORTS_ASKED),
      PORTS_AT_ONCE,
      async (port) => {
        try {
          const identity = await identify({ host, port }, unit, 'brief');
          if (identity.service !== 'unknown') recognised.push({ host, port, ...identity });
        } catch (error) {
          if (!(error instanceof NetError)) throw error;
        }
      },
    );

    for (const data of distinctive(recognised)) unit.observe({ kind: 'port', data });
    unit.cover({
      status: 'partial',
      reason:
        'Unreliable host: it accepts connections whatever the port, so a quiet service cannot be told from none',
    });
  },
};

function likeliestFirst(ports: readonly number[]): number[] {
  const [sentinels, common] = [new Set(SENTINEL_PORTS), new Set(COMMON_PORTS)];
  const rank = (port: number): number =>
    2 * Number(sentinels.has(port)) + Number(common.has(port) && port > 1024);
  return ports.toSorted((a, b) => rank(b) - rank(a));
}

/** One port of each group with the same response is kept, so that the later steps still test it. */
function distinctive(ports: readonly OpenPort[]): OpenPort[] {
  const alike = new Map<string, OpenPort[]>();
  for (const port of likeliestOrder(ports)) {
    const key = JSON.stringify([port.service, port.product, port.version]);
    alike.set(key, [...(alike.get(key) ?? []), port]);
  }
  const kept = [...alike.values()].flatMap((group) => (group.length > MAX_ALIKE ? group.slice(0, 1) : group));
  return kept.length > MAX_SERVICES ? [] : kept;
}

function likeliestOrder(ports: readonly OpenPort[]): OpenPort[] {
  const order = likeliestFirst(ports.map(({ port }) => port).sort((a, b) => a - b));
  return ports.toSorted((a, b) => order.indexOf(a.port) - order.indexOf(b.port));
}
