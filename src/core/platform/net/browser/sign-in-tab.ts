import type { BrowserContext, CDPSession, ElementHandle, Frame, Page } from 'playwright-core';
import { sleep, within } from '../../../shared/support/abort.js';
import { type HttpRequest, type HttpResponse, headerValues } from '../http-message.js';
import { asksForStream, GATE_HEADERS, TRANSPORT_HEADERS } from './headers.js';

const POLL_MS = 25;
const QUIET_MS = 150;
/** A request for data that takes longer may be a long poll. */
const MAX_DATA_WAIT_MS = 3000;
const LOADED = ['Document', 'Script', 'Stylesheet', 'XHR', 'Fetch', 'Preflight'];

/** No image is requested, but a page may wait for one to load before it shows its form. */
const BLANK_IMAGE = {
  responseCode: 200,
  responseHeaders: [{ name: 'content-type', value: 'image/svg+xml' }],
  body: btoa('<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"/>'),
};

export interface PageRequest extends HttpRequest {
  /** `page` replaces the tab's document, `code` is a script or a style, and `data` is what a script asks for. */
  kind: 'page' | 'frame' | 'code' | 'data';
}

/** Answers a request through the gate, or with undefined to block it. It must not throw. */
export type SignInFetcher = (request: PageRequest) => Promise<HttpResponse | undefined>;

/** An element, as an expression that gives it in its frame. */
export interface ElementRef {
  frame: Frame;
  expression: string;
}

interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { url: string; method: string; headers: Record<string, string>; postData?: string };
}

/**
 * A tab in which to sign in. Unlike one of the crawl, it keeps its own cookies and follows redirects itself, each hop
 * through the gate. Playwright's routes skip the hops, so it intercepts requests by the DevTools protocol.
 */
export class SignInTab {
  /** Until when each request that is under way is waited for. */
  private readonly underWay = new Map<string, number>();
  private lastRequestAt = 0;

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
  ) {}

  static async open(
    context: BrowserContext,
    fetch: SignInFetcher,
    timeoutMs: number,
    signal: AbortSignal,
  ): Promise<SignInTab> {
    const page = await context.newPage();
    page.setDefaultTimeout(timeoutMs);
    page.on('popup', (popup) => popup.close().catch(() => {}));
    const session = await context.newCDPSession(page);
    const tab = new SignInTab(page, session, timeoutMs, signal);
    const { frameTree } = await session.send('Page.getFrameTree');
    session.on('Fetch.requestPaused', (paused) =>
      tab.answer(paused, frameTree.frame.id, fetch).catch(() => {}),
    );
    await session.send('Fetch.enable');
    return tab;
  }

  get url(): URL {
    return new URL(this.page.url());
  }

  get context(): BrowserContext {
    return this.page.context();
  }

  /** A load that is blocked leaves the tab where it was. */
  async goTo(url: URL): Promise<void> {
    // Else a change of the fragment would load nothing, and the same address would keep its state in the history.
    if (this.page.url() !== 'about:blank') await this.page.goto('about:blank');
    await this.page.goto(url.href, { waitUntil: 'commit', timeout: this.timeoutMs }).catch(() => {});
    await this.settle();
  }

  /** Waits until no request has been under way for a moment. */
  async settle(): Promise<void> {
    const startedAt = performance.now();
    for (this.lastRequestAt = startedAt; performance.now() - startedAt < this.timeoutMs; ) {
      await sleep(POLL_MS, this.signal);
      const now = performance.now();
      const isWaiting = [...this.underWay.values()].some((until) => until > now);
      if (isWaiting) continue;
      const isQuiet = now - this.lastRequestAt > QUIET_MS;
      // A page that polls is never quiet.
      if (isQuiet || now - startedAt > 2 * MAX_DATA_WAIT_MS) return;
    }
  }

  /** What an expression gives in each frame, the page's own first. The results come from the target. */
  async evaluate(expression: string): Promise<{ frame: Frame; value: unknown }[]> {
    const results = this.page.frames().map(async (frame) => ({
      frame,
      // A frame that is being replaced gives nothing.
      value: await within(frame.parentFrame() ? 1000 : this.timeoutMs, frame.evaluate(expression)).catch(
        () => undefined,
      ),
    }));
    return Promise.all(results);
  }

  async fill(field: ElementRef, value: string): Promise<void> {
    const element = await this.handleOf(field);
    // A field may be read-only until it has the focus, and a page may wait for a key.
    await element.focus();
    await element.fill(value, { force: true });
    await this.page.keyboard.press('End');
  }

  async pressEnterIn(field: ElementRef): Promise<void> {
    await (await this.handleOf(field)).focus();
    await this.page.keyboard.press('Enter');
  }

  /** From a script, which a banner that lies over the control does not stop. */
  async click({ frame, expression }: ElementRef): Promise<void> {
    await within(
      this.timeoutMs,
      frame.evaluate(`{ const it = ${expression}; it.removeAttribute('target'); it.click() }`),
    );
  }

  screenshot(): Promise<Buffer | undefined> {
    return this.page.screenshot({ animations: 'disabled' }).catch(() => undefined);
  }

  private async handleOf({ frame, expression }: ElementRef): Promise<ElementHandle> {
    const element = (await within(this.timeoutMs, frame.evaluateHandle(expression))).asElement();
    if (!element) throw new Error('the page changed as it was filled in');
    return element;
  }

  private async answer(paused: Paused, mainFrame: string, fetch: SignInFetcher): Promise<void> {
    const { requestId, resourceType, request } = paused;
    const kind = kindOf(paused, mainFrame);
    const headers = Object.entries(request.headers)
      .map(([name, value]) => [name.toLowerCase(), value] as const)
      .filter(([name]) => name === 'cookie' || !GATE_HEADERS.test(name));
    const mayPoll = kind === 'data';
    const isLoaded = LOADED.includes(resourceType) && !asksForStream(Object.fromEntries(headers));
    if (isLoaded) this.underWay.set(requestId, mayPoll ? performance.now() + MAX_DATA_WAIT_MS : Infinity);
    try {
      const { url, method, postData: body } = request;
      const asked = { kind, url: new URL(url), method, headers: Object.fromEntries(headers), body };
      const response = isLoaded ? await fetch(asked) : undefined;
      const fulfilment = response ? fulfilmentOf(response) : resourceType === 'Image' && BLANK_IMAGE;
      if (fulfilment) await this.session.send('Fetch.fulfillRequest', { requestId, ...fulfilment });
      // An aborted navigation leaves the page where it is.
      else await this.session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    } finally {
      if (this.underWay.delete(requestId)) this.lastRequestAt = performance.now();
    }
  }
}

function kindOf({ resourceType, frameId }: Paused, mainFrame: string): PageRequest['kind'] {
  if (resourceType === 'Document') return frameId === mainFrame ? 'page' : 'frame';
  return resourceType === 'Script' || resourceType === 'Stylesheet' ? 'code' : 'data';
}

function fulfilmentOf(response: HttpResponse) {
  const names = Object.keys(response.headers).filter((name) => !TRANSPORT_HEADERS.test(name));
  return {
    responseCode: response.status,
    // Chromium knows no phrase for some codes, and would refuse the response.
    responsePhrase: 'Response',
    responseHeaders: names.flatMap((name) => headerValues(response, name).map((value) => ({ name, value }))),
    body: response.body.toString('base64'),
  };
}
