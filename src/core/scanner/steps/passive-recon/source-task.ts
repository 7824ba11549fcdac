import * as z from 'zod';
import { ExternalError } from '../../../platform/external/errors.js';
import { PUBLIC_SOURCES, SOURCE_IDS } from '../../../platform/external/source-list.js';
import { openSource } from '../../../platform/external/sources.js';
import { domainQuota } from '../../dns/name.js';
import type { CoverageNote, Task, Unit } from '../../engine/step.js';
import { Harvest } from './harvest.js';
import { SOURCES } from './sources/registry.js';

const inputSchema = z.object({ source: z.enum(SOURCE_IDS), domain: z.string() });
type Input = z.infer<typeof inputSchema>;

/** Asks one public source about one domain, page by page. */
export const sourceTask: Task<Input> = {
  id: 'passive_recon.source',
  step: 'passive_recon',
  input: inputSchema,
  checks: ['public-sources'],
  concurrency: { total: SOURCES.length, perHost: 1 },
  // The source is the unit's host, so that it gets one request at a time.
  describe: (input) => ({ host: input.source, place: placeOf(input) }),
  quotas: ({ source }) => domainQuota(`at ${PUBLIC_SOURCES[source].name}`),

  async run(input, unit) {
    unit.cover(await ask(input, unit));
  },
};

async function ask(input: Input, unit: Unit): Promise<CoverageNote> {
  const source = SOURCES.find(({ id }) => id === input.source);
  if (!source) throw new Error(`${input.source} is no source of passive_recon`);
  const client = await openSource(source.id, input.domain, unit);
  if ('skipped' in client) return { status: 'skipped', reason: client.skipped };

  const harvest = new Harvest(input.domain, PUBLIC_SOURCES[source.id].name, unit);
  let gap: CoverageNote | undefined;
  let pages = 0;
  try {
    for await (const page of source.read(input.domain, client, unit.signal)) {
      pages++;
      gap = (await harvest.take(page)) ?? gap;
      if (page.bound)
        unit.cover({ status: 'skipped', place: `More of ${placeOf(input)}`, reason: page.bound });
      unit.checkpoint(null);
    }
  } catch (error) {
    if (!(error instanceof ExternalError)) throw error;
    return { status: pages > 0 ? 'partial' : 'failed', reason: error.message };
  }
  return { ...gap, status: gap ? 'partial' : 'completed' };
}

function placeOf({ source, domain }: Input): string {
  return `${domain} at ${PUBLIC_SOURCES[source].name.replace(/^The /, 'the ')}`;
}
