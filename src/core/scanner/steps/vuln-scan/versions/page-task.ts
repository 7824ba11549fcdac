import * as z from 'zod';
import { hostOf } from '../../../../platform/net/host.js';
import type { TechnologyCategory } from '../../../../shared/contracts/observations.js';
import type { StepContext, Task, Unit } from '../../../engine/step.js';
import type { Software } from '../../../intel/software.js';
import type { Shown } from '../../../known-flaws/match.js';
import { type Sign, signSchema, signsOn, softwareIn } from '../../../technologies/version-signs.js';
import { pageOf } from '../../../web/pages/page.js';
import { judgeVersions, VERSION_CHECKS } from './judge.js';

const SIGNATURES_OF_AN_ORIGIN = 20;
const MAX_REMEMBERED = 100_000;
const MATCHED = 'matched versions';

const CATEGORIES: Record<Sign['where'], TechnologyCategory> = {
  'Server header': 'server',
  'X-Powered-By header': 'language',
  'generator tag': 'cms',
  'error page': 'server',
};

const inputSchema = z.object({ url: z.string(), signs: z.array(signSchema) });

/** Matches the software that a page names. Pages of an origin that name the same are one unit. */
export const pageVersionsTask: Task<z.infer<typeof inputSchema>> = {
  id: 'vuln_scan.page_versions',
  step: 'vuln_scan',
  input: inputSchema,
  checks: VERSION_CHECKS,
  concurrency: { total: 8, perHost: 2 },

  describe({ url, signs }) {
    const { origin } = new URL(url);
    return { host: hostOf(url), place: origin, identity: JSON.stringify([origin, signs]) };
  },

  quotas: ({ url }) => [
    {
      place: new URL(url).origin,
      reason: "The site's pages name too many different versions",
      limit: SIGNATURES_OF_AN_ORIGIN,
    },
  ],

  async run({ url, signs }, unit) {
    const place = new URL(url).origin;
    const before = await softwareIn(signs, unit.knowledge);
    const earlier = before.map(({ software }) => software);
    if (earlier.length === 0 && !unit.onlyChecks)
      return unit.cover({ status: 'skipped', reason: 'The page names no software version' });
    await judgeVersions(
      earlier,
      earlier.some(({ product }) => product) ? await shownAt(new URL(url), unit) : [],
      unit,
    );

    for (const { software, sign } of before) {
      const { name, version } = software;
      unit.notes.write({ topic: MATCHED, key: noteKeyOf(place, software), value: '' }, MAX_REMEMBERED);
      const category = name === 'PHP' || name === 'Python' ? 'language' : CATEGORIES[sign.where];
      unit.observe({
        kind: 'technology',
        data: { place, name, version, category, found_on: url, proof: sign.text },
      });
    }
  },
};

export function isMatched(place: string, software: Software, work: StepContext): boolean {
  return work.notes.on(MATCHED).has(noteKeyOf(place, software));
}

function noteKeyOf(place: string, { name, version }: Software): string {
  return `${place} ${name} ${version}`;
}

async function shownAt(url: URL, unit: Unit): Promise<Shown[]> {
  const page = pageOf(await unit.http.get(url), unit);
  return (await softwareIn(signsOn(page), unit.knowledge)).map(({ software, sign: { where, text } }) => ({
    software,
    location: url.origin,
    saying: `The ${where} names ${software.name} ${software.version}.`,
    evidence: (summary) => page.evidence(summary, where.endsWith('header') ? undefined : text),
  }));
}
