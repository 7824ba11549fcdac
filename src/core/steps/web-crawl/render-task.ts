import * as z from 'zod';
import type { Quota, Task, Unit } from '../../engine/step.js';
import { hostOf } from '../../net/host.js';
import type { HttpRequest } from '../../net/http/reply.js';
import { isGuardHeader } from '../http/guards.js';
import { MARKER_PREFIX } from '../http/marker.js';
import { type Operation, operationOf } from '../http/operation.js';
import { inTab, type Visitor, whyNoBrowser } from '../http/tab.js';
import { fetchTask } from './fetch-task.js';
import { Frontier, queryParameters } from './frontier.js';
import { hazardOfLabels, hazardOfUrl } from './hazards.js';
import { hazardOfFields, TYPED_VALUES } from './operations.js';
import { type Page, pageOf } from './page.js';
import { pathShapeOf, shapeOf } from './shape.js';
import { visitOf } from './visit.js';

const PAGES_RENDERED = 40;
const QUERIES_RENDERED = 12;
const MOST_CLICKS = 25;
const LONGEST_DOM = 2_000_000;

// These run in the page. Its answers are a target's, and are checked like any other.
const CLICKABLE = `[...document.querySelectorAll('button, input[type=submit], input[type=button], summary, [onclick], [role=button], [role=tab], [role=menuitem], a')]
  .filter((element) => !element.form || (self.${MARKER_PREFIX}Fills && !element.form.querySelector('[type=password]')))
  .filter((element) => !element.matches('a[href]') || /^(#|javascript:)/.test(element.getAttribute('href')))`;
// Only a form's own scripts are to run: a form that the browser itself would send is the crawl's to judge.
const ALLOW_FORMS = `self.${MARKER_PREFIX}Fills = true; addEventListener('submit', (event) => event.preventDefault())`;
// Through the prototype's setter and with events, or a framework would not notice.
const FILL_IN = `for (const field of [...document.querySelectorAll('input, textarea')].slice(0, 200)) {
  const value = ${JSON.stringify(Object.fromEntries(TYPED_VALUES))}[field.type];
  if (!value || field.value || field.readOnly || field.disabled) continue;
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value);
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));
  if (field.form) field.form.noValidate = true;
}`;
const LIST_CLICKABLE = `${CLICKABLE}.slice(0, 200).map((element) =>
  [element.textContent, ...['href', 'id', 'class', 'title', 'aria-label'].map((name) => element.getAttribute(name))]
    .map((label) => (label ?? '').trim().slice(0, 200)))`;
const READ_DOM = `document.documentElement.outerHTML.slice(0, ${LONGEST_DOM})`;

declare module '../../engine/step.js' {
  interface LeadKinds {
    /** A URL with a fragment, which a page's own scripts show as a view. */
    route: string;
  }
}

const inputSchema = z.object({ url: z.string(), depth: z.int() });

/** Runs a page's scripts, clicks through it, and hands what it shows and asks for back to the crawl. */
export const renderTask: Task<z.infer<typeof inputSchema>> = {
  id: 'web_crawl.render',
  step: 'web_crawl',
  input: inputSchema,
  checks: ['rendering'],
  concurrency: { total: 2, perHost: 2 },
  describe: ({ url }) => ({
    host: hostOf(url),
    place: url,
    identity: shapeOf(new URL(url)),
  }),
  quotas: renderQuotas,

  async run({ url, depth }, unit) {
    const reason = whyNoBrowser(unit.plan);
    if (reason)
      return unit.cover({
        status: 'skipped',
        reason: `What its scripts add to the page was not seen: ${reason}`,
      });

    const explore = async (visitor: Visitor): Promise<void> => {
      const reply = await visitor.open(url);
      const clicked = new Set<string>();
      let lastDom = '';
      if (unit.plan.submitsForms) await visitor.tab.evaluate(ALLOW_FORMS);
      do {
        const dom = z.string().parse(await visitor.tab.evaluate(READ_DOM));
        const shown = {
          ...reply,
          headers: { 'content-type': 'text/html; charset=utf-8' },
          body: Buffer.from(dom),
        };
        if (dom !== lastDom) follow(pageOf(shown, unit), depth, unit);
        if (/#./.test(visitor.tab.url())) unit.share({ kind: 'route', data: visitor.tab.url() });
        lastDom = dom;
        if (unit.plan.submitsForms) await visitor.tab.evaluate(FILL_IN);
      } while (clicked.size < MOST_CLICKS && (await clickNext(visitor, clicked)));
      // What was typed last may have set off a request.
      if (unit.plan.submitsForms) await visitor.settle();
    };
    await inTab(unit, explore, (request, kind) => record(request, kind, { url, depth }, unit));
  },
};

export function renderQuotas({ url }: { url: string }): Quota[] {
  const page = new URL(url);
  return [
    // Routes in the fragment all share one path.
    ...(page.hash
      ? []
      : [
          {
            place: `${pathShapeOf(page)}?…`,
            limit: QUERIES_RENDERED,
            reason: `Folded after ${QUERIES_RENDERED} rendered queries`,
          },
        ]),
    {
      place: `${page.origin}/…`,
      limit: PAGES_RENDERED,
      reason: `Folded after ${PAGES_RENDERED} rendered pages`,
    },
  ];
}

/** A page whose scripts may well build it. One with no script, or with only data in its tags, is not. */
export function hasScripts({ isDocument, text }: Page): boolean {
  return isDocument && /<script\b(?![^<>]{0,200}type\s*=\s*["']?application\/(?:ld\+)?json)/i.test(text);
}

function follow(page: Page, depth: number, unit: Unit): void {
  new Frontier(page, visitOf(page.url.href, 'found', { depth }), unit, (next) =>
    unit.enqueue(fetchTask, next),
  ).followAll();
}

/** Clicks the first control that has not been clicked and does not look like a hazard. */
async function clickNext({ tab, settle }: Visitor, clicked: Set<string>): Promise<boolean> {
  const controls = z.array(z.array(z.string())).parse(await tab.evaluate(LIST_CLICKABLE));
  const anywhere = new URL('http://page.invalid/');
  const index = controls.findIndex(
    (labels) => !clicked.has(labels.join()) && !hazardOfLabels(labels, anywhere),
  );
  if (index < 0) return false;
  clicked.add(controls[index]?.join() ?? '');
  await tab.evaluate(`${CLICKABLE}[${index}]?.click()`);
  await settle();
  return true;
}

function record(request: HttpRequest, kind: string, from: z.infer<typeof inputSchema>, unit: Unit): void {
  const { url, method = 'GET' } = request;
  if (method === 'GET') {
    unit.enqueue(fetchTask, visitOf(url.href, 'found', { foundOn: from.url, depth: from.depth + 1 }));
    return;
  }
  if (kind !== 'xhr' && kind !== 'fetch') return;
  const body = bodyOf(request);
  const names =
    body?.type === 'json' ? Object.keys(body.value ?? {}) : (body?.fields.map(({ name }) => name) ?? []);
  const parameters = [
    ...queryParameters(url),
    ...names.map((name) => ({ name, in: 'body' as const, type: null })),
  ];
  unit.observe({
    kind: 'url',
    data: { url: url.href, method, status: null, content_type: null, parameters, found_on: from.url },
  });
  const hazard =
    hazardOfUrl(url) ??
    hazardOfLabels(request.body?.slice(0, 4096).match(/[a-z_-]{3,40}/gi) ?? [], url) ??
    hazardOfFields([url.pathname, ...names]) ??
    (/\bmutation\b/.test(request.body ?? '') ? 'It is a GraphQL mutation' : null);
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).filter(
      ([name]) => isGuardHeader(name) || name === 'x-requested-with',
    ),
  );
  const formOn = Object.keys(headers).some(isGuardHeader) ? from.url : null;
  unit.share({ kind: 'operation', data: operationOf(method, url.href, { body, hazard, headers, formOn }) });
}

function bodyOf({ headers, body = '' }: HttpRequest): Operation['body'] {
  const type = headers?.['content-type'] ?? '';
  if (body.length > 65_536) return null;
  if (type.includes('urlencoded')) {
    return {
      type: 'form',
      fields: [...new URLSearchParams(body)].map(([name, value]) => ({ name, value, type: 'text' })),
    };
  }
  try {
    return { type: 'json', value: JSON.parse(body) };
  } catch {
    return null;
  }
}
