import type { CDPSession, Page, WebSocketRoute } from 'playwright-core';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';
import { sleep, within } from '../../../shared/support/abort.js';

const POLL_MS = 15;
/** What a page does within this time of a click or a response is waited for. React holds a view back for 300 ms. */
const MAX_TIMER_MS = { usual: 200, patient: 600 };
const AFTER_RESPONSE_MS = 60;
/** A page that tries to leave, or that `document.write` has reopened, never says that it has been parsed. */
const STALLED_PARSER_MS = 2000;
/** A stream or a long poll does not end, and neither do the requests of some pages. */
const MAX_SETTLING_MS = 5000;

const STATE = `self.${MARKER_PREFIX}State`;
const TRACK_STATE = `{
  const state = ${STATE} = { usual: 0, patient: 0, sockets: [], isParsed: false };
  addEventListener('DOMContentLoaded', () => { state.isParsed = true });
  for (const name of ['setTimeout', 'requestAnimationFrame'])
    self[name] = new Proxy(self[name], { apply(schedule, _, values) {
      const id = schedule(...values);
      if (!(values[1] > ${MAX_TIMER_MS.patient})) {
        const kind = values[1] > ${MAX_TIMER_MS.usual} ? 'patient' : 'usual';
        state[kind]++;
        schedule(() => state[kind]--, values[1]);
      }
      return id;
    } });
  self.WebSocket = new Proxy(WebSocket, { construct(...values) {
    const socket = Reflect.construct(...values);
    state.sockets = [...state.sockets.slice(-20), socket];
    return socket;
  } });
}`;
const READ_STATE = `document.readyState === 'loading' && !${STATE}?.isParsed ? 'parsing'
  : ${STATE}?.sockets.some((socket) => socket.readyState === 0) ? 'connecting'
  : ${STATE}?.usual ? 'waiting' : ${STATE}?.patient ? 'waiting long' : 'idle'`;

/** A page of the browser. Each load, and each script that is run in it, has a time limit of its own. */
export class Tab {
  /** The requests that the page has begun since it was last quiet, and that have not ended. */
  private readonly underWay = new Set<string>();
  private lastRequestAt = 0;

  private constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
    private readonly timeoutMs: number,
    private readonly signal: AbortSignal,
  ) {
    // A confirmation is refused. Only leaving the page is agreed to.
    page.on('dialog', (dialog) =>
      (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(() => {}),
    );
    page.on('popup', (popup) => popup.close().catch(() => {}));

    // These events come in order with the results of scripts. Playwright's own come later.
    const noteRequest = (): void => this.noteTraffic();
    const end = ({ requestId }: { requestId: string }): void => {
      if (this.underWay.delete(requestId)) noteRequest();
    };
    session.on('Page.frameRequestedNavigation', noteRequest);
    session.on('Page.windowOpen', noteRequest);
    session.on('Network.requestWillBeSent', ({ requestId, loaderId }) => {
      // A worker's script has no loader, and its end is not told here.
      if (loaderId) this.underWay.add(requestId);
      noteRequest();
    });
    session.on('Network.loadingFinished', end);
    session.on('Network.loadingFailed', end);
    // A fetch whose body is not read never finishes.
    session.on('Network.responseReceived', (event) => event.type === 'Fetch' && end(event));
  }

  static async of(page: Page, timeoutMs: number, signal: AbortSignal): Promise<Tab> {
    const session = await page.context().newCDPSession(page);
    const tab = new Tab(page, session, timeoutMs, signal);
    await Promise.all([
      session.send('Page.enable'),
      session.send('Network.enable', { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      tab.runBeforeEachPage(TRACK_STATE),
    ]);
    return tab;
  }

  get url(): string {
    return this.page.url();
  }

  async runBeforeEachPage(source: string): Promise<void> {
    await this.session.send('Page.addScriptToEvaluateOnNewDocument', { source });
  }

  /** Hands the page's WebSockets to a handler, in place of closing them. The page waits while it connects. */
  async onWebSocket(connect: (socket: WebSocketRoute) => Promise<void>): Promise<void> {
    await this.page.routeWebSocket(
      () => true,
      (socket) => connect(socket).catch(() => socket.close().catch(() => {})),
    );
  }

  /** For what the browser does not count as a request: the page is not quiet yet, nor for so long. */
  noteTraffic(milliseconds = 0): void {
    this.lastRequestAt = Math.max(this.lastRequestAt, performance.now() + milliseconds);
  }

  async pressKey(key: string): Promise<void> {
    await within(this.timeoutMs, this.page.keyboard.press(key));
  }

  async goTo(url: string): Promise<void> {
    this.underWay.clear();
    await within(this.timeoutMs, this.page.goto(url, { waitUntil: 'commit', timeout: 0 }));
  }

  /** The result comes from the target, so it must be validated. */
  async evaluate(expression: string): Promise<unknown> {
    const { result, exceptionDetails } = await within(
      this.timeoutMs,
      this.session.send('Runtime.evaluate', { expression, returnByValue: true }),
    );
    if (exceptionDetails) throw new Error(result.description ?? exceptionDetails.text);
    return result.value;
  }

  /** Waits until the page is parsed, and has no request under way and no short timer running. */
  async settle(patience: keyof typeof MAX_TIMER_MS = 'usual'): Promise<void> {
    const startedAt = performance.now();
    let parsingAt = startedAt;
    for (;;) {
      await sleep(POLL_MS, this.signal);
      const askedAt = performance.now();
      const state = await this.evaluate(READ_STATE);
      const quietMs = askedAt - this.lastRequestAt;
      const hasTimer = state === 'waiting' || (state === 'waiting long' && patience === 'patient');
      const isBusy =
        this.underWay.size > 0 ||
        state === 'connecting' ||
        quietMs < (state === 'parsing' ? STALLED_PARSER_MS : AFTER_RESPONSE_MS) ||
        (hasTimer && Math.min(quietMs, askedAt - startedAt) < MAX_TIMER_MS[patience]);
      if (state === 'parsing') parsingAt = askedAt;
      if (!isBusy || askedAt - parsingAt > MAX_SETTLING_MS) break;
      if (askedAt - startedAt > this.timeoutMs)
        throw new Error(`the page was still loading after ${this.timeoutMs / 1000} s`);
    }
    this.underWay.clear();
  }
}
