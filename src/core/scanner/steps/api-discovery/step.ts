import { destinationOf } from '../../../platform/net/host.js';
import { mediaTypeOf } from '../../../platform/net/http-message.js';
import { RuleSet, ruleOfTarget } from '../../../platform/net/rules.js';
import { formatTarget, parseTarget } from '../../../platform/net/target.js';
import type { Plan } from '../../engine/plan.js';
import type { Step, StepContext } from '../../engine/step.js';
import { looksLikeOpenApi } from '../../web/api/description.js';
import { parseJson } from '../../web/api/json.js';
import type { Page } from '../../web/pages/page.js';
import { noteCrawledJson, noteCrawledUrl } from './calls/crawled-values.js';
import { callTask, crawledValuesTask } from './calls/tasks.js';
import { givenTask } from './given-task.js';
import { speaksGraphql } from './graphql/introspection.js';
import { graphqlTask } from './graphql-task.js';
import { servedTask } from './served-task.js';
import { validateDescriptions } from './validate.js';

/** Where the common frameworks serve a description unless told otherwise. */
const DESCRIPTION_PATHS = [
  '/openapi.json',
  '/openapi.yaml',
  '/swagger.json',
  '/swagger.yaml',
  '/api-docs',
  '/api-json',
  '/v2/api-docs',
  '/v3/api-docs',
  '/q/openapi',
  '/openapi/v1.json',
  '/swagger/v1/swagger.json',
  '/swagger/doc.json',
  '/api/openapi.json',
  '/api/swagger.json',
  '/api/schema/',
];
const GRAPHQL_PATHS = ['/graphql', '/api/graphql', '/v1/graphql'];
const GRAPHQL_PATH = /\/(?:graphql|gql)(?:\/v\d+)?\/?$/i;
const MAX_GRAPHQL_ERROR_LENGTH = 4000;

export const apiDiscovery: Step = {
  id: 'api_endpoint_discovery',
  tasks: [givenTask, servedTask, graphqlTask, callTask, crawledValuesTask],
  needs: ['web_crawl'],
  produces: () => [
    'request_template',
    'secured_operation',
    'served_description',
    'graphql_service',
    'described_api',
  ],
  consumes: () => ['page', 'url'],
  givesLeads: true,
  nothingToDo: 'No web service was found',
  vet: validateDescriptions,

  // Without waiting for the crawl: an API may not answer at its root at all.
  start(targets, work) {
    for (const target of targets) {
      if (target.kind === 'url' && target.scheme)
        aimDescriptionsAt(new URL(formatTarget(target)).origin, work);
    }
  },

  onObservation({ kind, data }, work) {
    if (kind === 'url' && data.status !== null && data.status < 300) noteCrawledUrl(data.url, work);
  },

  onLead(lead, work) {
    if (lead.kind !== 'page') return;
    const page = lead.data;
    const { origin, pathname, href } = page.url;
    const { isStart, foundOn } = page.context;
    if (isStart && isTarget(page, work.plan)) aimDescriptionsAt(origin, work);
    if (isStart || (foundOn !== null && new URL(foundOn).origin !== origin)) guessAt(origin, work);
    if (isStart && !/\.\w+$/.test(pathname)) guessAt(origin + pathname.replace(/\/$/, ''), work);
    noteCrawledJson(page, work);
    if (mayBeDescription(page)) work.enqueue(servedTask, { url: href });
    if (mayBeGraphql(page)) work.enqueue(graphqlTask, { url: origin + pathname });
  },
};

function aimDescriptionsAt(origin: string, work: StepContext): void {
  for (const index of work.plan.apiDescriptions.keys()) work.enqueue(givenTask, { index, origin });
}

function guessAt(base: string, work: StepContext): void {
  const inScope = (paths: readonly string[]): string[] =>
    paths.map((path) => base + path).filter((url) => !work.scope.check(destinationOf(new URL(url))));
  for (const url of inScope(DESCRIPTION_PATHS)) work.enqueue(servedTask, { url });
  for (const url of inScope(GRAPHQL_PATHS)) work.enqueue(graphqlTask, { url });
}

const targetRules = new WeakMap<Plan, RuleSet>();

/** A target, or where one redirected to. The user's descriptions are not for what `--scope` adds. */
function isTarget({ url, context }: Page, plan: Plan): boolean {
  const rules =
    targetRules.get(plan) ?? new RuleSet(plan.targets.map((text) => ruleOfTarget(parseTarget(text))));
  targetRules.set(plan, rules);
  return rules.matches(destinationOf(url)) || (context.foundOn !== null && plan.widenedBy.length === 0);
}

function mayBeDescription({ isSuccess, kind, text, url, response }: Page): boolean {
  if (!isSuccess) return false;
  // The crawl leaves YAML unread.
  if (kind === 'binary')
    return /yaml|openapi/.test(mediaTypeOf(response) ?? '') || /\.ya?ml$/i.test(url.pathname);
  return kind !== 'script' && looksLikeOpenApi(text);
}

function mayBeGraphql({ kind, text, url }: Page): boolean {
  if (GRAPHQL_PATH.test(url.pathname)) return true;
  // Another path gets a POST only if its response complains of a missing query.
  const mayComplain =
    kind === 'json' && text.length < MAX_GRAPHQL_ERROR_LENGTH && /graphql|query/i.test(text);
  return mayComplain && speaksGraphql(parseJson(text));
}
