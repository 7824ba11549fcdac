import * as z from 'zod';
import { rootAbove } from '../../dns/name.js';
import { NameSearch } from '../../dns/name-search.js';
import type { Task } from '../../engine/step.js';
import { variationsOf } from './variations.js';

const MAX_NAMES_VARIED = 100;

/** Tries variations of an existing name: other numbers, other stages, and names below it. */
export const variationsTask: Task<{ name: string }> = {
  id: 'subdomain_scan.variations',
  step: 'subdomain_scan',
  input: z.object({ name: z.string() }),
  checks: ['subdomains'],
  concurrency: { total: 16, perHost: 16 },

  describe({ name }, plan) {
    const domain = rootAbove(name, plan) ?? name;
    return {
      host: domain,
      place: `*.${domain} (variations)`,
      identity: name,
      size: variationsOf(name).length,
    };
  },

  quotas: ({ name }, plan) => [
    {
      place: `Further variations under ${rootAbove(name, plan)}`,
      reason: `Only the first ${MAX_NAMES_VARIED} discovered names are used to guess variations`,
      limit: MAX_NAMES_VARIED,
    },
  ],

  async run({ name }, unit) {
    const onBranch = (branch: string): void => unit.enqueue(variationsTask, { name: branch });
    const gap = await new NameSearch(variationsOf(name), { source: 'Variation', onBranch }, unit).run();
    unit.cover(gap ?? { status: 'completed' });
  },
};
