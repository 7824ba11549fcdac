import type { SignInTab } from '../../../../platform/net/browser/sign-in-tab.js';
import type { SignInStep } from '../../../../shared/contracts/sign-in.js';
import { sleep } from '../../../../shared/support/abort.js';
import { listSome } from '../../../../shared/support/text.js';
import { SignInError } from '../../../engine/sign-in-error.js';
import type { Attempt } from '../attempt.js';
import { buttonsAfter } from './controls.js';
import type { SignInTraffic } from './traffic.js';
import { type Control, outlineOf, readView, type View } from './view.js';

const POLL_MS = 100;
/** How long a quiet page may take to show what comes next. */
export const PATIENCE_MS = 2500;

/** Works the tab of a sign-in: it opens, clicks, sends and waits, and tells the traffic what each request is for. */
export class Driver {
  step: SignInStep = 'open';

  constructor(
    readonly tab: SignInTab,
    readonly traffic: SignInTraffic,
    private readonly attempt: Attempt,
  ) {}

  async open(url: URL): Promise<void> {
    this.traffic.begin('loading');
    await this.tab.goTo(url);
  }

  async click(control: Control, activity: 'entering' | 'guessing'): Promise<void> {
    this.traffic.begin(activity);
    // A page that leaves at the click may never say that it was made.
    await this.tab.click(control).catch(() => {});
    await this.tab.settle();
  }

  /** Presses Enter or the button, and the other only if nothing came of that. Says whether anything did. */
  async send(step: SignInStep, field: Control, view: View, secret?: string): Promise<boolean> {
    const [button] = buttonsAfter(view, field);
    const enter = (): Promise<void> => this.tab.pressEnterIn(field);
    const ways = button ? [enter, () => this.tab.click(button)] : [enter];
    const before = fieldsOf(view);
    this.traffic.begin('submitting', secret);
    this.step = step;
    for (const way of button?.type === 'submit' ? ways : ways.toReversed()) {
      await way().catch(() => {});
      const deadline = performance.now() + PATIENCE_MS / 2;
      do {
        await this.tab.settle();
        await this.traffic.answered();
        if (this.traffic.submissions > 0) return true;
        if (this.traffic.obstacle) return false;
        if (fieldsOf(await readView(this.tab)) !== before) return true;
      } while (performance.now() < deadline);
    }
    return false;
  }

  async submit(step: SignInStep, action: () => Promise<void>): Promise<void> {
    this.step = step;
    this.traffic.begin('submitting');
    await action().catch(() => {});
    await this.tab.settle();
  }

  /** The view, once it has stopped changing and passes the test, or has been quiet for that long without. */
  async until(test: (view: View) => unknown, patienceMs: number): Promise<View> {
    const startedAt = performance.now();
    let [changedAt, outline] = [startedAt, ''];
    for (;;) {
      await this.traffic.answered();
      await this.tab.settle();
      const [view, now] = [await readView(this.tab), performance.now()];
      const isSteady = !view.isLoading && outlineOf(view) === outline;
      if (isSteady && (test(view) || now - changedAt >= patienceMs)) return view;
      if (now - startedAt > patienceMs + this.attempt.gate.timeoutMs) return view;
      if (!isSteady) [changedAt, outline] = [now, outlineOf(view)];
      else await sleep(POLL_MS, this.attempt.gate.signal);
    }
  }

  untilDrawn(patienceMs = PATIENCE_MS): Promise<View> {
    return this.until(({ controls }) => controls.length > 0, patienceMs);
  }

  /** For a failure's message: the origins that the page asked for in vain. */
  get missing(): string {
    const origins = [...this.traffic.missed];
    return origins.length > 0 ? ` (it may need ${listSome(origins, 3)}, which --scope would allow)` : '';
  }

  fail(message: string, step = this.step): never {
    throw new SignInError(step, message);
  }
}

function fieldsOf({ url, controls }: View): string {
  const fields = controls.filter(({ type }) => !['submit', 'button', 'link'].includes(type));
  return JSON.stringify([url.href, fields.map(({ type, name }) => [type, name])]);
}
