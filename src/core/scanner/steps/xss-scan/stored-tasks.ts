import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import { groupBy } from '../../../shared/support/group.js';
import { plural } from '../../../shared/support/text.js';
import type { Task, Unit } from '../../engine/step.js';
import { findRoute } from '../../web/probing/find-route.js';
import { InputProof } from '../../web/probing/input-proof.js';
import { placeOf } from '../../web/probing/input-task.js';
import { Probe, type Proof } from '../../web/probing/probe.js';
import { restoringAfter } from '../../web/probing/restore.js';
import { type InsertionPoint, insertionPointSchema } from '../../web/requests/insertion-points.js';
import { refreshInsertionPoint } from '../../web/requests/refresh-form.js';
import { requestTemplateSchema } from '../../web/requests/request-template.js';
import { storedXss } from './checks/registry.js';
import { findEscapeInBrowser, inWatchedTab } from './dom-page.js';
import { echoOf } from './dom-trace.js';
import { findEscape, type Look, lookAtResponses, lookWith } from './escape.js';
import { notedDataOf } from './page-data.js';
import { StoredSearch } from './stored-search.js';
import { showIn, type View, viewSchema } from './views.js';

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

  async run({ origin, operations: templates, pages }, unit) {
    const search = new StoredSearch(unit);
    for (const { input, views } of await search.run(templates, pages, notedDataOf(origin, unit))) {
      // Apart, so that a finding needs a browser for its retest only if it took one to find.
      for (const alike of groupBy(views, ({ isDrawn }) => isDrawn).values())
        unit.enqueue(storedEscapeTask, { input, views: alike });
    }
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
  describe: ({ input, views: [view] }) => ({
    host: hostOf(input.operation.url),
    place: placeOf(input),
    identity: view?.isDrawn ? `${placeOf(input)} drawn on ${view.page}` : placeOf(input),
  }),

  run: (stored, unit) => restoringAfter([stored.input.operation], unit, () => tryViews(stored, unit)),
};

interface Outcome {
  wasShown: boolean;
  proof?: Proof | undefined;
}

async function tryViews({ input, views }: z.infer<typeof escapeSchema>, unit: Unit): Promise<void> {
  const probe = new Probe(input, unit);
  let wasShown = false;
  for (const view of views) {
    const outcome = await (view.isDrawn && view.page
      ? tryInBrowser(view.page, probe)
      : tryView(view, input, probe));
    const { proof } = outcome;
    wasShown ||= outcome.wasShown;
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

async function tryView(view: View, input: InsertionPoint, probe: Probe): Promise<Outcome> {
  const look = lookAtResponses(showIn(view, probe));
  const control = await lookWith(look, (marker) => marker);
  const page = view.page ?? 'the page that follows the submission';
  const where = `on ${view.isBehindLink ? 'a page linked from ' : ''}${page}`;
  const proof = await findEscape(look, control, 'script', where);
  // Data in a script is there for the script to use.
  const isInScript = control.reflections.some((one) => ('tag' in one ? one.tag : one.context) === 'script');
  if (!proof && isInScript && view.page !== null && !view.isBehindLink && !probe.isRetest)
    probe.unit.enqueue(storedEscapeTask, { input, views: [{ ...view, isDrawn: true }] });
  return { wasShown: control.reflections.length > 0, proof };
}

/** Stores values, and opens the page whose script draws them. */
async function tryInBrowser(page: string, probe: Probe): Promise<Outcome> {
  let outcome: Outcome = { wasShown: false };
  await inWatchedTab(probe.unit, async (tab) => {
    let wasShown = false;
    const look: Look = async (value, marker) => {
      const { response: sent } = await probe.sendWithoutFollowing(value);
      const trace = await tab.trace(page, { address: new URL(page), values: {} }, [marker]);
      wasShown ||= trace.code.some(({ body }) => body.includes(marker));
      return echoOf(marker, { ...trace, response: { ...trace.response, request: sent.request } });
    };
    // What a page sends as it loads goes out only on a load without a probe.
    if (probe.isRetest) await tab.client.open(page);
    const proof = await findEscapeInBrowser(
      look,
      await lookWith(look, (marker) => marker),
      'script',
      `the data of ${page}`,
    );
    outcome = { wasShown, proof };
  });
  return outcome;
}
