import { BrowserUnavailable } from '../../../platform/net/browser/browser.js';
import type { Tab } from '../../../platform/net/browser/tab.js';
import { NetError, RefusedError, refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import type { PageLoad } from '../../../platform/net/writes/page-loads.js';
import { isStaticFile } from '../../../platform/net/writes/url-signs.js';
import type { Plan } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';
import { ScriptCache, scriptCacheOf } from './script-cache.js';

/** For each page that a tab opens. */
const MAX_REQUESTS = 300;
const MAX_LOADS_OF_A_PATH = 10;
/** A page waits for its scripts, and they for their data. */
const LOAD_TIMEOUTS = 6;

export interface TabClient {
  tab: Tab;
  /** Loads a URL afresh, and returns once the page has gone quiet. Nothing else may replace the page. */
  open(url: string, probe?: Probe): Promise<Loaded>;
}

interface Probe {
  /** The page's URL as the site gave it. */
  original: string;
  /** Stands for the server's response, so that only the page's scripts see the probe. */
  response?: HttpResponse;
}

interface Loaded {
  response: HttpResponse;
  /** The page, and all that it has loaded but its styles. */
  code: HttpResponse[];
}

interface Loading {
  url: string;
  probe: Probe | undefined;
  /** Until the page has first gone quiet: how often it has asked for each path. */
  asked: Map<string, number> | undefined;
  sent: number;
  code: HttpResponse[];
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
  // A retest must see for itself that each script loads.
  const cache = unit.onlyChecks ? new ScriptCache() : scriptCacheOf(unit);
  let loading: Loading | undefined;

  const fetch = async (request: HttpRequest, kind: string): Promise<HttpResponse | undefined> => {
    const { url } = request;
    const page = loading;
    if (!page) return undefined;
    const opened = kind === 'document' && page.url === url.href && !page.response;
    const denial = scope.check(destinationOf(url));
    if (denial) {
      // A probe's own host is nothing that the site refers to.
      if (!page.probe || !url.hostname.endsWith('.invalid'))
        unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, page.url) });
      return undefined;
    }
    const pageLoad = kind === 'document' ? undefined : pageLoadOf(request, kind, page);
    if (!opened) onRequest?.(request, kind, pageLoad !== undefined);
    // A write that the user has allowed is sent by the checks, which log it and put its values back.
    if (!opened && !pageLoad && (kind === 'document' || http.classify(request).write)) return undefined;
    // The page's icons are of the kind "other".
    const isShared = isScriptOrStyle(kind) || (kind === 'other' && isStaticFile(url));
    const known = opened ? page.probe?.response : isShared ? cache.get(url) : undefined;
    if (!known && !opened && ++page.sent > MAX_REQUESTS) return undefined;
    const original = opened && page.probe ? { url: new URL(page.probe.original) } : undefined;

    try {
      const response =
        known ?? (await http.send({ ...request, original }, { isVisit: !page.probe, pageLoad }));
      if (isShared) cache.keep(response);
      if (kind !== 'stylesheet' && page.asked) page.code.push(response);
      if (opened) page.response = response;
      return response;
    } catch (error) {
      if (opened) page.failure = error;
      if (error instanceof NetError || error instanceof RefusedError) return undefined;
      throw error;
    }
  };

  const visit = (tab: Tab): Promise<void> => {
    const open = async (url: string, probe?: Probe): Promise<Loaded> => {
      const opening: Loading = {
        url: withoutFragment(url),
        probe: probe && { ...probe, original: withoutFragment(probe.original) },
        asked: new Map(),
        sent: 0,
        code: [],
      };
      // A change of the fragment alone would not load the page again.
      if (loading) await tab.goTo('about:blank');
      loading = opening;
      await tab.goTo(url).catch((error: unknown) => {
        if (!opening.response) throw opening.failure ?? error;
      });
      await tab.settle();
      opening.asked = undefined;
      if (!opening.response) throw opening.failure;
      return { response: opening.response, code: opening.code };
    };
    return work({ tab, open });
  };

  try {
    await gate.browser().withTab(fetch, LOAD_TIMEOUTS * gate.timeoutMs, visit);
  } catch (error) {
    // As where it may not have its sandbox. That is the same as having no browser.
    if (!(error instanceof BrowserUnavailable)) throw error;
    unit.notice(error.message);
    unit.cover({ status: 'skipped', reason: error.message });
  }
}

/** A script or a style that comes late is still the page's own doing. */
function pageLoadOf({ method, url }: HttpRequest, kind: string, loading: Loading): PageLoad | undefined {
  const replaysOnly = loading.probe !== undefined;
  if (isScriptOrStyle(kind)) return { replaysOnly };
  if (!loading.asked) return undefined;
  const path = `${method} ${url.origin}${url.pathname}`;
  const count = (loading.asked.get(path) ?? 0) + 1;
  loading.asked.set(path, count);
  const slot = `${loading.probe?.original ?? loading.url} ${path} ${count}`;
  return count > MAX_LOADS_OF_A_PATH ? undefined : { slot, replaysOnly };
}

function isScriptOrStyle(kind: string): boolean {
  return kind === 'script' || kind === 'stylesheet';
}

function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}
