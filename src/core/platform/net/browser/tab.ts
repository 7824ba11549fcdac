import type { CDPSession, Page } from 'playwright-core';
import { MARKER_PREFIX } from '../../../shared/catalogue/marker.js';
import { sleep, within } from '../../../shared/support/abort.js';

const POLL_MS = 15;
/** What a page does within this time of a click or a response is waited for. */
const MAX_TIMER_MS = 200;
const AFTER_RESPONSE_MS = 60;
/** A page that tries to leave, or that `document.write` has reopened, never says that it has been parsed. */
const STALLED_PARSER_MS = 2000;
/** A stream or a long poll does not end, and neither do the requests of some pages. */
const MAX_SETTLING_MS = 5000;

const STATE = `self.${MARKER_PREFIX}State`;
const TRACK_STATE = `{
  const state = ${STATE} = { timers: 0, isParsed: false };
  addEventListener('DOMContentLoaded', () => { state.isParsed = true });
  for (const name of ['setTimeout', 'requestAnimationFrame'])
    self[name] = new Proxy(self[name], { apply(schedule, _, values) {
      const id = schedule(...values);
      if (!(values[1] > ${MAX_TIMER_MS})) {
        state.timers++;
        schedule(() => state.timers--, values[1]);
      }
      return id;
    } });
}`;
const READ_STATE = `document.readyState === 'loading' && !${STATE}?.isParsed ? 'parsing' : ${STATE}?.timers ? 'waiting' : 'idle'`;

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
    const noteRequest = (): void => {
      this.lastRequestAt = performance.now();
    };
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
  async settle(): Promise<void> {
    const startedAt = performance.now();
    let parsingAt = startedAt;
    for (;;) {
      await sleep(POLL_MS, this.signal);
      const askedAt = performance.now();
      const state = await this.evaluate(READ_STATE);
      const quietMs = askedAt - this.lastRequestAt;
      const isBusy =
        this.underWay.size > 0 ||
        quietMs < (state === 'parsing' ? STALLED_PARSER_MS : AFTER_RESPONSE_MS) ||
        (state === 'waiting' && Math.min(quietMs, askedAt - startedAt) < MAX_TIMER_MS);
      if (state === 'parsing') parsingAt = askedAt;
      if (!isBusy || askedAt - parsingAt > MAX_SETTLING_MS) break;
      if (askedAt - startedAt > this.timeoutMs)
        throw new Error(`the page was still loading after ${this.timeoutMs / 1000} s`);
    }
    this.underWay.clear();
  }
}
