import { loadSqlite } from '../../platform/store/sqlite.js';

export const BOOKS = ['Walls and Towers', 'A Field Guide to Moats', 'Keeping the Gate'];

// Enough for a probe, and too short for a query that would keep the processor busy.
const MAX_ID_LENGTH = 60;

export type FindBook = (id: string) => string | undefined;

/** A real SQL injection, into a read-only database in memory that holds three titles. */
export async function openBooks(): Promise<FindBook> {
  const database = new (await loadSqlite())(':memory:');
  database.exec('create table books (id integer primary key, title text)');
  for (const title of BOOKS) database.prepare('insert into books (title) values (?)').run(title);
  database.exec('pragma query_only = on');

  return (id) => {
    const [row] = database.prepare(`select id from books where id = ${id.slice(0, MAX_ID_LENGTH)}`).all();
    return BOOKS[Number(Object.values(row ?? {})[0]) - 1];
  };
}
