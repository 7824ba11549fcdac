import { hostOf } from '../../platform/net/host.js';
import type { StepId } from '../../shared/catalogue/steps.js';
import { type DetectedTechnology, technologySchema } from '../../shared/contracts/observations.js';
import type { StepContext, Task } from '../engine/step.js';
import { productNamed } from '../intel/products.js';
import type { Page } from '../web/pages/page.js';
import type { Sign } from './signature.js';

const MAX_PER_ORIGIN = 200;

/** Stores a product that a page has shown. It sends nothing. */
export function noteTask(step: StepId): Task<DetectedTechnology> {
  return {
    id: `${step}.technology`,
    step,
    input: technologySchema,
    checks: [],
    concurrency: { total: 16, perHost: 16 },
    describe: ({ place, name, version }) => ({
      host: hostOf(place),
      place,
      identity: `${place} ${name} ${version}`,
    }),
    quotas: ({ place }) => [
      {
        place,
        reason: `Only ${MAX_PER_ORIGIN} technologies of an origin are listed`,
        limit: MAX_PER_ORIGIN,
      },
    ],
    run: async (data, unit) => unit.observe({ kind: 'technology', data }),
  };
}

export function noteSigns(
  signs: readonly Sign[],
  page: Page,
  task: Task<DetectedTechnology>,
  work: StepContext,
): void {
  for (const { name, category, version, proof } of signs) {
    work.enqueue(task, {
      place: page.url.origin,
      name: productNamed(name)?.name ?? page.quote(name, 80),
      version: version && page.quote(version, 40),
      category,
      found_on: page.url.href,
      proof: page.quote(proof, 300),
    });
  }
}
