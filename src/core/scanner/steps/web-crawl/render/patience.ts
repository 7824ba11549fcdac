/** In clicks. A page that the server has drawn has little to hide, and there are many of them. */
const BOUNDS = {
  page: { idleOnView: 20, idle: 20, inAll: 80 },
  shell: { idleOnView: 25, idle: 80, inAll: 600 },
};
/** In time-outs of a request. */
const TIMEOUTS = { idle: 3, inAll: 30 };
/** What loading the page again counts as. */
export const CLICKS_OF_A_LOAD = 4;

/** Bounds the work on one page. It goes on for as long as it brings news: a new read, or a new link. */
export class Patience {
  private readonly bounds: (typeof BOUNDS)['page'];
  private readonly idleOnViews = new Map<string, number>();
  private readonly startedAt = performance.now();
  private newsAt = this.startedAt;
  private idle = 0;
  private inAll = 0;

  constructor(
    isShell: boolean,
    private readonly timeoutMs: number,
  ) {
    this.bounds = isShell ? BOUNDS.shell : BOUNDS.page;
  }

  spend(view: string, clicks = 1): void {
    this.idleOnViews.set(view, (this.idleOnViews.get(view) ?? 0) + clicks);
    this.idle += clicks;
    this.inAll += clicks;
  }

  renew(view: string): void {
    this.idleOnViews.delete(view);
    this.idle = 0;
    this.newsAt = performance.now();
  }

  /** @param leadsOn The control is a tab or a link, and so is likelier to bring news than any other. */
  allows(view: string, leadsOn: boolean): boolean {
    const { bounds, idle } = this;
    if (this.isAtAnEnd) return false;
    if (leadsOn) return idle < 2 * bounds.idle;
    const isLate = performance.now() - this.newsAt > TIMEOUTS.idle * this.timeoutMs;
    return !isLate && idle < bounds.idle && (this.idleOnViews.get(view) ?? 0) < bounds.idleOnView;
  }

  /** For coverage, where controls were left. */
  get reason(): string {
    return this.isAtAnEnd
      ? `The browser makes at most ${this.bounds.inAll} clicks on such a page, for ${(TIMEOUTS.inAll * this.timeoutMs) / 1000} s`
      : 'The browser stops clicking through a view once that brings no new request';
  }

  private get isAtAnEnd(): boolean {
    return (
      this.inAll >= this.bounds.inAll || performance.now() - this.startedAt > TIMEOUTS.inAll * this.timeoutMs
    );
  }
}
