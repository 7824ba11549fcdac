import * as z from 'zod';
import { formatEndpoint } from '../../../platform/net/host.js';
import { portSchema } from '../../../shared/contracts/common.js';
import type { OpenPort } from '../../../shared/contracts/observations.js';
import type { Task } from '../../engine/step.js';
import { identify } from '../../protocols/identify.js';
import { withFingerprints } from './fingerprinted.js';

const inputSchema = z.object({ host: z.string(), port: portSchema });

export const SERVICE_CHECKS = ['service-identity'];

export const identifyTask: Task<z.infer<typeof inputSchema>> = {
  id: 'port_scan.identify',
  step: 'port_scan',
  input: inputSchema,
  checks: SERVICE_CHECKS,
  concurrency: { total: 128, perHost: 32 },
  collects: true,
  describe: (endpoint) => ({ host: endpoint.host, place: formatEndpoint(endpoint) }),

  async run(endpoint, unit) {
    const identity = await withFingerprints(await identify(endpoint, unit), unit.knowledge);
    unit.observe({ kind: 'port', data: { ...endpoint, ...identity } });
    const denial = unit.scope.checkSending(endpoint);
    if (denial && identity.service === 'unknown') unit.cover({ status: 'skipped', reason: denial.reason });
  },
};

export function unidentified(host: string, port: number): OpenPort {
  return { host, port, service: 'unknown', product: null, version: null, tls: false, banner: null };
}
