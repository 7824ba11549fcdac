import * as z from 'zod';
import {
  type CallbackAddress,
  formatCallback,
  isLoopback,
  isOwnAddress,
} from '../../platform/callbacks/address.js';
import type { Exchange, Line } from '../../platform/callbacks/exchange.js';
import { type Call, callSchema } from '../../platform/callbacks/listener.js';
import { ListenError } from '../../platform/callbacks/relay.js';
import { type Reply, replyTo } from '../../platform/callbacks/tokens.js';
import type { Gate } from '../../platform/net/gate.js';
import { destinationOf, formatEndpoint } from '../../platform/net/host.js';
import { clockMs } from '../../platform/store/clock.js';
import { unlessAborted } from '../../shared/support/abort.js';
import { Alarm } from '../../shared/support/alarm.js';
import type { Notebook } from './notebook.js';
import type { Plan } from './plan.js';

const TOPICS = { port: 'callback ports', unanswered: 'unanswered callbacks', late: 'late calls' };
const MAX_UNANSWERED = 20_000;

const IS_OFF =
  'Not tested: it needs the callback listener, which is on only for loopback targets and with --callback';
const IS_ELSEWHERE =
  'Not tested: --callback names a loopback address, which for this target is not the machine of the scan';

/** A check cannot run for want of a listener. That leaves the scan complete, unless the listener failed to start. */
export class NoListener extends Error {
  constructor(
    message: string,
    readonly status: 'skipped' | 'failed' = 'skipped',
  ) {
    super(message);
  }
}

const timedCallSchema = callSchema.extend({
  /** Since its URL was issued. */
  delayMs: z.number(),
  /** It came from this machine, for a target on this machine. */
  isLocal: z.boolean(),
});
export type TimedCall = z.infer<typeof timedCallSchema>;

/** The unit that a late call starts. That unit finds the call by `lateCall(label)`. */
const followUpSchema = z.object({ label: z.string(), task: z.string(), input: z.unknown() });
export type FollowUp = z.infer<typeof followUpSchema>;

/** The host is with its port: another port may lead into a container, which has a network of its own. */
const issuedSchema = z.object({ host: z.string(), atMs: z.number(), isTargetLocal: z.boolean() });
type Issued = z.infer<typeof issuedSchema>;

const unansweredSchema = issuedSchema.extend({ followUp: followUpSchema });

/** A URL of the listener, for one probe. */
export interface Callback {
  url: string;
  /** The URL without its scheme. */
  address: string;
  /** Its host name is its own, so a lookup counts as a call. */
  hasDns: boolean;
  /** What the listener answers. To the URL with `.dtd` after it, the answer is empty. */
  reply: Reply;
  /** Resolves at the first HTTP request or when the time is up, with the first call of each protocol. */
  calls(waitMs: number, signal: AbortSignal): Promise<TimedCall[]>;
  /** For a probe that got no call: says what a later one starts, in this run or in a later one. */
  onLateCall(followUp: FollowUp): void;
}

interface Pending extends Issued {
  calls: TimedCall[];
  alarm: Alarm;
}

interface Scan {
  plan: Plan;
  gate: Gate;
  notes: Notebook;
}

/** The scan's callback listener. It starts when a probe first needs it. */
export class Callbacks {
  private named: Promise<Line | undefined> | undefined;
  private onLoopback: Promise<Line> | undefined;
  private readonly pending = new Map<string, Pending>();
  private readonly hostsThatCalled = new Set<string>();
  /** The address that probes have named, while it is not known that any target can reach it. */
  private unproven: CallbackAddress | undefined;
  private wasOff = false;
  private start: ((followUp: FollowUp) => void) | undefined;

  constructor(
    private readonly scan: Scan,
    private readonly exchange: Exchange,
  ) {}

  /** Listens at once where the user has named an address, or probes of an earlier run may still be answered. */
  async open(): Promise<void> {
    const { plan, notes } = this.scan;
    const isAwaiting = notes.on(TOPICS.unanswered).size > 0;
    await Promise.allSettled([
      (plan.callback || isAwaiting) && this.namedLine(),
      isAwaiting && notes.on(TOPICS.port).size > 0 && this.loopbackLine(),
    ]);
  }

  /** Says who starts the units of late calls, those that have come already included. A unit starts only once. */
  deliverTo(start: ((followUp: FollowUp) => void) | undefined): void {
    this.start = start;
    const { notes } = this.scan;
    for (const noted of start ? notes.on(TOPICS.late).values() : []) {
      const followUp = this.unanswered(timedCallSchema.parse(JSON.parse(noted)))?.followUp;
      if (followUp) start?.(followUp);
    }
  }

  /** Throws `NoListener` where the listener is off for this target. */
  async assertOn(target: URL): Promise<void> {
    await this.lineFor(destinationOf(target).host);
  }

  /** Throws as `assertOn` does. */
  async issue(target: URL): Promise<Callback> {
    const { line, isTargetLocal } = await this.lineFor(destinationOf(target).host);
    const token = this.exchange.newToken();
    const issued: Issued = { host: target.host, atMs: clockMs(), isTargetLocal };
    const pending: Pending = { ...issued, calls: [], alarm: new Alarm() };
    this.pending.set(token, pending);
    if (!isTargetLocal) this.unproven = line.address;

    const { zone, port } = line.address;
    const address = `${formatEndpoint({ host: zone ? `${token}.${zone.host}` : line.address.host, port })}/${token}`;
    return {
      url: `http://${address}`,
      address,
      hasDns: zone !== null,
      reply: replyTo(token),
      async calls(waitMs, signal) {
        const endsAt = performance.now() + waitMs + line.lagMs;
        const isWaiting = (): boolean =>
          performance.now() < endsAt && !pending.calls.some(({ protocol }) => protocol === 'http');
        while (isWaiting()) {
          await unlessAborted(pending.alarm.wait(endsAt - performance.now()), signal).catch((error) => {
            pending.alarm.ring();
            throw error;
          });
        }
        return [...pending.calls];
      },
      onLateCall: (followUp) => {
        this.pending.delete(token);
        const value = JSON.stringify({ ...issued, followUp });
        this.scan.notes.write({ topic: TOPICS.unanswered, key: token, value }, MAX_UNANSWERED);
        for (const call of pending.calls) this.receive(call);
      },
    };
  }

  lateCall(label: string): TimedCall | undefined {
    const noted = this.scan.notes.on(TOPICS.late).get(label);
    return noted === undefined ? undefined : timedCallSchema.parse(JSON.parse(noted));
  }

  /**
   * Whether a target is known to reach the listener, so that its silence means something.
   * @param wasLocal It has called from this machine before.
   */
  async isReachableFrom(target: URL, wasLocal: boolean): Promise<boolean> {
    if (this.hostsThatCalled.has(target.host)) return true;
    const { line, isTargetLocal } = await this.lineFor(destinationOf(target).host);
    return wasLocal && isTargetLocal && isOwnAddress(line.address.host) && line.address.zone === null;
  }

  /** For the end of a scan. */
  get notice(): string | undefined {
    if (this.scan.plan.retests) return undefined;
    if (this.wasOff) return 'Blind flaws such as SSRF were not tested beyond loopback. They need --callback.';
    if (!this.unproven || this.hostsThatCalled.size > 0) return undefined;
    return `No target called the listener at ${formatCallback(this.unproven)}. That is as it should be, unless a firewall keeps targets from it: then blind flaws were missed.`;
  }

  async close(): Promise<void> {
    for (const line of [this.named, this.onLoopback])
      await line?.then((open) => open?.close()).catch(() => {});
  }

  private async lineFor(host: string): Promise<{ line: Line; isTargetLocal: boolean }> {
    const { plan, gate } = this.scan;
    const addresses = await gate.addressesOf(host);
    // Behind a proxy elsewhere, a loopback address is that machine's.
    const isDirect = plan.proxy === null || isLoopback(plan.proxy.host) || plan.proxy.host === 'localhost';
    const isTargetLocal = isDirect && addresses.every(isOwnAddress);
    const needsNoAddress = plan.callback === null && isDirect && addresses.every(isLoopback);
    const line = await (needsNoAddress ? this.loopbackLine() : this.namedLine()).catch((error: unknown) => {
      throw error instanceof ListenError ? new NoListener(error.message, 'failed') : error;
    });
    this.wasOff ||= !line;
    if (!line) throw new NoListener(IS_OFF);
    if (!line.isUp())
      throw new NoListener(`Nothing listens at ${formatCallback(line.address)} any more`, 'failed');
    // The target would call a port of its own, on which anything may listen.
    if (isLoopback(line.address.host) && !isTargetLocal) throw new NoListener(IS_ELSEWHERE);
    return { line, isTargetLocal };
  }

  private namedLine(): Promise<Line | undefined> {
    const open = async (address: CallbackAddress | null): Promise<Line | undefined> =>
      address ? this.keptOut(await this.exchange.open(address, this.receive)) : undefined;
    const { callback } = this.scan.plan;
    this.named ??= callback ? open(callback) : this.exchange.serverAddress().then(open);
    return this.named;
  }

  private loopbackLine(): Promise<Line> {
    const { notes } = this.scan;
    const open = async (): Promise<Line> => {
      const earlierPort = Number([...notes.on(TOPICS.port).keys()].at(-1) ?? 0);
      const line = await this.exchange.openOnLoopback(earlierPort, this.receive);
      notes.write({ topic: TOPICS.port, key: String(line.address.port), value: '' }, Infinity);
      return this.keptOut(line);
    };
    this.onLoopback ??= open();
    return this.onLoopback;
  }

  /** A page may link to a probe's URL, and the scan must not make the call itself. */
  private keptOut(line: Line): Line {
    const { host, port, zone } = line.address;
    const ports = new Set([port]);
    this.scan.gate.scope.keepOut({ host, ports });
    if (zone) this.scan.gate.scope.keepOut({ under: zone.host });
    return line;
  }

  private unanswered({ token }: Call): z.infer<typeof unansweredSchema> | undefined {
    const noted = this.scan.notes.on(TOPICS.unanswered).get(token);
    return noted === undefined ? undefined : unansweredSchema.parse(JSON.parse(noted));
  }

  private readonly receive = (call: Call): void => {
    const { notes } = this.scan;
    const pending = this.pending.get(call.token);
    const unanswered = pending ? undefined : this.unanswered(call);
    const issued = pending ?? unanswered;
    if (!issued) return;
    const timed: TimedCall = {
      ...call,
      delayMs: Math.max(0, call.atMs - issued.atMs),
      isLocal: issued.isTargetLocal && isOwnAddress(call.from),
    };
    if (call.protocol === 'http') this.hostsThatCalled.add(issued.host);

    if (pending && !pending.calls.some(({ protocol }) => protocol === call.protocol)) {
      pending.calls.push(timed);
      pending.alarm.ring();
    } else if (unanswered && !notes.on(TOPICS.late).has(unanswered.followUp.label)) {
      notes.write(
        { topic: TOPICS.late, key: unanswered.followUp.label, value: JSON.stringify(timed) },
        Infinity,
      );
      this.start?.(unanswered.followUp);
    }
  };
}
