import { BrowserUnavailable, type Fetcher } from '../../../platform/net/browser/browser.js';
import type { Tab } from '../../../platform/net/browser/tab.js';
import { NetError, RefusedError, refusalOf } from '../../../platform/net/errors.js';
import { destinationOf } from '../../../platform/net/host.js';
import type { HttpRequest, HttpResponse } from '../../../platform/net/http-message.js';
import type { PageLoad } from '../../../platform/net/writes/page-loads.js';
import { isStaticFile } from '../../../platform/net/writes/url-signs.js';
import { withChildSignal } from '../../../shared/support/abort.js';
import type { Plan } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';
import { askForQueryText } from './persisted-queries.js';
import { isShellResponse } from './rendered-pages.js';
import { ScriptCache, scriptCacheOf } from './script-cache.js';
import { type Phase, WebSocketRelay } from './web-sockets.js';

/** For each page that a tab opens. */
const MAX_REQUESTS = { loading: 300, inAll: 1000 };
const MAX_LOADS_OF_A_PATH = 10;
/** A page waits for its scripts, and they for their data. */
const LOAD_TIMEOUTS = 6;

export interface TabClient {
  tab: Tab;
  /** Loads a URL afresh, and returns once the page has gone quiet. Nothing else may replace the page. */
  open(url: string, probe?: Probe): Promise<Loaded>;
  /** Puts the page back as it was opened. What it read then is not requested again, and it sends no new write. */
  reopen(): Promise<void>;
}

interface Probe {
  /** The page's URL as the site gave it. */
  original: string;
  /** Stands for the server's response, so that only the page's scripts see the probe. */
  response?: HttpResponse;
}

interface Loaded {
  response: HttpResponse;
  /** The page, and all that it has loaded but its styles. It grows as the page loads more. */
  code: HttpResponse[];
}

interface Loading {
  url: string;
  probe: Probe | undefined;
  /** For a page that is opened again: its first load. */
  first?: Loading;
  /** The responses to its reads while it loaded. */
  reads: Map<string, HttpResponse>;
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
 * @param onRequest Sees every request in scope that the page tries, before it is sent or dropped. It may
 *   give the request a `purpose`.
 * @param as The identity whose tab it is. By default, the first.
 */
export async function inTab(
  unit: Unit,
  work: (client: TabClient) => Promise<void>,
  onRequest?: (request: HttpRequest, kind: string, loadsWithPage: boolean) => void,
  as?: string,
): Promise<void> {
  const { gate, http, scope } = unit;
  // A retest must see for itself that each script loads.
  const cache = unit.onlyChecks ? new ScriptCache() : scriptCacheOf(unit);
  let loading: Loading | undefined;

  const fetch: Fetcher = async (request, kind, isFrame) => {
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
    const leavesPage = kind === 'document' && !opened && (!isFrame || page.probe !== undefined);
    // A stream has no end to wait for.
    if (leavesPage || kind === 'eventsource') return undefined;
    // A write that the user has allowed is sent by the checks, which log it and put its values back.
    if (!opened && !pageLoad && http.classify(request).write) return askForQueryText(request);
    // The page's icons are of the kind "other".
    const isShared = isScriptOrStyle(kind) || (kind === 'other' && isStaticFile(url));
    const key = timelessKeyOf(request);
    const known =
      (opened ? page.probe?.response : isShared ? cache.get(url) : undefined) ??
      (page.asked && page.first?.reads.get(key));
    if (!known && !opened && ++page.sent > MAX_REQUESTS[page.asked ? 'loading' : 'inAll']) return undefined;
    const original = opened && page.probe ? { url: new URL(page.probe.original) } : undefined;

    try {
      const response =
        known ?? (await http.send({ ...request, original }, { isVisit: !page.probe, pageLoad }));
      if (isShared) cache.keep(response);
      if (page.asked) page.reads.set(key, response);
      if (kind !== 'stylesheet' && !(page.first && known)) (page.first ?? page).code.push(response);
      if (opened) page.response = response;
      return response;
    } catch (error) {
      if (opened) page.failure = error;
      if (error instanceof NetError || error instanceof RefusedError) return undefined;
      throw error;
    }
  };

  const visit = async (tab: Tab, signal: AbortSignal): Promise<void> => {
    const load = async (url: string, how: Pick<Loading, 'probe' | 'first'>): Promise<Loaded> => {
      const opening: Loading = {
        ...how,
        url: withoutFragment(url),
        asked: new Map(),
        reads: new Map(),
        sent: 0,
        code: [],
      };
      // A change of the fragment alone would not load the page again.
      if (loading) await tab.goTo('about:blank');
      loading = opening;
      await tab.goTo(url).catch((error: unknown) => {
        if (!opening.response) throw opening.failure ?? error;
      });
      const isApplication = !how.probe && opening.response && isShellResponse(opening.response);
      await tab.settle(isApplication ? 'patient' : 'usual');
      opening.asked = undefined;
      if (!opening.response) throw opening.failure;
      return { response: opening.response, code: opening.code };
    };
    let address = '';
    const open = (url: string, probe?: Probe): Promise<Loaded> => {
      address = url;
      return load(url, { probe: probe && { ...probe, original: withoutFragment(probe.original) } });
    };
    const reopen = async (): Promise<void> => {
      await load(address, { probe: loading?.probe, first: loading?.first ?? loading });
    };

    const page = {
      as,
      url: () => loading?.url ?? address,
      phase: () => phaseOf(loading),
      onRequest: onRequest ?? (() => {}),
    };
    const relay = new WebSocketRelay(tab, page, unit, signal);
    await tab.onWebSocket((socket) => relay.connect(socket));
    return work({ tab, open, reopen });
  };

  try {
    await withChildSignal(unit.signal, (signal) =>
      gate.browser().withTab(fetch, LOAD_TIMEOUTS * gate.timeoutMs, (tab) => visit(tab, signal), as),
    );
  } catch (error) {
    // As where it may not have its sandbox. That is the same as having no browser.
    if (!(error instanceof BrowserUnavailable)) throw error;
    unit.notice(error.message);
    unit.cover({ status: 'skipped', reason: error.message });
  }
}

/** A script or a style that comes late is still the page's own doing. */
function pageLoadOf({ method, url }: HttpRequest, kind: string, loading: Loading): PageLoad | undefined {
  const replaysOnly = phaseOf(loading) === 'replaying';
  if (isScriptOrStyle(kind)) return { replaysOnly: loading.probe !== undefined };
  if (!loading.asked) return undefined;
  const path = `${method} ${url.origin}${url.pathname}`;
  const count = (loading.asked.get(path) ?? 0) + 1;
  loading.asked.set(path, count);
  const slot = `${loading.probe?.original ?? loading.url} ${path} ${count}`;
  return count > MAX_LOADS_OF_A_PATH ? undefined : { slot, replaysOnly };
}

/** Equal for a request that is made again, though it may hold the time to get past caches. */
export function timelessKeyOf({ method, url, body }: HttpRequest): string {
  return `${method} ${url.href} ${body}`.replace(/\b[12]\d{12}\b/g, '');
}

function phaseOf(loading: Loading | undefined): Phase {
  if (!loading?.asked) return 'loaded';
  return loading.probe || loading.first ? 'replaying' : 'loading';
}

function isScriptOrStyle(kind: string): boolean {
  return kind === 'script' || kind === 'stylesheet';
}

function withoutFragment(url: string): string {
  return url.replace(/#.*/s, '');
}
