import { setTimeout as delay } from 'node:timers/promises';
import { codeOf, messageOf } from '../../shared/support/errors.js';

const MAX_OUTAGE_MS = 60_000;
const PAUSE_MS = 250;

/** Network error codes, and PostgreSQL's for a broken connection, a shutdown or start, no resources, and an idle transaction. */
const LOST_CODES =
  /^(?:E(?:CONN\w+|PIPE|TIMEDOUT|\w+UNREACH|AI_AGAIN|NOTFOUND|NOENT)|08...|57P0[1-3]|53300|25P03)$/;
const LOST_WORDS = /Connection terminated|not queryable|timeout exceeded when trying to connect/;

/** Not a `ParapetError`, since the request was valid and may succeed a moment later. */
export class DatabaseLostError extends Error {
  override name = 'DatabaseLostError';

  constructor(detail: string) {
    super(`The database cannot be reached: ${detail}.`);
  }
}

/** Converts an error of the PostgreSQL driver to a `DatabaseLostError` if it means an outage. */
export function asOutage(error: unknown): unknown {
  const code = codeOf(error) ?? '';
  const isLost = LOST_CODES.test(code) || LOST_WORDS.test(messageOf(error));
  return isLost && !(error instanceof DatabaseLostError)
    ? new DatabaseLostError(messageOf(error) || code)
    : error;
}

/** Retries for a minute while the database is down. Only for idempotent work. */
export async function retryDuringOutage<Result>(
  work: (isRepeated: boolean) => Promise<Result>,
): Promise<Result> {
  const giveUpAt = performance.now() + MAX_OUTAGE_MS;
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
