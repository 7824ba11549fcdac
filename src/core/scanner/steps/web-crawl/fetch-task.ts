import { destinationOf, hostOf } from '../../../platform/net/host.js';
import { isRedirect, mediaTypeOf, type ResponseHead } from '../../../platform/net/http-message.js';
import type { StepId } from '../../../shared/catalogue/steps.js';
import { ownTurn } from '../../../shared/support/abort.js';
import { discoverName } from '../../dns/discover-name.js';
import { applicable, idsOf } from '../../engine/check.js';
import type { Task, Unit } from '../../engine/step.js';
import { looksLikeOpenApi } from '../../web/api/description.js';
import { layoutBeside } from '../../web/classifier/known-pages.js';
import { profileOf } from '../../web/classifier/profile.js';
import { briefOf, sketchOf } from '../../web/classifier/sketch.js';
import { coverageGapAt, landingBeside } from '../../web/crawl/block-page.js';
import { deadEndNote, Frontier, queryParameters, sampledNote } from '../../web/crawl/frontier.js';
import { followRedirect } from '../../web/crawl/redirect.js';
import { candidateOf, isRequired, type Visit, visitOf, visitSchema } from '../../web/crawl/visit.js';
import { kindOf } from '../../web/extract/index.js';
import { Page } from '../../web/pages/page.js';
import { quotasOf } from '../../web/pages/shape.js';
import { offer } from '../../web/probing/offer.js';
import { requestKeyOf, SharedResponses } from '../../web/probing/shared-responses.js';
import { templateOfPage } from '../../web/requests/from-pages.js';
import { siteMapOf } from '../../web/site-map/site-map.js';
import { PAGE_CHECKS } from './checks/registry.js';
import { noteOrigin } from './origin-task.js';
import { reachedFrom, unlinkedListingQuotas } from './unlinked-listings.js';

const HEAVY_PAGE_BYTES = 100_000;
const PROBING_STEPS: readonly StepId[] = ['xss_scan', 'vuln_scan', 'web_security_advanced'];
const INDEX_FILE = /\/(?:index|default)\.\w{2,5}$/i;
const GUESSED_FILES = ['/robots.txt', '/sitemap.xml'];

/** Requests one URL, judges the response and queues what it leads to. */
export const fetchTask: Task<Visit> = {
  id: 'web_crawl.fetch',
  step: 'web_crawl',
  input: visitSchema,
  checks: idsOf(PAGE_CHECKS),
  concurrency: { total: 64, perHost: 12 },
  priority: 'first',
  collects: true,

  describe: ({ url, redirects }) => ({
    host: hostOf(url),
    place: url,
    identity: redirects.includes(url) ? `${url} again` : url,
  }),

  quotas(visit, plan) {
    const { url, role, foundOn, depth } = visit;
    if (role === 'start') return [];
    const usual = quotasOf(new URL(url), foundOn === null ? undefined : new URL(foundOn), depth, plan);
    return [...unlinkedListingQuotas(visit), ...usual];
  },

  async run(visit, unit) {
    const fetch = (): Promise<Page> => fetchPage(visit, unit);
    if (unit.onlyChecks) return unit.judge(PAGE_CHECKS, await fetch());
    const candidate = candidateOf(visit);
    const page = await siteMapOf(candidate.url, unit).sample(candidate, fetch, isRequired(visit));
    if (page) await examine(page, visit, unit);
    else unit.dismiss(sampledNote(candidate.url));
  },
};

async function fetchPage(visit: Visit, unit: Unit): Promise<Page> {
  const url = new URL(visit.url);
  if (visit.foundOn !== null && new URL(visit.foundOn).hostname !== url.hostname) {
    await discoverName(destinationOf(url).host, visit.foundOn, unit);
  }

  const wantsBody = (head: ResponseHead): boolean => visit.isSitemap || kindOf(head) !== 'binary';
  const response = await unit.http.send(
    { url, headers: visit.headers, purpose: visit.isPage ? 'page' : undefined },
    {
      wantsBody,
      isVisit: true,
      redirected: visit.redirects.length > 0,
      pageLoad: visit.loadsWithPage ? {} : undefined,
    },
  );
  if (response.body.length > HEAVY_PAGE_BYTES) await ownTurn(unit.signal);
  const isStart = visit.role === 'start';
  const cookieNames = isStart ? unit.http.cookieNamesFor(url) : undefined;
  return new Page(response, { ...visit, isStart, cookieNames }, unit.redactor);
}

/** A folder's page, guessed by its file's name. Its links under that name would lead to the whole site once more. */
function isIndexOfFolder(url: URL, visit: Visit, unit: Unit): boolean {
  if (!visit.isUnlinked || !INDEX_FILE.test(url.href)) return false;
  const siteMap = siteMapOf(url, unit);
  return siteMap.clusterOf(new URL('.', url)) === siteMap.clusterOf(url);
}

async function examine(page: Page, visit: Visit, unit: Unit): Promise<void> {
  const { response, url } = page;
  const isDescription = page.kind !== 'script' && looksLikeOpenApi(page.text);
  const template = visit.role === 'guess' || isDescription ? undefined : templateOfPage(page);
  if (visit.role !== 'guess' || response.status < 400) {
    const type = mediaTypeOf(response);
    const seen = { status: response.status, content_type: type ? page.quote(type, 100) : null };
    unit.observe({
      kind: 'url',
      data: {
        url: url.href,
        method: 'GET',
        ...seen,
        parameters: queryParameters(url),
        found_on: visit.foundOn,
        ...(template || visit.role === 'start'
          ? { sketch: briefOf(sketchOf(profileOf(response), layoutBeside(url, unit.notes))) }
          : {}),
      },
    });
  }
  unit.judge(PAGE_CHECKS, page);
  noteOrigin(page, unit);
  unit.share({ kind: 'page', data: page });
  const ofForm = visit.form &&
    visit.redirects.length === 0 && { formOn: visit.foundOn, hazard: visit.form.sign };
  const offered = template && offer({ ...template, ...ofForm }, visit.foundOn, unit);
  const isProbed = offered && unit.plan.steps.some((step) => PROBING_STEPS.includes(step));
  // The checks start from this response, and need not ask for it again.
  if (isProbed && !ofForm && page.kind !== 'binary' && !isRedirect(response))
    SharedResponses.of(unit).keep(requestKeyOf(offered), response);

  const isIndex = isIndexOfFolder(url, visit, unit);
  const frontier = new Frontier(page, visit, unit, (next) => {
    if (isIndex && next.url.startsWith(url.href)) unit.cover(sampledNote(url));
    else unit.enqueue(fetchTask, reachedFrom(visit, next));
  });
  const redirectGap = isRedirect(response) ? followRedirect(page, visit, frontier, unit) : undefined;
  if (!isRequired(visit) && !siteMapOf(url, unit).admitLinksOf(page)) unit.cover(deadEndNote(url));
  // The paths of an API description are not crawled: only its operations show which of them write.
  else if (!isDescription) await frontier.followInTurns();
  const landing = visit.role === 'start' && !isRedirect(response) ? landingBeside(page, unit) : undefined;
  if (landing) frontier.follow(landing, { depth: 1 });
  const gap = redirectGap ?? (await coverageGapAt(page, visit, unit));
  unit.cover(gap ?? { status: 'completed', checks: idsOf(applicable(PAGE_CHECKS, page)) });

  const isNewOrigin = visit.role === 'start' || new URL(visit.foundOn ?? url).origin !== url.origin;
  for (const path of isNewOrigin ? GUESSED_FILES : []) {
    unit.enqueue(fetchTask, visitOf(url.origin + path, 'guess', { depth: 1 }));
  }
}
