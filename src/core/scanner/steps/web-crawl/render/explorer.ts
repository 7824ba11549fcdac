import { destinationOf } from '../../../../platform/net/host.js';
import { NEVER_SENT } from '../../../../shared/catalogue/writes.js';
import { within } from '../../../../shared/support/abort.js';
import type { Unit } from '../../../engine/step.js';
import { resolveUrl } from '../../../web/pages/resolve-url.js';
import { siteMapOf } from '../../../web/site-map/site-map.js';
import { ClickPlan, chainOf, findOn, type Move } from './click-plan.js';
import { Effects } from './effects.js';
import { CLICKS_OF_A_LOAD, Patience } from './patience.js';
import type { RenderedPage } from './rendered-page.js';
import type { Control } from './screen.js';
import { servedAddressOf, viewOf } from './views.js';

/** For one move, in time-outs of a request. */
const MOVE_TIMEOUTS = 3;
const MAX_SCROLLS = 6;
const MAX_WAITS = 2;
const MAX_BANNER_CLICKS = 4;
/** Only the order of a banner's buttons depends on it. */
const AGREES = /accept|agree|allow|akzept|zustimm|acept|accett|^ok/i;
const OUT_OF_TIME =
  'The browser stopped clicking through the page, to leave the rest of --max-time to other work';

/** Walks through the states of a page as a user would: depth first, and back to try the next. */
export class Explorer {
  /** The page has made a read or shown a link that no other had. */
  hasFoundNews = false;
  private readonly plan: ClickPlan;
  private readonly patience: Patience;
  private last: Move | undefined;

  /** @param renderView Has a view that the server also serves by its address opened in a tab of its own. */
  constructor(
    private readonly page: RenderedPage,
    private readonly unit: Unit,
    private readonly renderView: (url: URL) => void,
  ) {
    this.patience = new Patience(page.isShell, unit.gate.timeoutMs);
    const url = new URL(page.url);
    const shell = page.isShell ? `${siteMapOf(url, unit).clusterOf(url)?.id}` : undefined;
    this.plan = new ClickPlan(page.url, shell, unit.notes, this.patience);
  }

  /** Gives the bound at which it stopped, if it did not get to the end. */
  async explore(): Promise<string | undefined> {
    const { page, plan, patience, unit } = this;
    const limitMs = MOVE_TIMEOUTS * unit.gate.timeoutMs;
    await within(limitMs, this.arrive());
    unit.checkpoint(null);

    for (let move = plan.next(page.screen); move; move = plan.next(page.screen)) {
      if (unit.isOverdue) return void unit.cover({ status: 'partial', reason: OUT_OF_TIME });
      if (!(await within(limitMs, this.make(move)))) continue;
      this.hasFoundNews = true;
      patience.renew(move.view);
      unit.checkpoint(null);
    }
    return plan.hasMovesLeft ? patience.reason : undefined;
  }

  private async arrive(): Promise<void> {
    const { page, plan } = this;
    await this.awaitControls();
    this.hasFoundNews = page.effects.endLoad();
    await this.passBanner();
    await page.markStart();
    plan.add(page.screen, undefined, undefined);
    await this.scrollDown(undefined);
  }

  /** An application may show only a splash screen at first. */
  private async awaitControls(): Promise<void> {
    const { page } = this;
    for (let waits = 0; waits < MAX_WAITS && page.isShell && page.screen.controls.length === 0; waits++)
      await page.wait();
  }

  /** Each tab starts without the consent that another has given. */
  private async passBanner(): Promise<void> {
    const { page, plan } = this;
    const tried = new Set<string>();
    while (tried.size < MAX_BANNER_CLICKS) {
      const buttons = page.screen.controls.filter(
        (one) =>
          one.isInBanner &&
          one.isShown &&
          one.kind === 'button' &&
          !tried.has(one.name) &&
          plan.mayClick(one),
      );
      const button = buttons.find(({ text }) => AGREES.test(text)) ?? buttons[0];
      if (!button) return;
      tried.add(button.name);
      plan.add(page.screen, undefined, undefined);
      await page.operate(button);
      plan.drop(button);
      if (page.effects.kinds.has('reload')) await page.open();
    }
  }

  /** Goes on while the page answers with more. */
  private async scrollDown(parent: Move | undefined): Promise<void> {
    const { page, plan } = this;
    for (let scrolls = 0; scrolls < MAX_SCROLLS; scrolls++) {
      const before = page.screen;
      if (!(await page.scroll())) return;
      plan.add(page.screen, before, parent, true);
    }
  }

  /** Says whether it brought news. */
  private async make(move: Move): Promise<boolean> {
    const { page, plan, unit } = this;
    const titles = chainOf(move).map(({ control }) => control.title);
    if (move.control.kind === 'link' && !this.needsClick(move.control)) {
      const effects = new Effects(unit.notes);
      effects.addShown(viewOf(move.control.href));
      plan.learn(move, effects.outcome(titles, page.screen, page.screen));
      return false;
    }
    const control = await this.reach(move);
    this.patience.spend(move.view);
    if (!control) return false;

    const before = page.screen;
    this.last = move;
    await page.operate(control);
    const outcome = page.effects.outcome(titles, before, page.screen);
    plan.learn(move, outcome);
    const hasStayed = page.screen.controls.some(({ key }) => key === control.key);
    const hasLoadedMore = outcome.isNews && page.effects.hasRead;
    if (hasLoadedMore && hasStayed && control.kind === 'button' && !page.screen.hasLayer) plan.repeat(move);
    if (viewOf(page.screen.url) !== viewOf(before.url) && this.handOver(page.screen.url))
      return outcome.isNews;
    plan.add(page.screen, before, move);
    if (hasLoadedMore) await this.scrollDown(move);
    return outcome.isNews;
  }

  /** A link is clicked only if nothing else would show where it leads. */
  private needsClick({ href }: Control): boolean {
    const { page, unit } = this;
    if (/#[!/]/.test(href)) return true;
    const url = resolveUrl(href, new URL(page.url));
    if (!url || unit.scope.check(destinationOf(url)) || viewOf(href) === viewOf(page.url)) return false;
    const { write } = unit.http.classify({ url });
    if (write) return !NEVER_SENT.includes(write);
    return !this.handOver(href) && !siteMapOf(url, unit).clusterOf(url)?.isServed;
  }

  /** Says whether a view gets a tab of its own, which it does if the server serves it and it is on another path. */
  private handOver(address: string): boolean {
    const served = servedAddressOf(address, this.unit);
    if (served === undefined || this.plan.isAtHome(viewOf(address))) return false;
    this.renderView(new URL(served));
    return true;
  }

  /** Brings a control back on screen: by the clicks that led to it, through the history, or by a new load. */
  private async reach(move: Move): Promise<Control | undefined> {
    const { page, plan } = this;
    const chain = chainOf(move);
    if (move.parent !== this.last) await page.clearTyped();
    const nearest = (): number => chain.findLastIndex(({ control }) => findOn(page.screen, control));
    if (page.screen.hasLayer && !chain[nearest()]?.control.isInLayer) await page.closeLayer();

    let control = await this.retrace(chain.slice(Math.max(0, nearest())));
    for (const { url } of chain.toReversed()) {
      if (control) return control;
      if (url !== page.screen.url && (await page.goBackTo(url)))
        control = await this.retrace(chain.slice(Math.max(0, nearest())));
    }
    if (control || !plan.isWorthALoad(move)) return control;
    this.patience.spend(move.view, CLICKS_OF_A_LOAD);
    await page.reopen();
    await this.awaitControls();
    await this.passBanner();
    control = await this.retrace(chain, true);
    if (!control) plan.dropNeighbours(move, page.screen);
    return control;
  }

  /** Makes each move but the last, and gives that one's control. */
  private async retrace(chain: readonly Move[], isFresh = false): Promise<Control | undefined> {
    const { page } = this;
    for (const [at, { control: wanted, view, needsScroll }] of chain.entries()) {
      // Where the way has been followed, the text beside a control may differ, as a time does.
      const find = (): Control | undefined =>
        findOn(page.screen, wanted) ??
        page.screen.controls.find(({ name }) => (isFresh || at > 0) && name === wanted.name);
      for (let scrolls = 0; needsScroll && scrolls < MAX_SCROLLS && !find(); scrolls++) await page.scroll();
      const control = find();
      if (!control || at === chain.length - 1) return control;
      this.patience.spend(view);
      await page.operate(control);
    }
    return undefined;
  }
}
