import type { FastifyReply } from 'fastify';
import { LIMITS } from '../../core/shared/catalogue/limits.js';
import { onAbort } from '../../core/shared/support/abort.js';
import { Semaphore } from '../../core/shared/support/semaphore.js';

/** A JSON body is held whole in memory, so each user's large ones are read one at a time. */
export class LargeBodies {
  private readonly turns = new Map<string, Semaphore>();

  async waitForTurn(reply: FastifyReply, userId: string): Promise<void> {
    const { 'content-length': length, 'transfer-encoding': encoding } = reply.request.headers;
    if (encoding === undefined && Number(length ?? 0) <= LIMITS.requestBytes) return;
    const turn = this.turns.get(userId) ?? new Semaphore(1);
    this.turns.set(userId, turn);

    const over = signalOfClose(reply);
    onAbort(over, await turn.acquire(over));
  }
}

/** Aborts when the reply has been sent, or its reader has left. */
export function signalOfClose({ raw }: FastifyReply): AbortSignal {
  const closed = new AbortController();
  if (raw.destroyed) closed.abort();
  raw.once('close', () => closed.abort());
  return closed.signal;
}
