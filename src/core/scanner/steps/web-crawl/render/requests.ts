// Hands the requests that a rendered page makes to the crawl and the active checks.

import { type HttpRequest, type HttpResponse, mediaTypeOf } from '../../../../platform/net/http-message.js';
import { bodyPairsOf, namesAction } from '../../../../platform/net/writes/parameters.js';
import { withheldOf } from '../../../../platform/net/writes/policy.js';
import { recordIdsOf } from '../../../../platform/net/writes/url-signs.js';
import { destructionInLabels, gravityIn } from '../../../../platform/net/writes/words.js';
import type { WriteReason } from '../../../../shared/catalogue/writes.js';
import type { Unit } from '../../../engine/step.js';
import { queryParameters } from '../../../web/crawl/frontier.js';
import { visitOf } from '../../../web/crawl/visit.js';
import { Document } from '../../../web/extract/document.js';
import { extractHtml } from '../../../web/extract/html.js';
import { MARKER_PREFIX } from '../../../web/pages/marker.js';
import { offer } from '../../../web/probing/offer.js';
import { isCsrfHeader } from '../../../web/requests/csrf-tokens.js';
import { signsOfForm } from '../../../web/requests/form-signs.js';
import { isXml } from '../../../web/requests/insertion/encodings.js';
import { doubtOf } from '../../../web/requests/link-signs.js';
import { fieldsOf, type RequestTemplate, templateOf } from '../../../web/requests/request-template.js';
import { fetchTask } from '../fetch-task.js';
import type { Control } from './screen.js';

export interface Click {
  control: Control;
  /** The markup of its form, if it has one. */
  form: string;
  /** The page's address before the click. */
  from: string;
}

/** What made a request: its page as it loaded, or a click. */
export interface Cause {
  url: string;
  depth: number;
  loadsWithPage: boolean;
  click: Click | undefined;
  /** The address that the page has now. */
  address: string;
  /** What the page has loaded until now. */
  loaded: readonly HttpResponse[];
}

export function recordRequest(request: HttpRequest, kind: string, cause: Cause, unit: Unit): void {
  const { method = 'GET' } = request;
  if (kind === 'withheld message') recordMessage(request, cause, unit);
  else if (method === 'GET') recordGet(request, kind, cause, unit);
  else if (isCall(kind)) recordCall(request, cause, unit);
}

/** For an address that a script has shown or connected to, and that the crawl does not request. */
export function recordAddress(url: URL, foundOn: string, unit: Unit): void {
  const unsent = { method: 'GET', status: null, content_type: null };
  unit.observeProvisionally({
    kind: 'url',
    data: { ...unsent, url: url.href, parameters: queryParameters(url), found_on: foundOn },
  });
}

function isCall(kind: string): boolean {
  return kind === 'xhr' || kind === 'fetch';
}

function recordMessage(message: HttpRequest, { url }: Cause, unit: Unit): void {
  unit.withhold({ ...withheldOf(message, 'socket-message'), found_on: url });
}

function recordGet({ url }: HttpRequest, kind: string, cause: Cause, unit: Unit): void {
  const { click, loadsWithPage, depth } = cause;
  const { links } = unit.gate;
  const doubt = click && !loadsWithPage ? doubtOfClick(click, url, cause, unit) : undefined;
  if (doubt) links.noteDoubt(url, doubt);
  // A page asks again and again for some things, whatever has been clicked.
  else if (isCall(kind)) links.notePlainLink(url);
  const isPage = !doubt && !loadsWithPage && isCall(kind) && click?.control.kind === 'tab';
  if (isPage) links.notePage(url);

  const { withheld } = unit.http.classify({ url });
  if (withheld && !loadsWithPage) unit.withhold({ ...withheld, found_on: cause.url });
  else if (kind === 'websocket') recordAddress(url, cause.url, unit);
  else {
    const how = { foundOn: cause.url, depth: depth + 1, loadsWithPage, isPage: isPage || undefined };
    unit.enqueue(fetchTask, visitOf(url.href, 'found', how));
  }
}

function doubtOfClick({ control, from }: Click, url: URL, cause: Cause, unit: Unit): WriteReason | undefined {
  const { kind, text, title, isRepeated, isConfirming, isInBanner } = control;
  const id = recordIdsOf(url).at(-1);
  // What a banner has kept back is the page's own loading, and so is what typing asks for.
  if ((isInBanner && id === undefined) || kind === 'fields') return undefined;
  if (isConfirming) return 'confirmation';
  const onlyOpens =
    kind === 'tab' ||
    (kind === 'link' && !isRepeated && text !== '' && leadsToPage(control.href, unit)) ||
    (id !== undefined && (hasOpened(id, from, cause) || (!isRepeated && isNameOf(id, title, cause))));
  const isButton = !onlyOpens && kind !== 'opener';
  const clickable = {
    // Without a word, what only opens something would be taken for an icon that acts.
    text: text || (isButton ? '' : 'show'),
    isButton,
    isSwitch: kind === 'switch',
    isRowControl: isButton && isRepeated,
  };
  return doubtOf(clickable, url, unit.http.hasIdentity(url));
}

/** A route in the fragment is judged as the path that it stands for. */
function leadsToPage(href: string, unit: Unit): boolean {
  const [, route = href] = /#!?(\/.*)/.exec(href) ?? [];
  return URL.canParse(route, href) && !unit.http.classify({ url: new URL(route, href) }).write;
}

/** The click has led to a view whose address names the record. */
function hasOpened(id: string, from: string, { address }: Cause): boolean {
  const names = (href: string): boolean =>
    href.split(/[?#&]/).some((part) => part.replace(/\/$/, '').split(/[/=]/).at(-1) === id);
  return names(address) && !names(from);
}

/** The text came from the application's data together with the record's id, so it is no command. */
function isNameOf(id: string, text: string, { loaded }: Cause): boolean {
  const ids = [`"${id}"`, `:${id},`, `:${id}}`, `: ${id},`, `: ${id}\n`];
  return (
    text !== '' &&
    loaded.some(
      (response) =>
        mediaTypeOf(response)?.endsWith('json') &&
        response.body.includes(JSON.stringify(text)) &&
        ids.some((one) => response.body.includes(one)),
    )
  );
}

function recordCall(request: HttpRequest, { url: foundOn, click }: Cause, unit: Unit): void {
  const { url, method = 'POST' } = request;
  const body = bodyOf(request);
  const names =
    body?.type === 'json' ? Object.keys(body.value ?? {}) : fieldsOf({ body }).map(({ name }) => name);
  const parameters = [
    ...queryParameters(url),
    ...names.map((name) => ({ name, in: 'body' as const, type: null })),
  ];
  unit.observe({
    kind: 'url',
    data: { url: url.href, method, status: null, content_type: null, parameters, found_on: foundOn },
  });
  // The body of a read may hold any words, and what cannot be read back is judged as it was sent.
  const purpose = click && isSearchOf(click, request, unit) ? 'search' : undefined;
  request.purpose = purpose;
  const { write } = unit.http.classify(request);
  const words = request.body?.slice(0, 4096).match(/[a-z_-]{3,40}/gi) ?? [];
  const hazard = write
    ? (destructionInLabels(words) ?? gravityIn([click?.control.text ?? '']) ?? write)
    : null;
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).filter(
      ([name]) => isCsrfHeader(name) || name === 'x-requested-with',
    ),
  );
  const formOn = Object.keys(headers).some(isCsrfHeader) ? foundOn : null;
  const edits = method === 'PUT' || method === 'PATCH';
  offer(templateOf(method, url.href, { body, hazard, headers, formOn, edits, purpose }), foundOn, unit);
}

/** Whether a script has sent what was typed into a search form, and nothing that names another action. */
function isSearchOf({ form: markup }: Click, request: HttpRequest, unit: Unit): boolean {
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
