import * as z from 'zod';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpRequest } from '../../../platform/net/http-message.js';
import { bodyPairsOf, namesAction } from '../../../platform/net/writes/parameters.js';
import { destructionInLabels, gravityIn } from '../../../platform/net/writes/words.js';
import type { Task, Unit } from '../../engine/step.js';
import { renderQuotas } from '../../web/browser/rendered-pages.js';
import { inTab, type TabClient, whyNoBrowser } from '../../web/browser/tab.js';
import { Frontier, queryParameters } from '../../web/crawl/frontier.js';
import { visitOf } from '../../web/crawl/visit.js';
import { Document } from '../../web/extract/document.js';
import { extractHtml } from '../../web/extract/html.js';
import { MARKER_PREFIX } from '../../web/pages/marker.js';
import { type Page, pageOf } from '../../web/pages/page.js';
import { offer } from '../../web/probing/offer.js';
import { isCsrfHeader } from '../../web/requests/csrf-tokens.js';
import { signsOfForm } from '../../web/requests/form-signs.js';
import { type Clickable, doubtOf } from '../../web/requests/link-signs.js';
import { type RequestTemplate, templateOf } from '../../web/requests/request-template.js';
import { TYPED_VALUES } from '../../web/requests/submission.js';
import { fetchTask } from './fetch-task.js';
import { noteRendered } from './origin-task.js';

const MAX_CLICKS = 25;
const MAX_DOM_LENGTH = 2_000_000;

// These run in the page. Their results come from the target, so they are validated.
const CLICKABLE = `[...document.querySelectorAll('button, input[type=submit], input[type=button], summary, [onclick], [role=button], [role=tab], [role=menuitem], a')]
  .filter((element) => !element.form || (self.${MARKER_PREFIX}Fills && !element.form.querySelector('[type=password]')))
  .filter((element) => !element.matches('a[href]') || /^(#|javascript:)/.test(element.getAttribute('href')))`;
// Only a form's own scripts are to run: a form that the browser itself would send is the crawl's to judge.
const ALLOW_FORMS = `self.${MARKER_PREFIX}Fills = true; addEventListener('submit', (event) => event.preventDefault())`;
// Through the prototype's setter and with events, or a framework would not notice. A form that edits values
// keeps its empty fields empty.
const FILL_IN = `for (const field of [...document.querySelectorAll('input, textarea')].slice(0, 200)) {
  const typed = ${JSON.stringify(Object.fromEntries(TYPED_VALUES))};
  const value = typed[field.type];
  if (!value || field.value || field.readOnly || field.disabled) continue;
  const edits = [...(field.form?.elements ?? [])].some((one) => one.checked || (typed[one.type] && one.value && one.value !== typed[one.type]));
  if (edits && !field.required) continue;
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(field), 'value').set.call(field, value);
  for (const name of ['input', 'change']) field.dispatchEvent(new Event(name, { bubbles: true }));
  if (field.form) field.form.noValidate = true;
}`;
const LIST_CLICKABLE = `${CLICKABLE}.slice(0, 200).map((element) =>
  [element.textContent || element.value, ...['href', 'id', 'class', 'title', 'aria-label'].map((name) => element.getAttribute(name))]
    .map((label) => (label ?? '').trim().slice(0, 200)))`;
const READ_DOM = `document.documentElement.outerHTML.slice(0, ${MAX_DOM_LENGTH})`;

const inputSchema = z.object({ url: z.string(), depth: z.int(), pageType: z.string().optional() });

interface ClickedControl extends Clickable {
  /** The markup of its form, if it has one. */
  form: string;
}

interface Clicks {
  done: Set<string>;
  last?: ClickedControl;
}

/** What made a request: its page as it loaded, or a click. */
interface Cause {
  url: string;
  depth: number;
  loadsWithPage: boolean;
  control: ClickedControl | undefined;
}

/** Runs a page's scripts, clicks through it, and hands what it shows and asks for back to the crawl. */
export const renderTask: Task<z.infer<typeof inputSchema>> = {
  id: 'web_crawl.render',
  step: 'web_crawl',
  input: inputSchema,
  checks: ['rendering'],
  concurrency: { total: 2, perHost: 2 },
  describe: ({ url, pageType }) => ({
    host: hostOf(url),
    place: url,
    identity: pageType,
  }),
  quotas: renderQuotas,

  async run({ url, depth }, unit) {
    const reason = whyNoBrowser(unit.plan);
    if (reason)
      return unit.cover({
        status: 'skipped',
        reason: `What scripts add to the page was not seen: ${reason}`,
      });

    const clicks: Clicks = { done: new Set() };
    const explore = async (client: TabClient): Promise<void> => {
      const response = await client.open(url);
      let lastDom = '';
      if (unit.plan.submitsForms) await client.tab.evaluate(ALLOW_FORMS);
      do {
        const dom = z.string().parse(await client.tab.evaluate(READ_DOM));
        const shown = {
          ...response,
          headers: { 'content-type': 'text/html; charset=utf-8' },
          body: Buffer.from(dom),
        };
        if (dom !== lastDom) {
          const page = pageOf(shown, unit);
          noteRendered(response, page, unit);
          follow(page, depth, unit);
        }
        if (/#./.test(client.tab.url())) unit.share({ kind: 'route', data: client.tab.url() });
        lastDom = dom;
        if (unit.plan.submitsForms) await client.tab.evaluate(FILL_IN);
      } while (clicks.done.size < MAX_CLICKS && (await clickNext(client, clicks)));
      // What was typed last may have set off a request.
      if (unit.plan.submitsForms) await client.settle();
    };
    await inTab(unit, explore, (request, kind, loadsWithPage) =>
      record(request, kind, { url, depth, loadsWithPage, control: clicks.last }, unit),
    );
  },
};

function follow(page: Page, depth: number, unit: Unit): void {
  new Frontier(page, visitOf(page.url.href, 'found', { depth }), unit, (next) =>
    unit.enqueue(fetchTask, next),
  ).followAll();
}

/** Clicks the first control that has not been clicked, and does not say that it deletes or signs out. */
async function clickNext({ tab, settle }: TabClient, clicks: Clicks): Promise<boolean> {
  const controls = z.array(z.array(z.string())).parse(await tab.evaluate(LIST_CLICKABLE));
  const index = controls.findIndex(
    (labels) => !clicks.done.has(labels.join()) && !destructionInLabels(labels),
  );
  const labels = controls[index];
  if (!labels) return false;
  const [text = ''] = labels;
  clicks.done.add(labels.join());
  const form = z
    .string()
    .parse(await tab.evaluate(`(${CLICKABLE}[${index}]?.form?.outerHTML ?? '').slice(0, ${MAX_DOM_LENGTH})`));
  clicks.last = {
    text,
    form,
    isButton: true,
    isRowControl: controls.filter(([other]) => other === text).length > 1,
  };
  await tab.evaluate(`${CLICKABLE}[${index}]?.click()`);
  await settle();
  return true;
}

function record(request: HttpRequest, kind: string, from: Cause, unit: Unit): void {
  const { url, method = 'GET' } = request;
  const { control, loadsWithPage } = from;
  if (method === 'GET') {
    const doubt = control && !loadsWithPage && doubtOf(control, url, unit.http.hasIdentity(url));
    if (doubt) unit.gate.links.noteDoubt(url, doubt);
    const { withheld } = unit.http.classify({ url });
    if (withheld && !loadsWithPage) unit.withhold({ ...withheld, found_on: from.url });
    else
      unit.enqueue(
        fetchTask,
        visitOf(url.href, 'found', { foundOn: from.url, depth: from.depth + 1, loadsWithPage }),
      );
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
  // The body of a read may hold any words, and what cannot be read back is judged as it was sent.
  const purpose = control && isSearchOf(control, request, unit) ? 'search' : undefined;
  const { write } = unit.http.classify({ ...request, purpose });
  const words = request.body?.slice(0, 4096).match(/[a-z_-]{3,40}/gi) ?? [];
  const hazard = write ? (destructionInLabels(words) ?? gravityIn([control?.text ?? '']) ?? write) : null;
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).filter(
      ([name]) => isCsrfHeader(name) || name === 'x-requested-with',
    ),
  );
  const formOn = Object.keys(headers).some(isCsrfHeader) ? from.url : null;
  const edits = method === 'PUT' || method === 'PATCH';
  offer(templateOf(method, url.href, { body, hazard, headers, formOn, edits, purpose }), from.url, unit);
}

/** Whether a script has sent what was typed into a search form, and nothing that names another action. */
function isSearchOf({ form: markup }: ClickedControl, request: HttpRequest, unit: Unit): boolean {
  const document = new Document();
  extractHtml(markup, document);
  const [form] = document.forms;
  if (
    !form ||
    !request.body?.includes(MARKER_PREFIX) ||
    bodyPairsOf(request).some(([name]) => namesAction(name))
  )
    return false;
  const context = { isSignedIn: unit.http.hasIdentity(request.url), isSignInPage: false };
  const sent = { ...form, action: request.url, method: request.method ?? 'GET' };
  return form.buttons.every((button) => signsOfForm(sent, button, context).purpose === 'search');
}

function bodyOf({ headers, body = '' }: HttpRequest): RequestTemplate['body'] {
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
