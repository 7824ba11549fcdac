import { hostOf } from '../../../platform/net/host.js';
import type { StepId } from '../../../shared/catalogue/steps.js';
import { type Detection, idsOf } from '../../engine/check.js';
import type {
  CoverageNote,
  DiscoveryKind,
  Lead,
  Priority,
  Quota,
  StepContext,
  Task,
  Unit,
} from '../../engine/step.js';
import { namedRouteOf, routeOf } from '../../places/route.js';
import { isId, isProgram, pathShapeOf } from '../pages/shape.js';
import { isCsrfHeader } from '../requests/csrf-tokens.js';
import {
  type InsertionPoint,
  insertionPointSchema,
  insertionPointsOf,
  parameterPointsOf,
  widerPointOf,
  withValue,
} from '../requests/insertion-points.js';
import { refreshInsertionPoint } from '../requests/refresh-form.js';
import { commandsOf, isWrite, type RequestTemplate } from '../requests/request-template.js';
import { siteMapOf } from '../site-map/site-map.js';
import { findRoute } from './find-route.js';
import { InputProof } from './input-proof.js';
import { inOtherMethod } from './other-method.js';
import { accepts, type InputCheck, Probe } from './probe.js';
import { promiseOf } from './promise.js';
import { restoringAfter } from './restore.js';
import { runChecks } from './run-checks.js';
import { Screening } from './screening.js';

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** What probes may leave stored in a site. It is never shared, and only puts steps in order. */
    stored_value: never;
  }
}

// A parameter may reach other code when the words beside it differ, as in ?page=a&id= and ?page=b&id=.
const VARIANTS = { ofQuery: 12, ofForm: 3, inLargeSite: 3, ofRichPage: 2 };
/** The fewer its fields, the likelier it is that other code takes the same ones. */
const PAGES_OF_A_FORM = { ofManyFields: 2, ofFewFields: 20 };

const MANY_FIELDS = 3;

const LEFT_OUT: CoverageNote = {
  status: 'skipped',
  reason:
    'Not tested: the application rejects any made-up value here, so only the flaws that a lookup can have were probed',
};

const givenByScan = new WeakMap<StepContext['notes'], Set<string>>();

interface InputTaskOptions {
  id: string;
  step: StepId;
  checks: readonly InputCheck[];
  perHost?: number;
  priority?: Priority;
  /** Where nothing is found, the input is also tried in the other method. */
  triesOtherMethod?: boolean;
  /** Called with the ids of the checks that found something. */
  afterwards?(input: InsertionPoint, found: readonly string[], unit: Unit): void;
}

export interface InputTask extends Task<InsertionPoint> {
  /** The ids of its checks that need the callback listener. */
  listenerChecks: readonly string[];
  /** Whether any of its checks is for this insertion point. */
  accepts(input: InsertionPoint): boolean;
}

/** A task that runs checks on one insertion point. */
export function inputTask({
  id,
  step,
  checks,
  perHost = 12,
  priority = 'first',
  triesOtherMethod = false,
  afterwards,
}: InputTaskOptions): InputTask {
  const task: InputTask = {
    id,
    step,
    input: insertionPointSchema,
    checks: idsOf(checks),
    hasRoutes: true,
    concurrency: { total: 32, perHost },
    priority,
    describe: (input) => ({
      host: hostOf(input.operation.url),
      place: placeOf(input),
      identity: identityOf(input),
      promise: promiseOf(input),
      waitsFor: awaitedBy(input.operation),
    }),
    retest: { provesReach: true, needsAcceptedRequest: true, refresh: refreshInsertionPoint },
    quotas: quotasOf,
    listenerChecks: idsOf(checks.filter(({ needsListener }) => needsListener)),
    accepts: (input) => checks.some((check) => accepts(check, input)),

    async run(input, unit) {
      const probe = new Probe(input, unit);
      const found = await restoringAfter([input.operation], unit, async () => {
        const { response: ordinary } = await probe.baseline();
        const screening = probe.sharesResponses ? new Screening(input, probe, ordinary) : undefined;
        const proof = new InputProof(input, probe);
        // A form is not left holding a probe's value meanwhile.
        const defer = (): Promise<void> | undefined => (isWrite(input.operation) ? undefined : unit.defer());
        const suits = (check: InputCheck): boolean => check.suits?.(input) ?? false;
        const inOrder = checks
          .filter((check) => accepts(check, input))
          .toSorted((a, b) => Number(suits(b)) - Number(suits(a)));
        let isBestDone = false;
        const leftOut = new Set<InputCheck>();
        const shown = new Set<string | undefined>();
        const run = async (check: InputCheck): Promise<Detection | undefined> => {
          if (shown.has(check.impliedBy)) return undefined;
          if (check.needsListener) await unit.callbacks.assertOn(ordinary.request.url);
          const verdict = await screening?.judge(check, id);
          if (verdict === 'left out') leftOut.add(check);
          if (verdict) return undefined;
          if (isBestDone || (await check.showsPromise?.(input, probe)) === false) await defer();
          const detection = await check.run(input, probe);
          isBestDone ||= detection !== undefined || suits(check);
          if (!detection) return undefined;
          shown.add(check.id);
          const wider = await widerFlawAt(input, check, probe);
          if (!wider) return proof.withControl({ ...detection, route: await findRoute(input, probe, check) });
          unit.enqueue(task, wider);
          return undefined;
        };
        const ids = await runChecks(inOrder, unit, run, async (check, hasFound) => {
          await defer();
          return (await proof.gapOf(check, hasFound)) ?? (leftOut.has(check) ? LEFT_OUT : undefined);
        });
        const isDue = triesOtherMethod && shown.size === 0 && !probe.isRetest;
        const twin = isDue ? await inOtherMethod(input, probe) : undefined;
        if (twin) unit.enqueue(task, twin);
        return ids;
      });
      probe.doubtRefusals(idsOf(checks.filter((check) => !check.isFixedByRefusal)));
      afterwards?.(input, found, unit);
    },
  };
  return task;
}

/** One flaw is one finding, though it shows at a value and within it, or in a cookie on every page. */
async function widerFlawAt(
  input: InsertionPoint,
  check: InputCheck,
  { isRetest, unit }: Probe,
): Promise<InsertionPoint | undefined> {
  const wider = isRetest ? undefined : widerPointOf(input);
  return wider && accepts(check, wider) && (await check.run(wider, new Probe(wider, unit)))
    ? wider
    : undefined;
}

/** For `onLead`: one unit for each insertion point of a request template. */
export function enqueueInsertionPoints(task: InputTask, lead: Lead, work: StepContext): void {
  if (lead.kind !== 'request_template') return;
  const points = probedPointsOf(lead.data, work)
    .filter(task.accepts)
    .map((point) => ({ ...point, group: groupOf(point, work) }));
  const given = givenByScan.get(work.notes) ?? new Set<string>();
  givenByScan.set(work.notes, given);
  const fresh = points.filter((point) => {
    const key = `${task.id} ${identityOf(point)}`;
    return !given.has(key) && given.add(key);
  });
  const peers = fresh.map(({ name }) => name);
  for (const point of fresh) work.enqueue(task, { ...point, peers });
}

/** To probe the field that holds the user's name would rename the account that the scan signs in to. */
export function probedPointsOf(template: RequestTemplate, { plan }: StepContext): InsertionPoint[] {
  const user =
    isWrite(template) && template.edits ? plan.identities[0]?.login?.user?.toLowerCase() : undefined;
  return insertionPointsOf(template).filter(
    ({ in: where, value }) => where === 'query' || value.toLowerCase() !== user,
  );
}

/** A write waits until the forms have been read, or a probe's value could be taken for a form's own. */
export function awaitedBy(template: RequestTemplate): DiscoveryKind | undefined {
  return isWrite(template) ? 'request_template' : undefined;
}

export function placeOf({ operation: template, name }: InsertionPoint): string {
  return `${template.method} ${template.url} (${name})`;
}

function identityOf(input: InsertionPoint): string {
  const { method, headers } = input.operation;
  // A request as a browser sent it, with its token, may get further than the same one as read from a script.
  const csrfHeaders = Object.keys(headers).filter(isCsrfHeader);
  return JSON.stringify([
    method,
    input.isInOtherMethod ? 'other method' : input.in,
    input.in === 'path' && input.group ? '' : input.name,
    input.group ?? blanked(input).href,
    ...csrfHeaders,
    namedRouteOf(
      parameterPointsOf(input.operation).map(({ name, value }) => [name, value]),
      input.name,
    ),
    ...commandsOf(input.operation),
  ]);
}

/** What makes an insertion point the same as another, as far as the site map has shown. */
function groupOf(input: InsertionPoint, work: StepContext): InsertionPoint['group'] {
  const { method, url: href, formOn } = input.operation;
  const url = new URL(href);
  const siteMap = siteMapOf(url, work);
  const others = blanked(input);
  const route = siteMap.routeOf(others);
  const cluster = method === 'GET' ? siteMap.clusterOf(url) : undefined;
  const isRich = cluster?.isRich ?? (formOn === href && siteMap.clusterOf(url)?.isRich === true);
  // On a small site, each error page may be code of its own.
  const isServed = `${cluster?.isServed === false && !siteMap.isLargeApplication ? cluster.id : cluster?.isServed}`;
  if (input.in === 'path') {
    // Pages of one structure come from one route, which has this segment at the same distance from its end.
    const fromEnd = url.pathname.split('/').length - Number(input.at[0]);
    return {
      route: cluster?.isRich ? `${url.origin}[${cluster.id}] ${fromEnd}` : `${route} ${input.name}`,
      variant: isServed,
      isRich,
    };
  }
  // The value that chooses the page is read by one router, whatever the page's other parameters.
  if (route !== siteMap.routeOf(url))
    return { route: siteMap.routeOf(url, input.name), variant: isServed, isRich };
  // Each row of a list may have a form of its own, of which a few are tested.
  if (method !== 'GET') return { route, variant: others.href, isRich };
  // Where the structure is too little to go by, the words beside the input may choose other code.
  const variant = cluster?.isRich ? `${cluster.id}` : `${isServed} ${routeOf([...others.searchParams])}`;
  return { route, variant, isRich, isOfLargeSite: siteMap.isLargeApplication };
}

/** Its URL without its own value. A path input is the same whatever the query. */
function blanked(input: InsertionPoint): URL {
  const url = new URL(withValue(input, '-').url);
  if (input.in === 'path') url.search = '';
  url.searchParams.sort();
  return url;
}

function quotasOf(input: InsertionPoint): Quota[] {
  const { operation: template, group, name } = input;
  if (!group) return [];
  const { method, formOn } = template;
  const url = new URL(template.url);
  const commands = commandsOf(template);
  const limit = group.isRich
    ? VARIANTS.ofRichPage
    : group.isOfLargeSite
      ? VARIANTS.inLargeSite
      : formOn === null
        ? VARIANTS.ofQuery
        : VARIANTS.ofForm;
  const ofVariants: Quota = {
    place: [`${method} ${pathShapeOf(url)} (${name})`, ...commands].join(' '),
    counts: [method, group.route, name, ...commands].join(' '),
    limit,
    reason: `Deduplicated: this parameter is tested with ${limit} different queries of this path`,
  };
  if (group.isRich && input.in === 'path' && !isId(input.value)) {
    // A word that ends many routes, such as "new", is part of each.
    const reason = 'Deduplicated: a word that ends many paths is tested in 2 of them';
    return [ofVariants, { place: `${url.origin}/…/${input.value}`, limit: 2, reason }];
  }
  if (!group.isRich || input.in === 'path') return [ofVariants];
  // Probes replace the value, so requests that differ in nothing else would get the same ones.
  const ofValues: Quota = {
    place: ofVariants.place,
    counts: [method, blanked(input).href, name, ...commands].join(' '),
    limit: 1,
    reason: 'Deduplicated: this parameter is tested with one of its values',
  };
  const ofRoute = method === 'GET' ? [ofValues, ofVariants] : [ofVariants];
  if (isProgram(url.pathname)) return ofRoute;

  const names = parameterPointsOf(template)
    .flatMap((point) => (point.in === 'path' ? [] : point.name))
    .sort();
  // Links to different routes may each name a record of their own by the same parameter.
  if (formOn === null && names.length < MANY_FIELDS) return ofRoute;
  const pages = names.length >= MANY_FIELDS ? PAGES_OF_A_FORM.ofManyFields : PAGES_OF_A_FORM.ofFewFields;
  const place = [`${method} ${url.origin}/… (${name} of ${names.join(', ')})`, ...commands].join(' ');
  return [
    ...ofRoute,
    {
      place,
      limit: pages,
      reason: `Deduplicated: a form that stands on many pages is tested on ${pages} of them`,
    },
  ];
}
