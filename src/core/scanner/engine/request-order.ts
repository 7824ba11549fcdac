import type { Http } from '../../platform/net/http/client.js';
import type { Burst, SendOptions } from '../../platform/net/http/send-options.js';
import { HttpWrapper } from '../../platform/net/http/wrapper.js';
import type { HttpRequest, HttpResponse } from '../../platform/net/http-message.js';
import { type Release, Semaphore, WaitingLine } from '../../shared/support/semaphore.js';
import type { Plan } from './plan.js';
import type { Priority, Task } from './step.js';

const RANKS: Record<Priority, number> = { first: 0, normal: 1, late: 2, last: 3 };
/** How many turns a task gets for each turn of one that ranks just below it. */
const LEAD = { byValue: 12, shared: 1.5 };
/** Requests in flight. A distant host gets as many as it takes to keep up this rate. */
const WIDTH = { min: 10, max: 64, perSecond: 250 };
/** Under a rate, requests beyond twice what it takes would only queue in the gate, ahead of better ones. */
const WIDTH_AT_RATE = { min: 3, spare: 2 };
/** The weight of the latest response in a host's usual time. */
const SMOOTHING = 0.1;
const MIN_LAPSE_MS = 500;
/** What opening a tab counts as. */
const TURNS_OF_A_TAB = 2;

type Ranked = Pick<Task<unknown>, 'priority'>;

/** Requests with a deadline of their own, such as those that put a form's values back. */
const URGENT: Ranked = { priority: 'first' };

/** What is left of units that have given way to more promising ones. */
const DEFERRED: Ranked = { priority: 'late' };

/** The requests of one task to one host. */
interface Flow {
  rank: number;
  line: WaitingLine<Release>;
  /** The virtual time of its last turn. */
  servedAt: number;
  inFlight: number;
}

/** Weighted fair queuing of the requests to one host: a task waits only while others keep the host busy. */
class HostTurns {
  private readonly flows = new Map<Ranked, Flow>();
  private readonly soleUse = new Semaphore(1);
  private virtualTime = 0;
  private inFlight = 0;
  private waiting = 0;
  /** The requests in flight, by the period in which they began. Older ones hang, and hold up no other. */
  private recent: [{ count: number }, { count: number }] = [{ count: 0 }, { count: 0 }];
  private lapse: NodeJS.Timeout | undefined;
  private sole: { onQuiet(): void } | undefined;
  private fastestMs = Infinity;
  private usualMs: number | undefined;

  constructor(private readonly order: RequestOrder) {}

  take(task: Ranked, signal: AbortSignal): Release | Promise<Release> {
    const flow = this.flowOf(task);
    if (this.waiting === 0 && this.hasRoomFor(flow)) return this.begin(flow);
    if (flow.line.isEmpty) flow.servedAt = Math.max(flow.servedAt, this.virtualTime);
    this.waiting++;
    this.watchForHangs();
    return flow.line.join(signal).finally(() => {
      this.waiting--;
      this.admit();
    });
  }

  noteResponse({ elapsedMs }: HttpResponse): void {
    this.fastestMs = Math.min(this.fastestMs, elapsedMs);
    this.usualMs = SMOOTHING * elapsedMs + (1 - SMOOTHING) * (this.usualMs ?? elapsedMs);
  }

  async alone<Result>(work: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const release = await this.soleUse.acquire(signal);
    try {
      await new Promise<void>((onQuiet) => {
        this.sole = { onQuiet };
        this.watchForHangs();
        this.admit();
      });
      return await work();
    } finally {
      this.sole = undefined;
      this.admit();
      release();
    }
  }

  private flowOf(task: Ranked): Flow {
    const known = this.flows.get(task);
    if (known) return known;
    const rank = RANKS[task.priority ?? 'normal'];
    const flow = { rank, line: new WaitingLine<Release>(), servedAt: 0, inFlight: 0 };
    this.flows.set(task, flow);
    return flow;
  }

  private get busy(): number {
    return this.recent[0].count + this.recent[1].count;
  }

  /** A task that has the host to itself keeps to its own limits alone. */
  private hasRoomFor(flow: Flow, isOnlyWaiter = true): boolean {
    if (this.sole) return false;
    if (isOnlyWaiter && flow.inFlight === this.inFlight) return true;
    return this.busy < this.width;
  }

  private get width(): number {
    const { maxWidth, rate } = this.order;
    if (this.usualMs === undefined) return Math.min(maxWidth, WIDTH.min);
    const toKeepUp = Math.max(WIDTH.min, (WIDTH.perSecond * this.fastestMs) / 1000);
    const atRate = Math.max(WIDTH_AT_RATE.min, (WIDTH_AT_RATE.spare * rate * (this.usualMs || 1)) / 1000);
    return Math.min(maxWidth, toKeepUp, atRate);
  }

  private begin(flow: Flow): Release {
    const [period] = this.recent;
    const count = (change: number): void => {
      period.count += change;
      flow.inFlight += change;
      this.inFlight += change;
    };
    count(1);
    return () => {
      count(-1);
      if (this.waiting > 0 || this.sole) this.admit();
    };
  }

  private admit(): void {
    if (this.busy === 0) this.sole?.onQuiet();
    const { lead } = this.order;
    const dueAt = (flow: Flow): number => flow.servedAt + lead ** flow.rank;
    for (;;) {
      const waiters = [...this.flows.values()].filter(({ line }) => !line.isEmpty);
      const [next] = waiters.sort((a, b) => dueAt(a) - dueAt(b));
      if (!next || !this.hasRoomFor(next, waiters.length === 1)) return;
      next.servedAt = dueAt(next);
      this.virtualTime = Math.max(this.virtualTime, next.servedAt);
      next.line.admitNext(this.begin(next));
    }
  }

  private watchForHangs(): void {
    this.lapse ??= setTimeout(() => {
      this.lapse = undefined;
      this.recent = [{ count: 0 }, this.recent[0]];
      this.admit();
      if (this.waiting > 0 || this.sole) this.watchForHangs();
    }, this.order.lapseMs).unref();
  }
}

/** Orders a scan's requests to each host by the priority of their tasks. */
export class RequestOrder {
  readonly rate: number;
  readonly maxWidth: number;
  /** After one or two of these, a request counts as hanging. Waiting for a low rate is no hang. */
  readonly lapseMs: number;
  lead = LEAD.byValue;
  private readonly hosts = new Map<string, HostTurns>();

  constructor({ rates, concurrency }: Pick<Plan, 'rates' | 'concurrency'>) {
    const rate = Math.min(rates.rate ?? Infinity, rates.globalRate ?? Infinity);
    this.rate = rate;
    this.maxWidth = Math.min(WIDTH.max, concurrency ?? Infinity, Math.ceil(rate));
    this.lapseMs = Math.max(MIN_LAPSE_MS, (2000 * WIDTH.min) / rate);
  }

  /** From now on every task gets a good share, whatever its priority. */
  share(): void {
    this.lead = LEAD.shared;
  }

  of(host: string): HostTurns {
    const turns = this.hosts.get(host) ?? new HostTurns(this);
    this.hosts.set(host, turns);
    return turns;
  }
}

function unbracketed({ hostname }: URL): string {
  return hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
}

/** Counts what one task sends, and how many of its requests are waiting for their turn. */
export interface RequestCounts {
  sent: number;
  waiting: number;
  inFlight: number;
}

/** Sends one unit's requests in their turn. */
export class OrderedHttp extends HttpWrapper {
  private isAlone = false;
  private isDeferred = false;

  constructor(
    http: Http,
    private readonly order: RequestOrder,
    private readonly task: Task<unknown>,
    private readonly counts: RequestCounts,
    private readonly signal: AbortSignal,
  ) {
    super(http);
  }

  async send(request: HttpRequest, options?: SendOptions): Promise<HttpResponse> {
    const turns = this.order.of(unbracketed(request.url));
    const own = options?.signal;
    // An open tab runs against the clock.
    const skipsLine = this.isAlone || this.task.usesBrowser;
    const turn = skipsLine ? undefined : turns.take(own ? URGENT : this.ranked, own ?? this.signal);
    const release = turn instanceof Promise ? await this.waitFor(turn) : turn;
    this.counts.sent++;
    this.counts.inFlight++;
    try {
      const response = await this.http.send(request, options);
      turns.noteResponse(response);
      return response;
    } finally {
      this.counts.inFlight--;
      release?.();
    }
  }

  /** A burst is on one connection, and takes one turn. */
  override async sendBurst(urls: readonly URL[], options?: SendOptions): Promise<Burst> {
    const turn = urls[0] && this.order.of(unbracketed(urls[0])).take(this.ranked, this.signal);
    const release = turn instanceof Promise ? await this.waitFor(turn) : turn;
    this.counts.inFlight++;
    try {
      const burst = await this.http.sendBurst(urls, options);
      this.counts.sent += burst.statuses.size;
      return burst;
    } finally {
      this.counts.inFlight--;
      release?.();
    }
  }

  defer(): void {
    this.isDeferred = true;
  }

  private get ranked(): Ranked {
    return this.isDeferred && this.task.priority === 'first' ? DEFERRED : this.task;
  }

  /** A unit that uses the browser waits once, before it opens its tab. */
  async awaitTab(host: string): Promise<void> {
    for (let turn = 0; turn < TURNS_OF_A_TAB; turn++)
      (await this.waitFor(this.order.of(host).take(this.task, this.signal)))();
  }

  alone<Result>(url: URL, work: () => Promise<Result>, signal = this.signal): Promise<Result> {
    return this.order.of(unbracketed(url)).alone(() => {
      this.isAlone = true;
      return work().finally(() => {
        this.isAlone = false;
      });
    }, signal);
  }

  private async waitFor(turn: Release | Promise<Release>): Promise<Release> {
    this.counts.waiting++;
    try {
      return await turn;
    } finally {
      this.counts.waiting--;
    }
  }
}
