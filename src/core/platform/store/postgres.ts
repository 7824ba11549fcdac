import { type Dialect, PostgresDialect, type PostgresPool, type PostgresPoolClient } from 'kysely';
import type { Pool, PoolClient } from 'pg';
import { ParapetError } from '../../shared/support/errors.js';
import { asOutage, DatabaseLostError, retryDuringOutage } from './outage.js';

/** Shorter than a lease, so that a frozen process has released its locks when another takes over its work. */
const IDLE_TRANSACTION_MS = 15_000;

export interface PostgresOptions {
  /** Once open, queries wait a while for a database that is down. Otherwise they fail at once. */
  waitsOutOutages?: boolean;
  /** The process holds leases, so the server ends any of its transactions that stays idle. */
  holdsLeases?: boolean;
}

export async function postgresDialect(url: string, options: PostgresOptions = {}): Promise<Dialect> {
  if (!/^postgres(?:ql)?:\/\//i.test(url)) {
    throw new ParapetError('PARAPET_DATABASE_URL must be a URL that starts with postgres://');
  }
  const { default: pg } = await import('pg');
  const pool = new pg.Pool({
    connectionString: url,
    max: 4,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    idle_in_transaction_session_timeout: options.holdsLeases ? IDLE_TRANSACTION_MS : undefined,
  });
  // A dropped connection fails the query that uses it. Without a listener, this event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  // Reports a wrong address at once, with the driver's own error.
  (await pool.connect()).release();
  const wary: PostgresPool = { connect: async () => connectionOf(pool, options), end: () => pool.end() };
  return new PostgresDialect({ pool: wary });
}

/** Connects at its first query. With `waitsOutOutages`, reconnects where that cannot repeat a write or split a transaction. */
function connectionOf(pool: Pool, { waitsOutOutages }: PostgresOptions): PostgresPoolClient {
  let client: PoolClient | undefined;
  let isInTransaction = false;

  const release = (isBroken?: boolean | Error): void => {
    client?.release(isBroken);
    client = undefined;
  };
  const connect = async (): Promise<PoolClient> => {
    if (!client && isInTransaction) throw new DatabaseLostError('the connection ended within a transaction');
    const open: PoolClient =
      client ?? (await pool.connect().catch((error: unknown) => Promise.reject(asOutage(error))));
    client = open;
    return open;
  };
  const send = async (text: string, values: unknown[]): Promise<unknown> => {
    try {
      return await (await connect()).query(text, values);
    } catch (cause) {
      const error = asOutage(cause);
      if (error instanceof DatabaseLostError) release(true);
      throw error;
    }
  };
  const query = async (text: string, values: unknown[]): Promise<unknown> => {
    const begins = /^(?:begin|start transaction)\b/.test(text);
    const waits = waitsOutOutages && !isInTransaction;
    if (waits && !begins && !text.startsWith('select ')) await retryDuringOutage(connect);
    const isRepeatable = waits && (begins || text.startsWith('select '));
    const result = await (isRepeatable ? retryDuringOutage(() => send(text, values)) : send(text, values));
    isInTransaction = begins || (isInTransaction && text !== 'commit' && text !== 'rollback');
    return result;
  };
  // Kysely's other form of `query` is for cursors, which are not used.
  return { query: query as PostgresPoolClient['query'], release };
}
