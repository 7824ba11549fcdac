const OVERDUE_MS = 3000;
/** Without a response for this long, what is still awaited hangs, and the lull ends. */
const SILENCE_MS = 1500;

interface Awaited {
  sentAt: number;
}

interface OriginState {
  /** The requests without a response that no lull has been for, the oldest first. */
  awaited: Set<Awaited>;
  lull?: { over: Promise<void>; resume(): void; silence: NodeJS.Timeout };
}

/**
 * A server with few threads, such as Puma, accepts no new connection while its open ones keep it busy, and a request
 * on a new one times out. So once a request is overdue, no other is sent until those in flight have been answered.
 */
export class Lulls {
  private readonly origins = new Map<string, OriginState>();

  /** Gives a promise only if the next request has to wait. */
  before(origin: string): Promise<void> | undefined {
    const state = this.origins.get(origin);
    if (!state || state.lull) return state?.lull?.over;
    const [oldest] = state.awaited;
    if (!oldest || performance.now() - oldest.sentAt < OVERDUE_MS) return undefined;

    let resume = (): void => {};
    const over = new Promise<void>((resolve) => {
      resume = resolve;
    });
    state.lull = { over, resume, silence: setTimeout(() => this.forget(origin, state), SILENCE_MS) };
    return over;
  }

  /** Call the result when the response begins, or the request fails. */
  sent(origin: string, sentAt: number): () => void {
    const state = this.origins.get(origin) ?? { awaited: new Set() };
    const request = { sentAt };
    this.origins.set(origin, state);
    state.awaited.add(request);
    return () => {
      if (!state.awaited.delete(request)) return;
      if (state.awaited.size === 0) this.forget(origin, state);
      else state.lull?.silence.refresh();
    };
  }

  private forget(origin: string, { awaited, lull }: OriginState): void {
    this.origins.delete(origin);
    awaited.clear();
    clearTimeout(lull?.silence);
    lull?.resume();
  }
}
