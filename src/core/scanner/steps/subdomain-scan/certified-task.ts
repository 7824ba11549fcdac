import * as z from 'zod';
import { NameSearch } from '../../dns/name-search.js';
import type { Task } from '../../engine/step.js';
import { variationsTask } from './variations-task.js';

/** Looks up a name from the certificate that a target presented. */
export const certifiedTask: Task<{ name: string }> = {
  id: 'subdomain_scan.certified',
  step: 'subdomain_scan',
  input: z.object({ name: z.string() }),
  checks: ['subdomains'],
  concurrency: { total: 16, perHost: 1 },
  describe: ({ name }) => ({ host: name, place: 'Names in certificates', identity: name }),

  async run({ name }, unit) {
    const gap = await new NameSearch([name], { source: 'Certificate', isAttested: true }, unit).run();
    // It may have been the parent of a wildcard, with no address of its own.
    unit.enqueue(variationsTask, { name });
    unit.cover(gap ?? { status: 'completed' });
  },
};
