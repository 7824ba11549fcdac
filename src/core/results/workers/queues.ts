import { CompiledQuery, sql } from 'kysely';
import type PgBoss from 'pg-boss';
import type { Database } from '../../platform/store/sql.js';

/** pg-boss allows less than a day. A job that outlasts it runs on: its lease is its heartbeat. */
const EXPIRY_HOURS = 23;

/** The jobs of scans in pg-boss, in one queue for each worker label. Each change is made in the caller's transaction. */
export class ScanQueues {
  static async open(db: Database, url: string, onError: (error: unknown) => void): Promise<ScanQueues> {
    const { default: Boss } = await import('pg-boss');
    const { rows } = await sql<{ name: string }>`select current_schema() as name`.execute(db);
    // Installations in several schemas of one database must not share a queue.
    const schema = `parapet_queue_${rows[0]?.name}`.toLowerCase().replace(/\W/g, '_').slice(0, 50);
    const boss = new Boss({ connectionString: url, schema, max: 1, schedule: false });
    boss.on('error', onError);
    return new ScanQueues(await boss.start());
  }

  private constructor(private readonly boss: PgBoss) {}

  create(name: string): Promise<void> {
    return this.boss.createQueue(name);
  }

  /** Returns the job's id. The higher priority is taken first. */
  async offer(trx: Database, name: string, priority: number, delaySeconds: number): Promise<string> {
    const options = { priority, retryLimit: 0, expireInHours: EXPIRY_HOURS, startAfter: delaySeconds };
    const id = await this.boss.send(name, {}, { ...options, ...within(trx) });
    if (id === null) throw new Error(`There is no queue ${name}`);
    return id;
  }

  async take(trx: Database, name: string): Promise<string | undefined> {
    return (await this.boss.fetch(name, within(trx)))[0]?.id;
  }

  async remove(trx: Database, name: string, id: string): Promise<void> {
    await this.boss.deleteJob(name, id, within(trx));
  }

  close(): Promise<void> {
    return this.boss.stop({ graceful: false, wait: true });
  }
}

function within(trx: Database): PgBoss.ConnectionOptions {
  return { db: { executeSql: (text, values) => trx.executeQuery(CompiledQuery.raw(text, values)) } };
}
