import { headerValues } from '../../platform/net/http-message.js';
import type { Page } from '../web/pages/page.js';
import type { Sign, Signature } from './signature.js';

const BODY_ENDS = { start: 48 * 1024, end: 8 * 1024 };
const MAX_ASSETS = 200;
/** Further in, a site's pages only repeat what these have shown. */
const MAX_READ_DEPTH = 1;

/** The parts of a page's text that can identify a product. Empty for pages that are not worth reading. */
export function tellingText({ kind, text, status, context }: Page): string {
  if (kind === 'script' || ((context.depth ?? 0) > MAX_READ_DEPTH && status < 400)) return '';
  const { start, end } = BODY_ENDS;
  return text.length > start + end ? `${text.slice(0, start)}\n${text.slice(-end)}` : text;
}

/** The signatures that match a response, each with its most specific match. */
export function signsIn(page: Page, signatures: readonly Signature[]): Sign[] {
  const { response, url, links, context } = page;
  const text = tellingText(page);
  const head = Object.keys(response.headers)
    .flatMap((name) => headerValues(response, name).map((value) => `${name}: ${value}`))
    .join('\n');
  const cookies = [
    ...headerValues(response, 'set-cookie').map((cookie) => cookie.replace(/=.*/s, '').trim()),
    ...(context.cookieNames ?? []),
  ];
  const assetUrls = links
    .filter((link) => (link.use === 'active' || link.use === 'passive') && link.url.origin === url.origin)
    .slice(0, MAX_ASSETS)
    .map((link) => link.url);
  const assets = assetUrls.map(({ pathname }) => pathname);
  const stamped = assetUrls.flatMap(({ pathname, search }) => (search ? [pathname + search] : [])).join('\n');
  // Only linked URLs count, since some sites answer every guessed path.
  const paths = page.isDocument && context.foundOn !== null ? [url.pathname] : [];

  return signatures.flatMap(({ name, category, header, body, error, cookie, asset, stamp, page: path }) => {
    const matches = [
      header?.exec(head),
      body?.exec(text),
      stamp?.exec(stamped),
      page.status >= 400 ? error?.exec(text) : null,
    ];
    const match = matches.find((one) => one?.[1]) ?? matches.find(Boolean);
    const proof =
      match?.[0] ??
      first(cookies, cookie)?.replace(/^/, 'Set-Cookie: ') ??
      first(assets, asset) ??
      first(paths, path);
    return proof === undefined ? [] : [{ name, category, version: match?.[1] ?? null, proof }];
  });
}

function first(texts: readonly string[], pattern: RegExp | undefined): string | undefined {
  return pattern && texts.find((text) => pattern.test(text));
}
