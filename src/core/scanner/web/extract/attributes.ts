import { extractCss } from './css.js';
import type { Document, Reference, Use } from './document.js';
import { type HtmxRequest, htmxRequestOf, isHtmxAddress } from './htmx.js';
import { extractScript } from './script.js';
import type { Attributes } from './tags.js';
import { looksLikeUrl } from './text.js';

const URL_ATTRIBUTES = new Set(
  'href src data poster background cite longdesc manifest codebase profile icon lowsrc dynsrc xlink:href'.split(
    ' ',
  ),
);
const URL_LIST_ATTRIBUTES = new Set(['ping', 'archive']);
// Forms have a reader of their own, and the rest hold names that merely look like URLs.
const NOT_LINKS = /^(?:action|formaction|xmlns.*|itemtype|vocab|prefix|placeholder|pattern|nonce|integrity)$/;
const ACTIVE_TAGS = new Set(['script', 'iframe', 'frame', 'object', 'embed', 'applet']);
const PASSIVE_ATTRIBUTES = new Set(['src', 'poster', 'background', 'lowsrc', 'dynsrc']);
const CLICKED_TAGS = new Set(['a', 'area']);
const ICON_TAGS = new Set(['span', 'i', 'svg']);
/** As a class of Bootstrap or Tailwind it shortens a line, and empties no table. */
const CUTS_TEXT = /(?<![\w-])(?:text-|tw-)?truncate(?![\w-])/g;
const LABEL_ATTRIBUTES = ['title', 'aria-label', 'alt', 'value', 'id', 'class', 'rel'];

/**
 * Finds the URLs in one tag. Gives those that a click would follow, which the tag's text will label.
 * @param isSentWithFields What htmx sends for it is read as a form.
 */
export function extractAttributes(
  tag: string,
  attributes: Attributes,
  document: Document,
  isSentWithFields: boolean,
): Reference[] {
  const first = document.references.length;
  for (const [name, raw] of attributes) {
    const value = raw.trim();
    if (NOT_LINKS.test(name) || isHtmxAddress(name)) continue;
    if (name === 'style' || value.startsWith('url(')) extractCss(value, document);
    else if (name.startsWith('on') || /^javascript:/i.test(value)) extractScript(value, document);
    else if (name.endsWith('srcset')) extractSrcset(value, document);
    else if (URL_LIST_ATTRIBUTES.has(name))
      for (const url of value.split(/[\s,]+/, 20)) document.add({ url, use: 'mention' });
    else if (URL_ATTRIBUTES.has(name)) addUrl(value, useOf(tag, name, attributes), document);
    else if (looksLikeUrl(value) && !isProse(tag, name)) document.add({ url: value, use: 'mention' });
    else if (name.startsWith('data-') && /^[[{]/.test(value)) extractScript(value, document);
  }
  if (tag === 'turbo-frame')
    for (const frame of document.references.slice(first)) frame.headers = turboHeadersOf(attributes);
  const htmx = isSentWithFields ? undefined : htmxRequestOf(attributes);
  const ofHtmx = htmx && addHtmx(htmx, document);

  const clickable = document.references.slice(first).filter(({ use }) => use === 'link' || use === 'mention');
  for (const reference of clickable) {
    reference.labels = labelsOf(attributes);
    reference.asksFirst = asksFirst(attributes);
    reference.scripted ??= scriptedOf(attributes);
    const isScripted =
      attributes.has('onclick') ||
      (ICON_TAGS.has(tag) && (attributes.has('data-url') || attributes.has('data-href'))) ||
      (reference === ofHtmx && (ICON_TAGS.has(tag) || isSwitch(attributes)) && !attributes.has('hx-trigger'));
    if (CLICKED_TAGS.has(tag) || isScripted || isButton(tag, attributes)) {
      reference.text =
        tag === 'input'
          ? (attributes.get('value')?.slice(0, 200) ?? '')
          : tag === 'area'
            ? (attributes.get('alt') ?? '')
            : '';
      reference.isButton = isButton(tag, attributes);
      reference.isSwitch = isSwitch(attributes);
    }
    if (tag === 'link' && attributes.get('rel') === 'canonical') reference.isListedPage = true;
  }
  return clickable;
}

function addHtmx({ method, url, values, headers }: HtmxRequest, document: Document): Reference | undefined {
  const encoded = new URLSearchParams(values).toString();
  const link = { use: 'link', labels: [], headers } satisfies Partial<Reference>;
  if (method !== 'GET')
    return document.add({ ...link, url: url || '#', scripted: { method, body: encoded } });
  const query = encoded && (url.includes('?') ? '&' : '?') + encoded;
  return document.add({ ...link, url: url.replace(/#.*/, '') + query });
}

function turboHeadersOf(attributes: Attributes): Reference['headers'] {
  const id = attributes.get('id') ?? '';
  return /^[\w-]{1,200}$/.test(id) ? { 'turbo-frame': id } : undefined;
}

export function labelsOf(attributes: Attributes): string[] {
  return LABEL_ATTRIBUTES.flatMap((name) => {
    const label = attributes.get(name)?.slice(0, 200);
    return (name === 'class' ? label?.replace(CUTS_TEXT, '') : label) ?? [];
  });
}

function addUrl(url: string, use: Use, document: Document): void {
  // Each link is kept, repeated or not: any one of its labels may show that it signs the user out.
  document.add(use === 'link' ? { url, use, labels: [] } : { url, use });
}

function useOf(tag: string, name: string, attributes: Attributes): Use {
  if (tag === 'a' || tag === 'area') return 'link';
  if (tag === 'link') {
    const rel = attributes.get('rel')?.toLowerCase() ?? '';
    if (/stylesheet|preload|manifest/.test(rel)) return 'active';
    return rel.includes('icon') ? 'passive' : 'mention';
  }
  if (ACTIVE_TAGS.has(tag) && name !== 'longdesc') return 'active';
  return PASSIVE_ATTRIBUTES.has(name) || tag === 'image' ? 'passive' : 'mention';
}

function isProse(tag: string, name: string): boolean {
  return (
    ['alt', 'title', 'download', 'name', 'id', 'class'].includes(name) ||
    (tag === 'textarea' && name === 'value')
  );
}

/** As with `data-confirm`, `hx-confirm`, `onclick="return confirm(…)"` and a class that a script acts on. */
export function asksFirst(attributes: Attributes): boolean {
  return [...attributes].some(
    ([name, value]) =>
      name.includes('confirm') || ((name === 'class' || name.startsWith('on')) && /confirm/i.test(value)),
  );
}

/** As with `data-method`, `data-turbo-method`, `hx-post` and `data-post`, which holds the body. */
function scriptedOf(attributes: Attributes): Reference['scripted'] {
  for (const [name, value] of attributes) {
    const method = /-method$/.test(name)
      ? value
      : /^(?:data|hx|data-hx)-(post|put|patch|delete)$/.exec(name)?.[1];
    if (method === undefined || !/^(?:post|put|patch|delete)$/i.test(method)) continue;
    return { method: method.toUpperCase(), body: name === 'data-post' && value.includes('=') ? value : '' };
  }
  return undefined;
}

function isButton(tag: string, attributes: Attributes): boolean {
  if (tag === 'input') return ['button', 'submit', 'image'].includes(attributes.get('type') ?? '');
  const isStyled = /(?:^|[\s_-])(?:btn|button)(?:$|[\s_-])/.test(attributes.get('class') ?? '');
  return tag === 'button' || attributes.get('role') === 'button' || isStyled;
}

/** A URL in a `srcset` may itself hold commas; only one at its end parts it from the next. */
function extractSrcset(value: string, document: Document): void {
  for (const candidate of value.slice(0, 16_384).split(/,\s+|(?<=\s[\d.]{1,8}[wx]),/)) {
    document.add({ url: candidate.trim().split(/\s/)[0] ?? '', use: 'passive' });
  }
}

export function isSwitch(attributes: Attributes): boolean {
  const hasState = ['aria-checked', 'aria-pressed'].some((name) => attributes.has(name));
  // An entry of a menu that a script follows, and that is written in a language of its own, chooses that language.
  const choosesLanguage = attributes.has('lang') && !attributes.has('href');
  return (
    hasState ||
    choosesLanguage ||
    /radio|checkbox|switch/.test(attributes.get('role') ?? attributes.get('type') ?? '')
  );
}

export function isOutOfReach(attributes: Attributes): boolean {
  return (
    attributes.has('hidden') ||
    attributes.get('aria-hidden') === 'true' ||
    Number(attributes.get('tabindex')) < 0 ||
    /display: ?none|visibility: ?hidden|(?:left|top): ?-\d{3}/i.test(attributes.get('style') ?? '')
  );
}
