import { type Dialect, PostgresDialect } from 'kysely';
import { ParapetError } from '../support/errors.js';

export async function postgresDialect(url: string): Promise<Dialect> {
  if (!/^postgres(?:ql)?:\/\//i.test(url)) {
    throw new ParapetError('PARAPET_DATABASE_URL must be a URL that starts with postgres://');
  }
  const { default: pg } = await import('pg');
  const pool = new pg.Pool({ connectionString: url, max: 4, connectionTimeoutMillis: 10_000 });
  // A dropped connection fails the query that uses it; unheard, the event would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return new PostgresDialect({ pool });
}
