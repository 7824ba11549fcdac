import { setTimeout as delay } from 'node:timers/promises';
import { Alarm } from '../../shared/support/alarm.js';
import type { Store } from '../store/store.js';
import { type CallbackAddress, formatCallback, LOOPBACK } from './address.js';
import { type Call, listen } from './listener.js';
import { isRelayed, ListenError, type Relay, relayedCalls, serverCallback, startRelay } from './relay.js';
import { Tokens } from './tokens.js';

const POLL_MS = 150;
/** Whoever has just taken a port needs a moment to say so in the store. */
const CLAIM_TRIES = 10;

/** A way for calls to reach one scan. */
export interface Line {
  address: CallbackAddress;
  /** How much later than the listener the scan may hear of a call. */
  lagMs: number;
  /** False once the process that listened for the scan has gone, and none has taken over. */
  isUp(): boolean;
  close(): Promise<void>;
}

/** Brings one scan its calls, whichever process of the installation has the port. */
export class Exchange {
  private readonly tokens: Tokens;
  private readonly prefix: string;

  constructor(
    private readonly store: Store,
    private readonly scanId: string,
  ) {
    this.tokens = new Tokens(store.vault);
    this.prefix = this.tokens.prefixOf(scanId);
  }

  newToken(): string {
    return this.tokens.issue(this.scanId);
  }

  serverAddress(): Promise<CallbackAddress | null> {
    return serverCallback(this.store.db);
  }

  /** A listener of the scan's own, on the port that an earlier run had if that is free. */
  async openOnLoopback(earlierPort: number, onCall: (call: Call) => void): Promise<Line> {
    const at = (port: number): CallbackAddress => ({ host: LOOPBACK, port, zone: null });
    const { port, close } = await listen(at(earlierPort), this.tokens, onCall)
      .catch(() => listen(at(0), this.tokens, onCall))
      .catch((error: unknown) => {
        throw new ListenError(at(0), error);
      });
    return { address: at(port), lagMs: 0, isUp: () => true, close: async () => close() };
  }

  /** Listens at an address, or leaves that to the process that does so already. A call may be given more than once. */
  async open(wanted: CallbackAddress, onCall: (call: Call) => void): Promise<Line> {
    const { db } = this.store;
    const take = (call: Call): boolean => {
      const isOwn = call.token.startsWith(this.prefix);
      if (isOwn) onCall(call);
      return isOwn;
    };
    const served = await this.serverAddress();
    const isServed = served !== null && formatCallback(served) === formatCallback(wanted);
    let relay = isServed ? undefined : await this.claim(wanted, take);

    const alarm = new Alarm();
    let isOpen = true;
    let pollsUnheard = 0;
    const collect = async (): Promise<void> => (await relayedCalls(db, this.prefix)).forEach(onCall);
    const keepUp = async (): Promise<void> => {
      while (isOpen) {
        await alarm.wait(POLL_MS);
        // The scan that has the port may end before this one.
        if (!isServed) relay ??= await startRelay(this.store, wanted, { take }).catch(() => undefined);
        await collect().catch(() => {});
        const isHeard = relay !== undefined || (await isRelayed(db, wanted).catch(() => true));
        pollsUnheard = isHeard ? 0 : pollsUnheard + 1;
      }
    };
    await collect().catch(() => {});
    const ended = keepUp();
    return {
      address: relay?.address ?? wanted,
      lagMs: relay ? 0 : 3 * POLL_MS,
      isUp: () => pollsUnheard < CLAIM_TRIES,
      async close() {
        isOpen = false;
        alarm.ring();
        await ended;
        await relay?.close();
      },
    };
  }

  /** Undefined if another listener of the installation has the port. Targets are never sent to a stranger's. */
  private async claim(address: CallbackAddress, take: (call: Call) => boolean): Promise<Relay | undefined> {
    for (let tries = 1; ; tries++) {
      try {
        return await startRelay(this.store, address, { take });
      } catch (error) {
        if (!(error instanceof ListenError && error.isInUse) || tries === CLAIM_TRIES) throw error;
        if (await isRelayed(this.store.db, address)) return undefined;
        await delay(POLL_MS);
      }
    }
  }
}
