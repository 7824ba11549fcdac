import type { ChildProcess } from 'node:child_process';
import { onAbort } from '../../core/shared/support/abort.js';
import { reviveError } from '../../core/shared/support/errors.js';
import { Semaphore } from '../../core/shared/support/semaphore.js';
import type { CallOrder, CallOutcome, FromCallProcess, ToCallProcess } from './call-messages.js';
import { endOf, type Parent, spawnProcess } from './spawn.js';

/** An idle process gives back the memory that a large report took. */
const IDLE_MS = 120_000;

/** A call that was given up may hang, as on a pattern of the user's that never ends. */
const GIVE_UP_MS = 30_000;

/** Processes for heavy calls, started when they are needed. */
export class CallPool {
  private readonly all = new Set<ChildProcess>();
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();
  private readonly turns: Semaphore;

  constructor(
    size: number,
    private readonly parent: Parent,
    private readonly dispatch: (scanId: string) => void,
  ) {
    this.turns = new Semaphore(size);
  }

  /** Resolves once the response is in its file. */
  async call(order: CallOrder, signal: AbortSignal): Promise<Extract<CallOutcome, { kind: 'done' }>> {
    const release = await this.turns.acquire(signal);
    try {
      const outcome = await this.ask(this.take(), order, signal);
      if (outcome.kind === 'done') return outcome;
      throw outcome.kind === 'refused' ? reviveError(outcome.error) : new Error(outcome.stack);
    } finally {
      release();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((child) => Promise.all([endOf(child), child.kill('SIGKILL')])));
  }

  private take(): ChildProcess {
    const [waiting] = this.idle.keys();
    if (waiting) return this.wake(waiting);
    const child = spawnProcess('call-process', [], this.parent);
    this.all.add(child);
    void endOf(child).then(() => this.all.delete(this.wake(child)));
    return child;
  }

  private wake(child: ChildProcess): ChildProcess {
    clearTimeout(this.idle.get(child));
    this.idle.delete(child);
    return child;
  }

  private ask(child: ChildProcess, order: CallOrder, signal: AbortSignal): Promise<CallOutcome> {
    const send = (message: ToCallProcess): unknown => child.send(message, () => {});
    return new Promise((resolve) => {
      let lastResort: NodeJS.Timeout | undefined;
      const stopListening = onAbort(signal, () => {
        send('abort');
        lastResort = setTimeout(() => child.kill('SIGKILL'), GIVE_UP_MS);
      });
      const finish = (outcome: CallOutcome): void => {
        stopListening();
        clearTimeout(lastResort);
        child.off('message', onMessage).off('close', onClose);
        resolve(outcome);
      };
      const onClose = (): void => finish({ kind: 'failed', stack: `The process of ${order.name} ended` });
      const onMessage = (message: FromCallProcess): void => {
        if (message.kind === 'dispatch') {
          this.dispatch(message.scanId);
          return;
        }
        this.idle.set(child, setTimeout(() => this.wake(child).kill(), IDLE_MS).unref());
        finish(message);
      };
      child.on('message', onMessage).once('close', onClose);
      try {
        send(order);
      } catch {
        // Serialising the input overflowed the stack. The process has received nothing, and is free for the next call.
        onMessage({
          kind: 'refused',
          error: { code: 'invalid', message: 'The request is nested too deeply.' },
        });
      }
    });
  }
}
