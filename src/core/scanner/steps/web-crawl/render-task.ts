import * as z from 'zod';
import type { Tab } from '../../../platform/net/browser/tab.js';
import { hostOf } from '../../../platform/net/host.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import { bodyPairsOf, namesAction } from '../../../platform/net/writes/parameters.js';
import { destructionInLabels, gravityIn } from '../../../platform/net/writes/words.js';
import { TimeoutError, within } from '../../../shared/support/abort.js';
import { digestOf } from '../../../shared/support/digest.js';
import type { Task, Unit } from '../../engine/step.js';
import { noteAddressUse } from '../../web/browser/address-use.js';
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
import { isXml } from '../../web/requests/insertion/encodings.js';
import { type Clickable, doubtOf } from '../../web/requests/link-signs.js';
import { fieldsOf, type RequestTemplate, templateOf } from '../../web/requests/request-template.js';
import { allowForms, type Control, fillIn, listControls, readChangedDom } from './controls.js';
import { fetchTask } from './fetch-task.js';
import { noteRendered } from './origin-task.js';

const MAX_CLICKS = 25;
/** How long a page is clicked through, in time-outs of a request. */
const CLICKING_TIMEOUTS = 3;
/** What a click on a control did on the first page that had it, and the controls that did the same on a second. */
const FIRST_EFFECTS = 'effects of controls';
const LAYOUT_CONTROLS = 'controls of the layout';
const MAX_NOTED_CONTROLS = 50_000;

const inputSchema = z.object({ url: z.string(), depth: z.int(), pageType: z.string().optional() });

interface ClickedControl extends Clickable {
  /** The markup of its form, if it has one. */
  form: string;
}

interface Exploration {
  url: string;
  depth: number;
  /** The labels of the controls that were clicked. */
  clicked: Set<string>;
  last?: ClickedControl;
  /** The links and forms that the page has shown. */
  shown: Set<string>;
  /** What the last click has added to those, and the requests that it made. */
  effects: Set<string>;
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
  usesBrowser: true,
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

    const exploration: Exploration = { url, depth, clicked: new Set(), shown: new Set(), effects: new Set() };
    const explore = async ({ tab, open }: TabClient): Promise<void> => {
      const { response, code } = await open(url);
      noteAddressUse(url, code, unit.notes);
      await readPage(tab, response, exploration, unit);
      const limitMs = CLICKING_TIMEOUTS * unit.gate.timeoutMs;
      await within(limitMs, clickThrough(tab, response, exploration, unit)).catch((error: unknown) => {
        if (!(error instanceof TimeoutError)) throw error;
        const reason = `The browser clicks through a page for only ${limitMs / 1000} s`;
        unit.cover({ status: 'skipped', place: `${new URL(url).origin}/…`, reason });
      });
    };
    await inTab(unit, explore, (request, kind, loadsWithPage) => {
      // A reload is the same effect on every page, and a request may hold the time.
      if (!loadsWithPage && (kind !== 'document' || request.url.href !== url))
        exploration.effects.add(
          `${request.method} ${request.url.href} ${request.body}`.replace(/\d{10,}/g, ''),
        );
      record(request, kind, { url, depth, loadsWithPage, control: exploration.last }, unit);
    });
  },
};

/** Hands what the page now shows to the crawl. */
async function readPage(
  tab: Tab,
  response: HttpResponse,
  exploration: Exploration,
  unit: Unit,
): Promise<void> {
  const { depth, shown, effects } = exploration;
  const dom = await readChangedDom(tab);
  if (/#./.test(tab.url)) unit.share({ kind: 'route', data: tab.url });
  if (dom === null) return;
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  const page = pageOf({ ...response, headers, body: Buffer.from(dom) }, unit);
  noteRendered(response, page, unit);
  const news = [
    ...page.links.map(({ url, use, scripted }) => `${use} ${scripted?.method} ${url.href}`),
    ...page.forms.map(
      ({ method, action, fields }) => `${method} ${action.href} ${fields.map(({ name }) => name)}`,
    ),
  ].filter((one) => !shown.has(one));
  for (const one of news) for (const set of [shown, effects]) set.add(one);
  if (news.length > 0) follow(page, depth, unit);
}

/** Clicks each control but those that say that they delete or sign out, and those known to be of the site's layout. */
async function clickThrough(
  tab: Tab,
  response: HttpResponse,
  exploration: Exploration,
  unit: Unit,
): Promise<void> {
  const { url, clicked, effects } = exploration;
  const { notes, plan } = unit;
  const keyOf = ({ identity }: Control): string => digestOf(`${new URL(url).origin} ${identity}`);
  const isDue = (control: Control): boolean =>
    !clicked.has(control.labels.join()) &&
    !notes.on(LAYOUT_CONTROLS).has(keyOf(control)) &&
    !destructionInLabels(control.labels);

  if (plan.submitsForms) await allowForms(tab);
  for (;;) {
    if (plan.submitsForms) await fillIn(tab);
    const control = clicked.size < MAX_CLICKS ? (await listControls(tab)).find(isDue) : undefined;
    if (!control) break;
    clicked.add(control.labels.join());
    exploration.last = { ...control, form: await control.readForm() };
    effects.clear();
    await control.click();
    await tab.settle();
    await readPage(tab, response, exploration, unit);

    const note = { key: keyOf(control), value: digestOf([...effects].sort().join()) };
    const isRepeat = notes.on(FIRST_EFFECTS).get(note.key) === note.value;
    notes.write({ ...note, topic: isRepeat ? LAYOUT_CONTROLS : FIRST_EFFECTS }, MAX_NOTED_CONTROLS);
  }
  // What was typed last may have set off a request.
  await tab.settle();
  await readPage(tab, response, exploration, unit);
}

function follow(page: Page, depth: number, unit: Unit): void {
  new Frontier(page, visitOf(page.url.href, 'found', { depth }), unit, (next) =>
    unit.enqueue(fetchTask, next),
  ).followAll();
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
    body?.type === 'json' ? Object.keys(body.value ?? {}) : fieldsOf({ body }).map(({ name }) => name);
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
  if (isXml(body)) return { type: 'raw', mediaType: type, text: body };
  try {
    return { type: 'json', value: JSON.parse(body) };
  } catch {
    return null;
  }
}
