import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import type { BrowserContext, Browser as Chromium, Route } from 'playwright-core';
import { unlessAborted, within } from '../../../shared/support/abort.js';
import { messageOf } from '../../../shared/support/errors.js';
import { Semaphore } from '../../../shared/support/semaphore.js';
import { truncate } from '../../../shared/support/text.js';
import { NetError, RefusedError } from '../errors.js';
import type { HttpClient } from '../http/client.js';
import type { BrowserState } from '../http/identity.js';
import { followRedirects } from '../http/redirects.js';
import type { HttpRequest, HttpResponse } from '../http-message.js';
import { headerValues, isRedirect } from '../http-message.js';
import { asksForStream, GATE_HEADERS, TRANSPORT_HEADERS } from './headers.js';
import { restoreState } from './restore-state.js';
import { type SignInFetcher, SignInTab } from './sign-in-tab.js';
import { Tab } from './tab.js';

export class BrowserUnavailable extends Error {}

/**
 * Answers a request of the browser's, through the gate, or with undefined to block it.
 * @param isFrame It asks for the document of a frame.
 */
export type Fetcher = (
  request: HttpRequest,
  kind: string,
  isFrame: boolean,
) => Promise<HttpResponse | undefined>;

const CLOSING_MS = 10_000;
const TABS_AT_ONCE = 4;
const MAX_REDIRECTS = 5;
const NEVER_LOADED = ['image', 'media', 'font', 'websocket', 'ping'];
const QUIET = [
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--dns-prefetch-disable',
  '--no-pings',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];
const DISABLED_FEATURES = [
  // Each window would load the address bar's pages, and start a spare process: most of the cost of a tab.
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,SpareRendererForSitePerProcess',
  // Chromium reads only the last such list, so this one repeats Playwright's.
  'AimEnabled,AvoidCorsURLLoaderRestartOnRedirect,AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose',
  'HttpsFirstBalancedModeAutoEnable,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints',
  'PaintHolding,PreconnectToSearch,SuppressFullscreenFromUnfocusedView,TcpPortRandomizationWin',
  'ThirdPartyStoragePartitioning,msEdgeUpdateLaunchServicesPreferredVersion,msForceBrowserSignIn',
];
// Without a GPU, Chromium would imitate one.
const LEAN = ['--disable-gpu', `--disable-features=${DISABLED_FEATURES.join()}`];

/**
 * A Chromium with no network of its own. Every request is answered by the gate. Whatever might slip past
 * that, loopback included, is sent to a proxy that hangs up.
 */
export class Browser {
  private started: Promise<Chromium> | undefined;
  private deadEnd: Server | undefined;
  private readonly tabs = new Semaphore(TABS_AT_ONCE);

  constructor(
    private readonly executablePath: string,
    private readonly signal: AbortSignal,
    private readonly identities: Pick<HttpClient, 'browserStateOf' | 'fromPage'>,
  ) {}

  /**
   * Opens a tab that shares nothing with any other, and closes it when the work ends or the page hangs.
   * @param as The identity whose cookies and storage the tab starts with, and as which its requests are made.
   */
  async withTab<Result>(
    fetch: Fetcher,
    timeoutMs: number,
    work: (tab: Tab) => Promise<Result>,
    as?: string,
  ): Promise<Result> {
    const state = await this.identities.browserStateOf(as);
    const fetchAs: Fetcher = (request, ...how) =>
      this.identities.fromPage({ ...request, as }, (own) => fetch(own, ...how));
    const openTab = async (context: BrowserContext): Promise<Tab> => {
      await context.route(
        () => true,
        (route) => answer(route, fetchAs),
      );
      await context.routeWebSocket(
        () => true,
        (socket) => socket.close(),
      );
      return Tab.of(await context.newPage(), timeoutMs, this.signal);
    };
    const release = await this.tabs.acquire(this.signal);
    return this.withContext(state, timeoutMs, openTab, work).finally(release);
  }

  /** It waits for no other tab, as those may be waiting for its session. */
  withSignInTab<Result>(
    fetch: SignInFetcher,
    state: BrowserState,
    timeoutMs: number,
    work: (tab: SignInTab) => Promise<Result>,
  ): Promise<Result> {
    return this.withContext(
      state,
      timeoutMs,
      (context) => SignInTab.open(context, fetch, timeoutMs, this.signal),
      work,
    );
  }

  private async withContext<Opened, Result>(
    state: BrowserState,
    timeoutMs: number,
    open: (context: BrowserContext) => Promise<Opened>,
    work: (opened: Opened) => Promise<Result>,
  ): Promise<Result> {
    try {
      this.started ??= this.start().catch((error: unknown) => {
        throw new BrowserUnavailable(`Chromium could not be started: ${firstLineOf(error)}`);
      });
      const opening = (await unlessAborted(this.started, this.signal)).newContext({
        serviceWorkers: 'block',
        acceptDownloads: false,
        reducedMotion: 'reduce',
      });
      const openTab = async (): Promise<Opened> => {
        const context = await opening;
        await restoreState(context, state);
        return open(context);
      };
      try {
        // A call to a page that is being closed may never return, so the work is not waited for past the scan's end.
        return await unlessAborted(within(timeoutMs, openTab()).then(work), this.signal);
      } finally {
        // Closing is the only way to interrupt a script that never ends.
        await within(
          CLOSING_MS,
          opening.then((context) => context.close()),
        ).catch(() => {});
      }
    } catch (error) {
      this.signal.throwIfAborted();
      if ([NetError, RefusedError, BrowserUnavailable].some((kind) => error instanceof kind)) throw error;
      throw new NetError('local', `The browser failed: ${firstLineOf(error)}`);
    }
  }

  async close(): Promise<void> {
    // A browser that does not close in time is killed by Playwright when the process exits.
    const closing = this.started?.then((chromium) => chromium.close());
    if (closing) await within(CLOSING_MS, closing).catch(() => {});
    this.deadEnd?.close();
  }

  private async start(): Promise<Chromium> {
    const { chromium } = await import('playwright-core');
    this.deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(this.deadEnd, 'listening');
    const { port } = this.deadEnd.address() as AddressInfo;
    return chromium.launch({
      executablePath: this.executablePath,
      // Chromium refuses its sandbox to root.
      chromiumSandbox: process.getuid?.() !== 0,
      args: [...QUIET, ...LEAN, `--proxy-server=127.0.0.1:${port}`, '--proxy-bypass-list=<-loopback>'],
      // The scan closes the browser itself on a signal.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  }
}

async function answer(route: Route, fetch: Fetcher): Promise<void> {
  const asked = route.request();
  const kind = asksForStream(asked.headers()) ? 'eventsource' : asked.resourceType();
  const headers = Object.fromEntries(
    Object.entries(asked.headers()).filter(([name]) => !GATE_HEADERS.test(name)),
  );
  const request = {
    url: new URL(asked.url()),
    method: asked.method(),
    headers,
    body: asked.postData() ?? undefined,
  };
  try {
    const isFrame = kind === 'document' && asked.frame().parentFrame() !== null;
    // The browser would follow a redirect without asking again, so it is followed here.
    const response = await followRedirects(
      NEVER_LOADED.includes(kind) ? undefined : await fetch(request, kind, isFrame),
      {
        maxHops: kind === 'document' ? 0 : MAX_REDIRECTS,
        send: (url) => fetch({ url }, kind, isFrame),
      },
    );
    // "No content" leaves a page where it is; a failed navigation would replace it with an error.
    if (!response || isRedirect(response))
      return await (kind === 'document' ? route.fulfill({ status: 204 }) : route.abort());
    await route.fulfill({ status: response.status, headers: headersOf(response), body: response.body });
  } catch {
    await route.abort().catch(() => {});
  }
}

function headersOf(response: HttpResponse): Record<string, string> {
  const names = Object.keys(response.headers).filter((name) => !TRANSPORT_HEADERS.test(name));
  return Object.fromEntries(
    names.map((name) => [name, headerValues(response, name).join(name === 'set-cookie' ? '\n' : ', ')]),
  );
}

function firstLineOf(error: unknown): string {
  return truncate(messageOf(error).split('\n')[0] ?? '', 160);
}
