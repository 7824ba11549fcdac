import { BrowserUnavailable, type Tab } from '../../../platform/net/browser/browser.js';
import { NetError, RefusedError, refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import type { PageLoad } from '../../../platform/net/writes/page-loads.js';
import { sleep } from '../../../shared/support/abort.js';
import type { Plan } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';

/** For each page that a tab opens. */
const MAX_REQUESTS = 300;
const MAX_LOADS_OF_A_PATH = 10;
const POLL_MS = 25;
const QUIET_MS = 150;
const MAX_SETTLING_MS = 5000;
const TAB_TIMEOUTS = 6;

export interface TabClient {
  tab: Tab;
  /**
   * Loads a URL afresh, and gives its response once the page has gone quiet. Nothing else may replace the page.
   * @param original For a probe: the page's URL as the site gave it.
   */
  open(url: string, original?: string): Promise<HttpResponse>;
  settle(): Promise<void>;
}

interface Loading {
  url: string;
  original: string | undefined;
  /** Until the page has first gone quiet: how often it has asked for each path. */
  asked: Map<string, number> | undefined;
  response?: HttpResponse;
  failure?: unknown;
}

/** Why no browser is used, if none is. */
export function whyNoBrowser({ browser }: Plan): string | undefined {
  if (browser === 'off') return '--no-browser was given';
  return browser === null ? 'Chromium is not installed' : undefined;
}

/**
 * Runs work in a browser tab that sends reads, and what a page sends by itself as it loads, and nothing else.
 * @param onRequest Sees every request in scope that the page tries, before it is sent or dropped.
 */
export async function inTab(
  unit: Unit,
  work: (client: TabClient) => Promise<void>,
  onRequest?: (request: HttpRequest, kind: string, loadsWithPage: boolean) => void,
): Promise<void> {
  const { gate, http, scope } = unit;
  const traffic = { sent: 0, underWay: 0, lastAt: 0 };
  const scripts = new Map<string, HttpResponse>();
  let loading: Loading | undefined;

  const fetch = async (request: HttpRequest, kind: string): Promise<HttpResponse | undefined> => {
    const { url } = request;
    const opened =
      kind === 'document' && loading?.url === url.href && !loading.response ? loading : undefined;
    const denial = scope.check(destinationOf(url));
    if (denial) {
      unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, loading?.url ?? null) });
      return undefined;
    }
    const pageLoad = opened || kind === 'document' ? undefined : pageLoadOf(request, kind, loading);
    if (!opened) onRequest?.(request, kind, pageLoad !== undefined);
    if ((kind === 'document' && !opened) || ++traffic.sent > MAX_REQUESTS) return undefined;
    // A write that the user has allowed is sent by the checks, which log it and put its values back.
    if (!opened && !pageLoad && http.classify(request).write) return undefined;
    const original = opened?.original === undefined ? undefined : { url: new URL(opened.original) };
    const isVisit = loading?.original === undefined;

    traffic.underWay++;
    try {
      const response =
        scripts.get(url.href) ?? (await http.send({ ...request, original }, { isVisit, pageLoad }));
      if (kind === 'script' || kind === 'stylesheet') scripts.set(url.href, response);
      if (opened) opened.response = response;
      return response;
    } catch (error) {
      if (opened) opened.failure = error;
      if (error instanceof NetError || error instanceof RefusedError) return undefined;
      throw error;
    } finally {
      traffic.underWay--;
      traffic.lastAt = performance.now();
    }
  };

  const settle = async (): Promise<void> => {
    const giveUpAt = performance.now() + MAX_SETTLING_MS;
    do await sleep(QUIET_MS, unit.signal);
    while (
      (traffic.underWay > 0 || performance.now() - traffic.lastAt < QUIET_MS) &&
      performance.now() < giveUpAt
    );
  };

  const visit = (tab: Tab): Promise<void> => {
    // A confirmation is refused. Only leaving the page is agreed to.
    tab.on('dialog', (dialog) =>
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    tab.on('popup', (popup) => popup.close().catch(() => {}));
    const open = async (url: string, original?: string): Promise<HttpResponse> => {
      const opening: Loading = {
        url: withoutFragment(url),
        original: original && withoutFragment(original),
        asked: new Map(),
      };
      // A change of the fragment alone would not load the page again.
      if (loading) await tab.goto('about:blank');
      loading = opening;
      traffic.sent = 0;
      await tab.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => {
        if (!opening.response) throw opening.failure ?? error;
      });
      // A page whose script tries to leave it stops loading there, and never says that its content has loaded.
      while (await tab.evaluate("document.readyState === 'loading'")) await sleep(POLL_MS, unit.signal);
      await settle();
      opening.asked = undefined;
      if (!opening.response) throw opening.failure;
      return opening.response;
    };
    return work({ tab, open, settle });
  };

  try {
    await gate.browser().withTab(fetch, TAB_TIMEOUTS * gate.timeoutMs, visit);
  } catch (error) {
    // As where it may not have its sandbox. That is the same as having no browser.
    if (!(error instanceof BrowserUnavailable)) throw error;
    unit.notice(error.message);
    unit.cover({ status: 'skipped', reason: error.message });
  }
}

/** A script or a style that comes late is still the page's own doing. */
function pageLoadOf(
  { method, url }: HttpRequest,
  kind: string,
  loading: Loading | undefined,
): PageLoad | undefined {
  const replaysOnly = loading?.original !== undefined;
  if (kind === 'script' || kind === 'stylesheet') return { replaysOnly };
  if (!loading?.asked) return undefined;
  const path = `${method} ${url.origin}${url.pathname}`;
  const count = (loading.asked.get(path) ?? 0) + 1;
  loading.asked.set(path, count);
  const slot = `${loading.original ?? loading.url} ${path} ${count}`;
  return count > MAX_LOADS_OF_A_PATH ? undefined : { slot, replaysOnly };
}

function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}
