import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, messageOf } from '../../shared/support/errors.js';

const PATIENCE_MS = 60_000;
const PAUSE_MS = 250;

/** The network's, and PostgreSQL's for a broken connection, a shutdown or start, no room, and a frozen transaction. */
const LOST_CODES =
  /^(?:E(?:CONN\w+|PIPE|TIMEDOUT|\w+UNREACH|AI_AGAIN|NOTFOUND|NOENT)|08...|57P0[1-3]|53300|25P03)$/;
const LOST_WORDS = /Connection terminated|not queryable|timeout exceeded when trying to connect/;

/** No `ParapetError`, since it says nothing of what was asked: the same may work a moment later. */
export class DatabaseLostError extends Error {
  override name = 'DatabaseLostError';

  constructor(detail: string) {
    super(`The database cannot be reached: ${detail}.`);
  }
}

/** An error of the PostgreSQL driver, as a `DatabaseLostError` if that is what it tells. */
export function asOutage(error: unknown): unknown {
  const code = codeOf(error) ?? '';
  const isLost = LOST_CODES.test(code) || LOST_WORDS.test(messageOf(error));
  return isLost && !(error instanceof DatabaseLostError)
    ? new DatabaseLostError(messageOf(error) || code)
    : error;
}

/** Tries again for a minute while the database is away. Only for work that is safe to repeat. */
export async function outlast<Result>(work: (isRepeated: boolean) => Promise<Result>): Promise<Result> {
  const giveUpAt = performance.now() + PATIENCE_MS;
  for (let isRepeated = false; ; isRepeated = true) {
    try {
      return await work(isRepeated);
    } catch (error) {
      const isDeadlock = codeOf(error) === '40P01';
      if (!(error instanceof DatabaseLostError || isDeadlock) || performance.now() > giveUpAt) throw error;
      await delay(PAUSE_MS);
    }
  }
}
