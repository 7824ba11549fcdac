import * as z from 'zod';
import { domainQuota, rootAbove } from '../../dns/name.js';
import { NameSearch } from '../../dns/name-search.js';
import type { Plan } from '../../engine/plan.js';
import type { Task } from '../../engine/step.js';
import { BUILT_IN_WORDS } from './built-in-words.js';
import { variationsTask } from './variations-task.js';

const CHECKPOINT_MS = 500;

const inputSchema = z.object({ domain: z.string(), list: z.enum(['built-in', 'given']) });
type Input = z.infer<typeof inputSchema>;

/** Tries a list of names under one domain. Its checkpoint is the offset in that list. */
export const listTask: Task<Input> = {
  id: 'subdomain_scan.list',
  step: 'subdomain_scan',
  input: inputSchema,
  checks: ['subdomains'],
  concurrency: { total: 1, perHost: 1 },
  describe: ({ domain, list }, plan) => ({
    host: domain,
    place: `*.${domain} (${list === 'given' ? 'your list' : 'word list'})`,
    size: (list === 'given' ? plan.subdomains : BUILT_IN_WORDS).length,
  }),
  quotas: ({ list }) => (list === 'given' ? [] : domainQuota()),

  async run(input, unit) {
    const search = new NameSearch(
      namesOf(input, unit.plan),
      {
        source: input.list === 'given' ? 'Your list' : 'Word list',
        onBranch: (name) => unit.enqueue(variationsTask, { name }),
        onSettled: () => unit.advance(1),
      },
      unit,
    );
    const from = z.int().catch(0).parse(unit.resumesFrom);
    unit.advance(from);
    const checkpoints = setInterval(() => unit.checkpoint(search.settledUpTo), CHECKPOINT_MS);
    try {
      unit.cover((await search.run(from)) ?? { status: 'completed' });
    } finally {
      clearInterval(checkpoints);
      unit.checkpoint(search.settledUpTo);
    }
  },
};

function namesOf({ domain, list }: Input, plan: Plan): string[] {
  const entries = list === 'given' ? plan.subdomains : BUILT_IN_WORDS;
  return entries
    .map((entry) => (entry.endsWith('.') ? entry.slice(0, -1) : `${entry}.${domain}`))
    .filter((name) => name.length <= 253 && rootAbove(name, plan) === domain);
}
