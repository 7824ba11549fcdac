import type { Plan } from '../../engine/plan.js';
import type { Unit } from '../../engine/step.js';
import { BrowserUnavailable, type Tab } from '../../net/browser/browser.js';
import { NetError, RefusedError, refusalOf } from '../../net/errors.js';
import { destinationOf } from '../../net/host.js';
import type { HttpReply, HttpRequest } from '../../net/http/reply.js';
import { sleep } from '../../support/abort.js';
import { denialFor, hazardOf } from '../web-crawl/frontier.js';

const MOST_REQUESTS = 300;
const POLL_MS = 25;
const QUIET_MS = 150;
const LONGEST_SETTLING_MS = 5000;
const TAB_TIMEOUTS = 6;

export interface Visitor {
  tab: Tab;
  /** Loads a URL afresh, and gives its reply once the page has gone quiet. Nothing else may replace the page. */
  open(url: string): Promise<HttpReply>;
  settle(): Promise<void>;
}

/** Why no browser is used, if none is. */
export function whyNoBrowser({ browser }: Plan): string | undefined {
  if (browser === 'off') return '--no-browser was given';
  return browser === null ? 'Chromium is not installed' : undefined;
}

/**
 * Runs work in a browser tab that only reads: it sends GETs in scope that are no hazard, and nothing else.
 * @param onRequest Sees every request in scope that the page tries, whether or not it is sent.
 */
export async function inTab(
  unit: Unit,
  work: (visitor: Visitor) => Promise<void>,
  onRequest?: (request: HttpRequest, kind: string) => void,
): Promise<void> {
  const { gate, http, scope } = unit;
  const traffic = { sent: 0, underWay: 0, lastAt: 0 };
  const scripts = new Map<string, HttpReply>();
  let loading: { url: string; reply?: HttpReply; failure?: unknown } | undefined;

  const fetch = async (request: HttpRequest, kind: string): Promise<HttpReply | undefined> => {
    const { url, method = 'GET' } = request;
    const opened = kind === 'document' && loading?.url === url.href && !loading.reply ? loading : undefined;
    const hazard = opened ? undefined : hazardOf(url, unit);
    const denial = scope.check(destinationOf(url)) ?? (hazard === undefined ? undefined : denialFor(hazard));
    if (denial) {
      unit.observe({ kind: 'refusal', data: refusalOf(url.href, denial, loading?.url ?? null) });
      return undefined;
    }
    if (!opened) onRequest?.(request, kind);
    if (method !== 'GET' || (kind === 'document' && !opened) || ++traffic.sent > MOST_REQUESTS)
      return undefined;

    traffic.underWay++;
    try {
      const reply = scripts.get(url.href) ?? (await http.send(request));
      if (kind === 'script' || kind === 'stylesheet') scripts.set(url.href, reply);
      if (opened) opened.reply = reply;
      return reply;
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
    const giveUpAt = performance.now() + LONGEST_SETTLING_MS;
    do await sleep(QUIET_MS, unit.signal);
    while (
      (traffic.underWay > 0 || performance.now() - traffic.lastAt < QUIET_MS) &&
      performance.now() < giveUpAt
    );
  };

  const visit = (tab: Tab): Promise<void> => {
    tab.on('dialog', (dialog) => dialog.dismiss().catch(() => {}));
    tab.on('popup', (popup) => popup.close().catch(() => {}));
    const open = async (url: string): Promise<HttpReply> => {
      const opening: NonNullable<typeof loading> = { url: url.replace(/#.*/s, '') };
      // A change of the fragment alone would not load the page again.
      if (loading) await tab.goto('about:blank');
      loading = opening;
      await tab.goto(url, { waitUntil: 'commit', timeout: 0 }).catch((error: unknown) => {
        if (!opening.reply) throw opening.failure ?? error;
      });
      // A page whose script tries to leave it stops loading there, and never says that its content has loaded.
      while (await tab.evaluate("document.readyState === 'loading'")) await sleep(POLL_MS, unit.signal);
      await settle();
      if (!opening.reply) throw opening.failure;
      return opening.reply;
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
