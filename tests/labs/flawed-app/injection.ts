import { execFile } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { loadSqlite } from '../../../src/core/platform/store/sqlite.js';
import { scratchFolder } from '../../support/resources.js';
import { type Case, escaped } from './case.js';

const database: any = new (await loadSqlite())(':memory:');
database.exec(`create table books (id integer, title text); create table notes (text text);
  insert into books values (1, 'Walls'), (2, 'Moats'), (3, 'Gates')`);
// SQLite has no SLEEP. This one is noted and waited out afterwards, so that the lab goes on serving.
let slept = 0;
database.function('sleep', (seconds: number) => {
  slept += seconds;
  return 0;
});

type Telling = 'errors' | 'rows' | 'count' | 'noisy rows' | 'status' | 'nothing';

/** `statement` has a `?` where the input goes, with the quotes that the flawed twin puts around it. */
function sql(name: string, statement: string, tells: Telling, sample: string, via?: Case['via']): Case {
  const [slot] = /["']%?\?%?["']|\?/.exec(statement)!;
  return {
    check: 'sql-injection',
    name,
    sample,
    via,
    async answer({ value, isSafe }) {
      let rows: { title: string }[] = [];
      slept = 0;
      try {
        const text = statement.replace(slot, () => (isSafe ? '?' : slot.replace('?', () => value)));
        rows = database.prepare(text).all(...(isSafe ? [slot.includes('%') ? `%${value}%` : value] : []));
      } catch (error: any) {
        if (tells === 'errors')
          return { status: 500, body: `Query failed: ${error.message.replaceAll('<', '')}` };
        if (tells === 'status') return { status: 500, body: 'Something went wrong.' };
      }
      await delay(1000 * Math.min(slept, 10));
      if (tells === 'nothing' || tells === 'status') return 'Thank you.';
      if (tells === 'count') return `<p>${rows.length} found</p>`;
      const noise =
        tells === 'noisy rows'
          ? `${randomUUID()} at ${Date.now()}, ${['sale', 'news', 'offer'][randomInt(3)]}`
          : '';
      return `<p>For ${escaped(value)}: ${rows.map(({ title }) => title).join(', ')}</p>${noise}`;
    },
  };
}

let folder = '';

/** For each lab anew, since scratch folders do not outlast a test file. */
export function layOutFiles(): void {
  folder = join(scratchFolder(), 'public');
  mkdirSync(join(folder, 'docs'), { recursive: true });
  for (const name of ['terms.txt', 'docs/terms.txt']) writeFileSync(join(folder, name), 'Be kind.');
}

function traversal(
  name: string,
  pathOf: (value: string) => string,
  sample = 'terms.txt',
  via?: Case['via'],
): Case {
  return {
    check: 'path-traversal',
    name,
    sample,
    via,
    answer: ({ value, isSafe }) =>
      readFile(isSafe ? join(folder, basename(value)) : pathOf(value), 'utf8').then(
        (text) => `<pre>${escaped(text)}</pre>`,
        () => ({ status: 404, body: 'No such file.' }),
      ),
  };
}

function shell(
  name: string,
  line: string,
  { isBlind = false, filter = /^$/g, via = undefined as Case['via'] } = {},
): Case {
  return {
    check: 'command-injection',
    name,
    sample: 'host',
    via,
    answer: ({ value, isSafe }) =>
      new Promise((done) => {
        const args = isSafe
          ? ['-c', 'echo checking "$1"', 'sh', value]
          : ['-c', line.replace('?', () => value.replace(filter, ''))];
        if (value.includes('\0')) return done('Bad name.');
        const child = execFile(
          'sh',
          args,
          { cwd: folder, timeout: 8000, env: { PATH: '/usr/bin:/bin' } },
          (_, output) => done(isBlind ? 'Queued.' : `<pre>${escaped(output)}</pre>`),
        );
        child.stdin!.end();
      }),
  };
}

/** An engine that knows products, and like a real one rejects whatever else stands between its marks. */
function template(name: string, marks: RegExp, via?: Case['via']): Case {
  const render = (text: string) =>
    text.replace(marks, (_, expression: string) => {
      const [, a, b] = /^\s*(\d+)\*(\d+)\s*$/.exec(expression)!;
      return String(Number(a) * Number(b));
    });
  return {
    check: 'template-injection',
    name,
    via,
    answer({ value, isSafe }) {
      try {
        return `<p>${escaped(isSafe ? `${render('Hello')} ${value}` : render(`Hello ${value}`))}</p>`;
      } catch {
        return { status: 500, body: 'Template error.' };
      }
    },
  };
}

export const INJECTION_CASES: Case[] = [
  sql('error, number', 'select * from books where id = ?', 'errors', '1'),
  sql('error, string', "select * from books where title = '?'", 'errors', 'Walls'),
  sql('error, order', 'select * from books order by ?', 'errors', 'title'),
  sql('error, insert', "insert into notes values ('?')", 'errors', '', 'form'),
  sql('error, JSON', "select * from books where title = '?'", 'errors', 'Walls', 'json'),
  sql('boolean, number', 'select * from books where id = ?', 'rows', '1'),
  sql('boolean, string', "select * from books where title = '?'", 'rows', 'Walls'),
  sql('boolean, in brackets', "select * from books where (title = '?' and id > 0)", 'rows', 'Walls'),
  sql('boolean, search', "select * from books where title like '%?%'", 'rows', '', 'form'),
  sql('boolean, a count', 'select * from books where id = ?', 'count', '2'),
  sql('boolean, a noisy page', 'select * from books where id = ?', 'noisy rows', '1'),
  sql('boolean, path', 'select * from books where id = ?', 'rows', '1', 'path'),
  sql(
    'boolean, behind a token',
    "select * from books where title = '?'",
    'rows',
    'Walls',
    'form with a CSRF token',
  ),
  sql('status alone', "select * from books where title = '?'", 'status', 'Nothing'),
  sql('timing, number', 'select * from books where id = ?', 'nothing', '1'),
  sql('timing, string', "select * from books where title = '?'", 'nothing', 'Walls'),
  traversal('relative', (value) => join(folder, value)),
  traversal('absolute', (value) => resolve(folder, value.replaceAll('..', ''))),
  traversal('filtered once', (value) => join(folder, value.replaceAll('../', ''))),
  traversal('decoded twice', (value) => join(folder, value.replaceAll('../', '').replaceAll('%2f', '/'))),
  traversal(
    'with a required folder',
    (value) => join(folder, value.startsWith('docs/') ? value : 'none'),
    'docs/terms.txt',
  ),
  traversal('from a form', (value) => join(folder, value), 'terms.txt', 'form'),
  shell('bare', 'echo checking ?'),
  shell('single-quoted', "echo checking '?'"),
  shell('double-quoted', 'echo checking "?"', { via: 'form' }),
  shell('with semicolons filtered', 'test -e ?', { filter: /;/g }),
  shell('blind', 'echo checking ?', { isBlind: true }),
  template('double braces', /\{\{(.*?)\}\}/g),
  template('dollar and braces', /\$\{(.*?)\}/g),
  template('percent tags', /<%=(.*?)%>/g, 'form'),
];
