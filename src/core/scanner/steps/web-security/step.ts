import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpResponse } from '../../../platform/net/http-message.js';
import { MEBIBYTE } from '../../../shared/catalogue/units.js';
import { Semaphore } from '../../../shared/support/semaphore.js';
import { applicable, type Check, idsOf } from '../../engine/check.js';
import type { Quota, Step, StepContext, Task, Unit } from '../../engine/step.js';
import { profileOf } from '../../web/classifier/profile.js';
import { type Page, pageOf } from '../../web/pages/page.js';
import { awaitedBy, enqueueInsertionPoints, inputTask } from '../../web/probing/input-task.js';
import { restoringAfter } from '../../web/probing/restore.js';
import { runChecks } from '../../web/probing/run-checks.js';
import { hasCsrfToken } from '../../web/requests/csrf-tokens.js';
import { refreshTemplate } from '../../web/requests/refresh-form.js';
import {
  formShapeOf,
  isWrite,
  type RequestTemplate,
  requestTemplateSchema,
} from '../../web/requests/request-template.js';
import { pageSampleOf, siteMapOf } from '../../web/site-map/site-map.js';
import { corsOnPost, fetchFromSandbox } from './checks/cors.js';
import {
  csrf,
  FOLDER_PROBES,
  INPUT_CHECKS,
  PAGE_CHECKS,
  PAGE_PROBES,
  SESSION_CHECKS,
} from './checks/registry.js';
import type { SignedInVisit } from './checks/weak-jwt.js';
import type { PageProbe } from './page-probe.js';
import { isForgeableByLink, passwordFormTask } from './password-form-task.js';

const step = 'web_security_advanced';

const POLICY_HEADERS = ['content-security-policy', 'x-frame-options', 'cache-control', 'vary'];
const REQUESTS_OF_A_BRANCH = 3;
const MAX_POSTS = 100;
const HEAVY_PAGE_BYTES = MEBIBYTE / 2;

/** A unit holds its page, parsed, until the last probe ends, and each probe reads it anew. So heavy ones take turns. */
const heavyPages = new Semaphore(1);

interface PageTaskOptions {
  id: string;
  probes: readonly PageProbe[];
  passive?: readonly Check<Page>[];
  ofSession?: readonly Check<SignedInVisit>[];
  fetch?(url: URL, unit: Unit): Promise<HttpResponse>;
  /** Groups of one origin. */
  limit: number;
}

const urlSchema = z.object({
  url: z.string(),
  pageType: z.string().optional(),
  isOfBranch: z.boolean().optional(),
  isHeavy: z.boolean().optional(),
});

/** A task that fetches a page and probes it. Of the URLs in one group, only the first is taken. */
function pageTask({
  id,
  probes,
  passive = [],
  ofSession = [],
  fetch = (url, { http }) => http.get(url),
  limit,
}: PageTaskOptions): Task<z.infer<typeof urlSchema>> {
  return {
    id: `${step}.${id}`,
    step,
    input: urlSchema,
    checks: idsOf([...probes, ...passive, ...ofSession]),
    concurrency: { total: 32, perHost: 6 },
    priority: 'late',
    describe: ({ url, pageType }) => ({
      host: hostOf(url),
      place: url,
      identity: pageType ?? url,
    }),
    quotas: ({ url, isOfBranch }) => [
      ...(isOfBranch ? [branchQuota(new URL(url))] : []),
      {
        place: `${new URL(url).origin}/…`,
        limit,
        reason: `Only ${limit} ${id} of an origin get the web security checks`,
      },
    ],

    async run({ url, isHeavy }, unit) {
      const release = isHeavy ? await heavyPages.acquire(unit.signal) : undefined;
      try {
        const page = pageOf(await fetch(new URL(url), unit), unit);
        const visit = { page, credentials: unit.http.credentialsFor(page.url) };
        unit.judge(passive, page);
        unit.judge(ofSession, visit);
        const judged = idsOf([...applicable(passive, page), ...ofSession]);
        if (judged.length > 0) unit.cover({ status: 'completed', checks: judged });
        await runChecks(probes, unit, (probe) => probe.run(page, unit));
      } finally {
        release?.();
      }
    },
  };
}

const pagesTask = pageTask({
  id: 'pages',
  probes: PAGE_PROBES,
  passive: PAGE_CHECKS,
  ofSession: SESSION_CHECKS,
  fetch: fetchFromSandbox,
  limit: 1000,
});
const foldersTask = pageTask({
  id: 'folders',
  probes: FOLDER_PROBES,
  limit: 25,
});
const inputsTask = inputTask({ id: `${step}.inputs`, step, checks: INPUT_CHECKS, priority: 'late' });

const formTask: Task<RequestTemplate> = {
  id: `${step}.forms`,
  step,
  input: requestTemplateSchema,
  checks: [csrf.id],
  concurrency: { total: 16, perHost: 2 },
  priority: 'late',
  retest: { needsAcceptedRequest: true, refresh: refreshTemplate },
  describe: (template) => ({
    host: hostOf(template.url),
    place: `${template.method} ${template.url}`,
    identity: formShapeOf(template),
    waitsFor: awaitedBy(template),
  }),

  async run(template, unit) {
    // A retest has not crawled, and so has yet to get the cookies that a forged form would ride on.
    for (const page of unit.onlyChecks ? [template.formOn ?? '/', '/'] : []) {
      const url = new URL(page, template.url);
      if (!unit.http.hasCrossSiteCredentials(url)) await unit.http.get(url);
    }
    await restoringAfter([template], unit, () =>
      runChecks([csrf], unit, (check) => check.run(template, unit)),
    );
  },
};

const postTask: Task<RequestTemplate> = {
  id: `${step}.posts`,
  step,
  input: requestTemplateSchema,
  checks: [corsOnPost.id],
  concurrency: { total: 16, perHost: 2 },
  priority: 'late',
  retest: formTask.retest,
  describe: formTask.describe,
  quotas: ({ url }) => [
    branchQuota(new URL(url)),
    {
      place: `POST ${new URL(url).origin}/…`,
      limit: MAX_POSTS,
      reason: `Only ${MAX_POSTS} POSTs of an origin are tested for CORS`,
    },
  ],
  async run(template, unit) {
    await restoringAfter([template], unit, () =>
      runChecks([corsOnPost], unit, (check) => check.run(template, unit)),
    );
  },
};

export const webSecurity: Step = {
  id: step,
  tasks: [pagesTask, foldersTask, inputsTask, formTask, postTask, passwordFormTask],
  needs: ['web_crawl', 'api_endpoint_discovery'],
  produces: () => ['stored_value'],
  consumes: () => ['request_template', 'page'],
  testsApplication: true,
  nothingToDo: 'No web service was found',
  start() {},

  onLead(lead, work) {
    enqueueInsertionPoints(inputsTask, lead, work);
    if (lead.kind === 'request_template' && isOpenPost(lead.data)) work.enqueue(postTask, lead.data);
    if (lead.kind === 'page' && isWorthProbing(lead.data)) {
      const { url, forms, response } = lead.data;
      for (const { action } of forms.filter(isForgeableByLink))
        work.enqueue(passwordFormTask, { url: url.href, action: action.pathname });
      const page = { url: url.href, isHeavy: response.body.length > HEAVY_PAGE_BYTES || undefined };
      const { isLargeApplication } = siteMapOf(url, work);
      work.enqueue(pagesTask, {
        ...page,
        pageType: policyTypeOf(lead.data, work),
        isOfBranch: isLargeApplication && lead.data.kind === 'json',
      });
      work.enqueue(foldersTask, { ...page, pageType: siteMapOf(url, work).routeOf(new URL('.', url)) });
    } else if (lead.kind === 'request_template' && lead.data.method === 'GET' && !isWrite(lead.data)) {
      const url = new URL(lead.data.url);
      if (!siteMapOf(url, work).clusterOf(url))
        work.enqueue(pagesTask, { ...pageSampleOf(url, work), isOfBranch: true });
    } else if (lead.kind === 'request_template' && lead.data.formOn !== null && isWrite(lead.data)) {
      work.enqueue(formTask, lead.data);
    }
  },
};

/** One that another site could send. A failed sign-in may end the scan's session. */
function isOpenPost(template: RequestTemplate): boolean {
  return template.method === 'POST' && template.purpose !== 'sign-in form' && !hasCsrfToken(template);
}

function isWorthProbing({ status, kind, context }: Page): boolean {
  return context.isStart || (status < 400 && !['css', 'script', 'binary'].includes(kind));
}

/** These checks test what an application sets for many pages at once, so large pages with the same headers are one. */
function policyTypeOf(page: Page, work: StepContext): string {
  const { url, kind, forms, response } = page;
  const siteMap = siteMapOf(url, work);
  if (kind === 'json' || !(siteMap.isLargeApplication || siteMap.clusterOf(url)?.isRich))
    return siteMap.pageTypeOf(url);
  const policies = POLICY_HEADERS.map((name) => page.header(name)?.replace(/'nonce-[^']*'|\d+/g, ''));
  const hasPostForm = forms.some(({ method }) => method === 'POST');
  // Each kind of redirect builds its address in its own way.
  const { headers, destination } = profileOf(response);
  return JSON.stringify([
    branchOf(url),
    response.status,
    hasPostForm,
    destination,
    [...headers].sort(),
    policies,
  ]);
}

function branchQuota({ origin, pathname }: URL): Quota {
  const place = `${origin}${pathname.split('/', 4).join('/')}/…`;
  return {
    place,
    limit: REQUESTS_OF_A_BRANCH,
    reason: `Deduplicated: the headers of ${REQUESTS_OF_A_BRANCH} requests are tested in each branch of an API`,
  };
}

function branchOf({ origin, pathname }: URL): string {
  return origin + (/^\/[^/]*(?=\/.)/.exec(pathname)?.[0] ?? '');
}
