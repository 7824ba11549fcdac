import * as z from 'zod';
import type { Task } from '../../engine/step.js';
import { coverMissing } from '../../templates/catalogue.js';
import { variablesOfName } from '../../templates/format/variables.js';
import { templatesOf } from '../../templates/of-protocol.js';
import { DnsRun } from '../../templates/run/dns-run.js';
import { Execution } from '../../templates/run/execution.js';
import { Outcomes } from '../../templates/run/outcomes.js';

const inputSchema = z.object({ host: z.string() });

/** Runs `dns` templates for one name. */
export const dnsTemplatesTask: Task<z.infer<typeof inputSchema>> = {
  id: 'vuln_scan.dns_templates',
  step: 'vuln_scan',
  input: inputSchema,
  checks: [],
  concurrency: { total: 8, perHost: 1 },
  describe: ({ host }) => ({ host, place: host }),

  async run({ host }, unit) {
    const signatures = await templatesOf('dns', unit);
    coverMissing(signatures, unit);
    if (signatures.length === 0) return unit.cover({ status: 'skipped', reason: 'No template is about DNS' });
    const [run, outcomes, known] = [new DnsRun(host, unit), new Outcomes(unit), variablesOfName(host)];
    for (const signature of signatures) {
      const protocols = { variables: (name: string) => known.get(name), dns: run.send.bind(run, signature) };
      await outcomes.attempt(signature, () => new Execution(signature, protocols, unit.signal).run());
    }
    outcomes.cover();
  },
};
