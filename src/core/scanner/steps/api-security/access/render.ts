import { NetError, RefusedError } from '../../../../platform/net/errors.js';
import type { HttpRequest } from '../../../../platform/net/http-message.js';
import { TimeoutError } from '../../../../shared/support/abort.js';
import { parseJson } from '../../../web/api/json.js';
import { inTab, type TabClient } from '../../../web/browser/tab.js';
import { pageOf } from '../../../web/pages/page.js';
import { isCsrfHeader } from '../../../web/requests/csrf-tokens.js';
import { noteLinks } from '../../../web/requests/link-signs.js';
import { templateOf } from '../../../web/requests/request-template.js';
import { isAsset, linksOf, offersOf } from './read.js';
import { Samples } from './samples.js';
import type { Survey } from './survey.js';
import type { Visitor } from './visitor.js';

const MAX_VIEWS = 20;
/** Pages that the server has built already seldom ask for more. */
const MAX_IDLE_VIEWS = 4;

/**
 * Opens pages as one identity, with the views that their scripts link to, and adds what they ask for to the survey.
 * Nothing is clicked. Gives the links that they show.
 */
export async function render(
  survey: Survey,
  visitor: Visitor,
  pages: readonly string[],
): Promise<Map<string, string>> {
  const { unit } = survey;
  const links = new Map<string, string>();
  const [views, samples] = [[...pages], new Samples()];
  const opened = new Set<string>();
  const asked = new Set<string>();

  const onRequest = ({ method = 'GET', url, headers = {}, body }: HttpRequest, kind: string): void => {
    const json = body ? parseJson(body) : null;
    if (!['fetch', 'xhr'].includes(kind) || json === undefined || isAsset(url)) return;
    const kept = Object.entries(headers).filter(
      ([name]) => isCsrfHeader(name) || /^(?:accept|x-requested-with)$/.test(name),
    );
    for (const [name, value] of kept) if (isCsrfHeader(name)) visitor.csrfTokens[name] = value;
    const template = templateOf(method, url.href, {
      headers: Object.fromEntries(kept),
      body: json === null ? null : { type: 'json', value: json },
    });
    if (!survey.isRead(template, visitor) || !samples.take(template)) return;
    const { id } = survey.add(template, true);
    visitor.offer(id, url.href);
    asked.add(id);
  };

  const open = async (href: string, client: TabClient): Promise<void> => {
    const { response } = await client.open(href);
    const dom = String(await client.tab.evaluate('document.documentElement.outerHTML'));
    const page = pageOf(
      { ...response, headers: { 'content-type': 'text/html; charset=utf-8' }, body: Buffer.from(dom) },
      unit,
    );
    noteLinks(page, unit.gate.links, true);
    for (const [id, link] of linksOf(offersOf(page), response.url)) {
      visitor.offer(id, link);
      links.set(id, link);
    }
    const served = new Set(pageOf(response, unit).links.map(({ url }) => url.pathname));
    const routes = [...dom.matchAll(/\shref="(#!?\/[^"]{0,200})"/g)].map(
      ([, hash = '']) => new URL(hash, href),
    );
    const made = page.links.flatMap(({ url, use }) =>
      use === 'link' && !served.has(url.pathname) ? [url] : [],
    );
    // A route in the fragment is judged as the path that it stands for.
    const isView = (url: URL): boolean => {
      const template = templateOf('GET', url.hash ? url.origin + url.hash.replace(/^#!?/, '') : url.href);
      return (
        !isAsset(url) &&
        !views.includes(url.href) &&
        survey.isRead(template, visitor) &&
        samples.take(template)
      );
    };
    views.splice(views.indexOf(href) + 1, 0, ...[...routes, ...made].filter(isView).map((url) => url.href));
  };

  const work = async (client: TabClient): Promise<void> => {
    let idle = 0;
    for (const href of views) {
      if (idle >= MAX_IDLE_VIEWS && pages.includes(href)) return;
      if (opened.size >= MAX_VIEWS)
        return void survey.bounds.add(
          `For access control, the browser opens ${MAX_VIEWS} views of each identity`,
        );
      if (opened.has(href)) continue;
      opened.add(href);
      const before = asked.size;
      await open(href, client);
      idle = asked.size > before ? 0 : idle + 1;
    }
  };
  try {
    await inTab(unit, work, onRequest, visitor.name);
  } catch (error) {
    unit.signal.throwIfAborted();
    const reason = [NetError, RefusedError, TimeoutError].some((kind) => error instanceof kind)
      ? 'a page did not load'
      : 'a page broke off';
    const reasons = error instanceof RefusedError ? survey.bounds : survey.mishaps;
    reasons.add(`The browser stopped early as ${visitor.name}, since ${reason}`);
  }
  return links;
}
