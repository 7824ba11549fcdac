import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { plural } from '../../../shared/support/text.js';
import type { Task, Unit } from '../../engine/step.js';
import { newMarker } from '../../web/pages/marker.js';
import { findRoute } from '../../web/probing/find-route.js';
import { InputProof } from '../../web/probing/input-proof.js';
import { placeOf } from '../../web/probing/input-task.js';
import { Probe } from '../../web/probing/probe.js';
import { restoringAfter } from '../../web/probing/restore.js';
import { insertionPointSchema } from '../../web/requests/insertion-points.js';
import { refreshInsertionPoint } from '../../web/requests/refresh-form.js';
import { requestTemplateSchema } from '../../web/requests/request-template.js';
import { storedXss } from './checks/registry.js';
import { findEscape, type Show } from './escape.js';
import { StoredSearch } from './stored-search.js';
import { showIn, viewSchema } from './views.js';

const searchSchema = z.object({
  origin: z.string(),
  /** Request templates, under the key that stored units have. */
  operations: z.array(requestTemplateSchema),
  pages: z.array(z.string()),
});

/** Puts a plain marker into each input that a site may store, and looks for the markers on its pages. */
export const storedSearchTask: Task<z.infer<typeof searchSchema>> = {
  id: 'xss_scan.stored-search',
  step: 'xss_scan',
  input: searchSchema,
  checks: [storedXss.id],
  concurrency: { total: 8, perHost: 1 },
  describe: ({ origin }) => ({ host: hostOf(origin), place: `${origin}/…` }),

  async run({ operations: templates, pages }, unit) {
    const search = new StoredSearch(unit);
    for (const stored of await search.run(templates, pages)) unit.enqueue(storedEscapeTask, stored);
    if (search.failures > 0)
      unit.cover({ status: 'partial', reason: `${plural(search.failures, 'request')} failed` });
  },
};

const escapeSchema = z.object({ input: insertionPointSchema, views: z.array(viewSchema) });

/** Tries to leave the contexts in which a stored marker was seen. */
export const storedEscapeTask: Task<z.infer<typeof escapeSchema>> = {
  id: 'xss_scan.stored-escape',
  step: 'xss_scan',
  input: escapeSchema,
  hasRoutes: true,
  retest: {
    needsAcceptedRequest: true,
    refresh: async ({ input, views }, client) => ({
      input: await refreshInsertionPoint(input, client),
      views,
    }),
  },
  checks: [storedXss.id],
  // One at a time, or two inputs of a form would overwrite each other.
  concurrency: { total: 8, perHost: 1 },
  describe: ({ input }) => ({
    host: hostOf(input.operation.url),
    place: placeOf(input),
  }),

  run: (stored, unit) => restoringAfter([stored.input.operation], unit, () => tryViews(stored, unit)),
};

async function tryViews({ input, views }: z.infer<typeof escapeSchema>, unit: Unit): Promise<void> {
  const probe = new Probe(input, unit);
  let wasShown = false;
  for (const view of views) {
    const page = view.page ?? 'the page that follows the submission';
    const [plain, showValue] = [newMarker(), showIn(view, probe)];
    const show: Show = async (value) => {
      const probed = await showValue(value);
      wasShown ||= probed.text.toLowerCase().includes(plain);
      return probed;
    };
    const proof = await findEscape(
      show,
      `on ${view.isBehindLink ? 'a page linked from ' : ''}${page}`,
      plain,
    );
    if (proof)
      return unit.report(storedXss, {
        ...probe.found(proof),
        route: await findRoute(input, probe),
        place: view.page ?? undefined,
      });
  }
  probe.doubtRefusals([storedXss.id]);
  const filter = unit.onlyChecks && (await new InputProof(input, probe).whyFiltered());
  if (filter) unit.cover({ status: 'partial', reason: filter });
  // As when a list has grown, and new entries land on its next page.
  if (unit.onlyChecks && !wasShown)
    unit.cover({
      status: 'skipped',
      code: 'may-have-moved',
      reason: 'A stored value no longer shows where it did',
    });
}
