import { SqliteQueryCompiler } from 'kysely';
import { TABLE_TOPICS } from '../../../../src/core/platform/store/changes/topics.js';
import type { Database } from '../../../../src/core/platform/store/sql.js';
import { type CallName, endpointOf } from '../../../../src/index.js';

/** Nearly every call reads these, to decide who may see what. */
const OF_ACCESS = ['users', 'projects', 'project_members', 'teams', 'team_members'];

/** A database that notes the tables that are read through it. */
export function traced(source: Database) {
  const tables = new Set<string>();
  const db = source.withPlugin({
    transformQuery({ node, queryId }) {
      const { sql } = new SqliteQueryCompiler().compileQuery(node, queryId);
      for (const [, table] of sql.matchAll(/(?:from|join) "?(\w+)/g)) tables.add(table!);
      return node;
    },
    transformResult: async ({ result }) => result,
  });
  return { db, tables };
}

/** The tables whose changes would leave the call stale, each with the topics that it could follow. */
export function unfollowed(name: CallName, tables: Set<string>): string[] {
  const { access, follows = [] } = endpointOf(name);
  // The figures of the whole installation draw on everything, and are read by the clock.
  if (access === 'admin' && follows.includes('time')) return [];
  return [...tables].flatMap((table) => {
    const rule = OF_ACCESS.includes(table) ? null : TABLE_TOPICS[table as keyof typeof TABLE_TOPICS];
    const topics = typeof rule === 'string' ? [rule] : rule?.map(({ topic }) => topic);
    return !topics || follows.some((topic) => topics.includes(topic as never)) ? [] : `${table} (${topics})`;
  });
}
