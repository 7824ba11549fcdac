import {
  ColumnNode,
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  ReferenceNode,
  type RootOperationNode,
  type TransactionSettings,
  UpdateQueryNode,
} from 'kysely';
import type { Topic } from '../../../shared/contracts/changes.js';
import type { Tables } from '../schema.js';
import type { Database } from '../sql.js';
import { type Announcement, TABLE_TOPICS } from './topics.js';

type Listener = (topic: Topic, audience: string) => void;

const WRITE = /^\s*(?:insert into|update|delete from) "?(\w+)/;
const MUTE = CompiledQuery.raw('select 1');

/** Announces nothing more of this transaction. For bulk writes that no one sees until a later, announced one. */
export async function mute(trx: Database): Promise<void> {
  await trx.executeQuery(MUTE);
}

/**
 * Tells the listener of every committed write, whatever code made it. Each statement is asked to return the audience
 * of its rows, so one that changes no row announces nothing.
 */
export function announcing(dialect: Dialect, listener: Listener): Dialect {
  return {
    createDriver: () => new AnnouncingDriver(dialect.createDriver(), listener),
    createAdapter: () => dialect.createAdapter(),
    createQueryCompiler: () => dialect.createQueryCompiler(),
    createIntrospector: (db) => dialect.createIntrospector(db),
  };
}

class AnnouncingDriver implements Driver {
  constructor(
    private readonly inner: Driver,
    private readonly listener: Listener,
  ) {}

  init(): Promise<void> {
    return this.inner.init();
  }

  async acquireConnection(): Promise<Connection> {
    return new Connection(await this.inner.acquireConnection(), this.listener);
  }

  beginTransaction(connection: Connection, settings: TransactionSettings): Promise<void> {
    connection.isInTransaction = true;
    return this.inner.beginTransaction(connection.inner, settings);
  }

  /** A commit whose response was lost may have succeeded, so it is announced too. */
  commitTransaction(connection: Connection): Promise<void> {
    return this.inner.commitTransaction(connection.inner).finally(() => connection.announce());
  }

  rollbackTransaction(connection: Connection): Promise<void> {
    connection.written.clear();
    return this.inner.rollbackTransaction(connection.inner);
  }

  releaseConnection(connection: Connection): Promise<void> {
    return this.inner.releaseConnection(connection.inner);
  }

  destroy(): Promise<void> {
    return this.inner.destroy();
  }
}

/** Lasts for one statement or one transaction. */
class Connection implements DatabaseConnection {
  readonly written = new Map<Topic, Set<string>>();
  isInTransaction = false;
  private isMuted = false;

  constructor(
    readonly inner: DatabaseConnection,
    private readonly listener: Listener,
  ) {}

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    this.isMuted ||= query === MUTE;
    const table = this.isMuted ? undefined : WRITE.exec(query.sql)?.[1];
    const announcements = table ? announcementsOf(table, query.query) : [];
    if (announcements.length === 0) return this.inner.executeQuery(query);

    const returnsRows = 'returning' in query.query && query.query.returning !== undefined;
    const audiences = announcements.map(
      ({ audience, topic }) => `${audience.replaceAll('@', `"${table}"`)} as "to ${topic}"`,
    );
    const sql = `${query.sql}${returnsRows ? ',' : ' returning'} ${audiences.join()}`;
    const { rows } = await this.inner.executeQuery<Record<string, unknown>>({ ...query, sql });
    for (const { topic } of announcements) {
      const [column, heard] = [`to ${topic}`, this.written.get(topic) ?? new Set<string>()];
      this.written.set(topic, heard);
      for (const row of rows) {
        if (row[column] !== null) heard.add(String(row[column]));
        if (returnsRows) delete row[column];
      }
    }
    if (!this.isInTransaction) this.announce();
    return { rows: returnsRows ? (rows as Row[]) : [], numAffectedRows: BigInt(rows.length) };
  }

  streamQuery<Row>(query: CompiledQuery, chunkSize?: number): AsyncIterableIterator<QueryResult<Row>> {
    return this.inner.streamQuery(query, chunkSize);
  }

  announce(): void {
    for (const [topic, audiences] of this.written)
      for (const audience of audiences) this.listener(topic, audience);
    this.written.clear();
  }
}

function announcementsOf(table: string, query: RootOperationNode): readonly Announcement[] {
  const rule = TABLE_TOPICS[table as keyof Tables];
  if (!rule || typeof rule === 'string') return [];
  if (!UpdateQueryNode.is(query)) return rule;
  const columns = (query.updates ?? []).map(({ column: target }) => {
    const column = ReferenceNode.is(target) ? target.column : target;
    return ColumnNode.is(column) ? column.column.name : '';
  });
  return rule.filter(({ ignores }) => !columns.every((column) => ignores?.includes(column)));
}
