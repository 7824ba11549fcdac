import * as z from 'zod';
import { destinationOf, hostOf } from '../../../platform/net/host.js';
import type { StepContext, Task } from '../../engine/step.js';
import { KNOWN_VULNERABILITIES } from '../../intel/advisory.js';
import { library } from '../../intel/software.js';
import { reportKnownFlaws } from '../../known-flaws/match.js';
import { type LinkedLibrary, libraryAt } from '../../technologies/library-urls.js';
import { type Page, pageOf } from '../../web/pages/page.js';

const MAX_LIBRARIES = 50;
const SETS_OF_AN_ORIGIN = 50;

const inputSchema = z.object({ url: z.string(), libraries: z.array(z.string()) });

/** Matches the libraries that a page loads from hosts out of scope. It reads their URLs, and requests none. */
export const linkedTask: Task<z.infer<typeof inputSchema>> = {
  id: 'js_scan.linked',
  step: 'js_scan',
  input: inputSchema,
  checks: [KNOWN_VULNERABILITIES],
  concurrency: { total: 4, perHost: 2 },
  describe: ({ url, libraries }) => ({
    host: hostOf(url),
    place: url,
    identity: `${new URL(url).origin} ${libraries}`,
  }),
  quotas: ({ url }) => [
    {
      place: new URL(url).origin,
      reason: 'The pages of the site load too many different sets of libraries',
      limit: SETS_OF_AN_ORIGIN,
    },
  ],

  async run({ url }, unit) {
    const page = pageOf(await unit.http.get(new URL(url)), unit);
    const place = page.url.origin;
    for (const { name, version, url: proof } of linkedFrom(page, unit)) {
      unit.observe({
        kind: 'technology',
        data: { place, name, version, category: 'library', found_on: url, proof },
      });
      await reportKnownFlaws(
        {
          software: library(name, version),
          location: url,
          cause: place,
          saying: `The page loads ${name} ${version} from another host.`,
          evidence: (summary) => page.evidence(summary, proof),
        },
        unit,
      );
    }
  },
};

export function enqueueLinked(page: Page, work: StepContext): void {
  const libraries = linkedFrom(page, work).map(({ name, version }) => `${name}@${version}`);
  if (libraries.length > 0 && work.plan.steps.includes('js_scan'))
    work.enqueue(linkedTask, { url: page.url.href, libraries: libraries.sort() });
}

function linkedFrom({ links }: Page, { scope }: StepContext): LinkedLibrary[] {
  return links
    .filter(({ use, url }) => use === 'active' && scope.check(destinationOf(url)))
    .flatMap(({ url }) => libraryAt(url) ?? [])
    .slice(0, MAX_LIBRARIES);
}
