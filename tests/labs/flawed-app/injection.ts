import { execFile } from 'node:child_process';
import { randomInt, randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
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
function sql(
  name: string,
  statement: string,
  tells: Telling,
  sample: string,
  via?: Case['via'],
  clean = (value: string, _method?: string) => value,
): Case {
  const [slot] = /["']%?\?%?["']|\?/.exec(statement)!;
  return {
    check: 'sql-injection',
    name,
    sample,
    via,
    async answer({ value: given, isSafe, request }) {
      const value = clean(given, request.method);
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
/** The site serves it, and keeps it one folder up. */
export const ROBOTS = '# Crawlers are welcome everywhere on this site\n';

/** For each lab anew, since scratch folders do not outlast a test file. */
export function layOutFiles(): void {
  folder = join(scratchFolder(), 'public');
  mkdirSync(join(folder, '../WEB-INF'));
  writeFileSync(join(folder, '../WEB-INF/web.xml'), '<web-app></web-app>');
  writeFileSync(join(folder, '../robots.txt'), ROBOTS);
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
    needsAHint: sample === '',
    answer: ({ value, isSafe }) =>
      readFile(isSafe ? join(folder, basename(value)) : pathOf(value), 'utf8').then(
        (text) => `<pre>${escaped(text)}</pre>`,
        () => ({ status: sample === '' ? 200 : 404, body: 'No such file.' }),
      ),
  };
}

/** Its twin resolves the path and then confines it, and so still gives the same file by another path. */
function neighbour(
  name: string,
  pathOf: (value: string) => string,
  sample: string,
  check = 'path-traversal',
): Case {
  const isJava = name.includes('servlet');
  const headers: Record<string, string> = isJava ? { 'x-powered-by': 'Servlet/4.0' } : {};
  return {
    check,
    name,
    sample,
    async answer({ value, isSafe }) {
      const path = pathOf(value);
      const isAllowed = path.startsWith(isSafe ? `${folder}/` : dirname(folder));
      const text = isAllowed && (await readFile(path, 'utf8').catch(() => ''));
      return { headers, body: text ? `<pre>${escaped(text)}</pre>` : 'No such page.' };
    },
  };
}

/** No shell is involved. Its twin ends the options before the value, or runs only the one program. */
function program(
  name: string,
  argvOf: (value: string, isSafe: boolean) => string[],
  { check = 'command-argument-injection', showsErrors = false, isBlind = false } = {},
): Case {
  return {
    check,
    name,
    sample: 'ls',
    needsAHint: true,
    answer: ({ value, isSafe }) =>
      new Promise((done) => {
        const [file = '', ...args] = argvOf(value, isSafe);
        if (value.includes('\0') || file === '') return done('Bad name.');
        const options = { cwd: folder, timeout: 8000, env: { PATH: '/usr/bin:/bin' } };
        const child = execFile(file, args, options, (_, output, errors) =>
          done(isBlind ? 'Queued.' : `<pre>${escaped(output + (showsErrors ? errors : ''))}</pre>`),
        );
        child.stdin?.end();
      }),
  };
}

const wholeLine = (value: string, isSafe: boolean) => (isSafe ? ['ls'] : value.split(' '));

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
  sql('boolean, a bare date', 'select * from books where id < ?', 'status', '2020-01-01'),
  sql('timing, a bare list', 'select * from books where id in (?)', 'nothing', '1,2'),
  sql('timing, a number in a blank field', 'select * from books where id = ?', 'rows', '', 'form'),
  sql('boolean, quotes taken out', 'select * from books where id = ?', 'rows', '1', 'query', (value) =>
    value.replace(/['"]/g, ''),
  ),
  sql(
    'error, in the other method',
    "select * from books where title = '?'",
    'errors',
    'Walls',
    'form',
    (value, method) => (method === 'POST' ? value.replace(/\W/g, '') : value),
  ),
  ...(
    ['GET form with a CSRF token', 'cookie', 'pair in a cookie', 'base64', 'JSON in base64', 'xml'] as const
  ).map((via) => sql(`boolean, ${via}`, "select * from books where title = '?'", 'rows', 'Walls', via)),
  sql('error, header', "insert into notes values ('?')", 'errors', '', 'header'),
  sql('error, file name', "insert into notes values ('?')", 'errors', '', 'file name'),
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
  traversal('straight after a folder', (value) => folder + value, ''),
  traversal('as a URL', (value) => (value.startsWith('file:///') ? value.slice(7) : folder), ''),
  neighbour('with an extension added', (value) => join(folder, `${value}.txt`), 'docs/terms'),
  neighbour("among a servlet's resources", (value) => join(folder, value), 'terms.txt'),
  neighbour(
    'by a servlet',
    (value) => join(folder, value.replace(/\?.*/, '')),
    'terms.txt',
    'unvalidated-forward',
  ),
  program('the whole line', wholeLine, { check: 'command-injection' }),
  program('the whole line, blind', wholeLine, { check: 'command-injection', isBlind: true }),
  program('an option that prints', (value, isSafe) => ['basename', ...(isSafe ? ['--'] : []), value]),
  program('an unknown option', (value, isSafe) => ['basename', ...(isSafe ? ['--'] : []), `${value}.txt`], {
    showsErrors: true,
  }),
  shell('bare', 'echo checking ?'),
  shell('single-quoted', "echo checking '?'"),
  shell('double-quoted', 'echo checking "?"', { via: 'form' }),
  shell('with semicolons filtered', 'test -e ?', { filter: /;/g }),
  shell('blind', 'echo checking ?', { isBlind: true }),
  template('double braces', /\{\{(.*?)\}\}/g),
  template('dollar and braces', /\$\{(.*?)\}/g),
  template('percent tags', /<%=(.*?)%>/g, 'form'),
];
