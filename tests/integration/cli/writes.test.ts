import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { LogEntry, Report, Withheld } from '../../../src/index.js';
import { guestBook } from '../../labs/guest-book.js';
import { Cli } from '../../support/cli.js';

describe('allowing writes', () => {
  const DRY = ['scan', 'http://a.test/', '--dry-run'];

  test('the plan shows what the flags and variables allow', async () => {
    const cli = new Cli();
    expect((await cli.run(DRY)).stdout).toMatch(/^writes +none .*--submit/m);
    expect(await cli.json([...DRY, '--submit', '/a,/b', '--submit', '/c?ids=1,2'])).toMatchObject({
      submit: ['/a', '/b', '/c?ids=1,2'],
      allow_writes: false,
    });
    const { stdout } = await cli.run([...DRY, '--no-forms'], { env: { PARAPET_ALLOW_WRITES: 'yes' } });
    expect(stdout).toMatch(/writes +everywhere.*\n +no form is sent\nnotices +Forms are turned off/);
  });

  test('a bad pattern, or too many, are refused before a scan is stored', async () => {
    const cli = new Cli();
    const scan = (...patterns: string[]) =>
      cli.run(['scan', 'http://a.test/', ...patterns.flatMap((pattern) => ['--submit', pattern])]);
    expect(await scan('contact')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('is not a path'),
    });
    expect((await scan(...Array.from({ length: 201 }, (_, at) => `/p${at}`))).stderr).toMatch(/submit.*200/);
    expect(await cli.json(['scans', 'list'])).toEqual([]);
  });

  test('only a file that was named can allow them, and no preference', async () => {
    const cli = new Cli();
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'submit: [/contact]\nallowWrites: true\n');
    const found = await cli.run([...DRY, '-f', 'json']);
    expect(JSON.parse(found.stdout)).toMatchObject({ submit: [], allow_writes: false });
    expect(found.stderr).toMatch(/Ignored "submit".*\nIgnored "allowWrites"/);
    expect(await cli.json([...DRY, '--config', 'parapet.yaml'])).toMatchObject({
      submit: ['/contact'],
      allow_writes: true,
    });
    expect((await cli.run(['config', 'set', 'allow_writes', 'true'])).stderr).toContain('cannot be saved');
  });
});

test('a scan lists what it withheld, and tests what is then allowed as part of itself', async () => {
  const [cli, lab] = [new Cli(), await guestBook()];
  const read = (name: string) => readFileSync(join(cli.cwd, name), 'utf8');
  const notice = /3 requests that may change data were withheld.* Allow 2 of them with --submit/;
  const first = await cli.run([
    'scan',
    lab.origin,
    '--steps',
    'web_crawl,xss_scan',
    '--no-browser',
    '-o',
    'a.json',
    '-o',
    'a.jsonl',
  ]);
  const lines = read('a.jsonl').trim().split('\n');
  for (const part of [
    first.stdout.split('\n\n')[0],
    first.stderr,
    read('a.json').split('"scope"')[0],
    lines[0],
    lines.at(-1),
  ])
    expect(part).toMatch(notice);
  expect([first.exitCode, lab.posted()]).toEqual([0, []]);

  const { id } = JSON.parse(read('a.json')).scan;
  const [contact, logout]: Withheld[] = await cli.json(['scans', 'withheld', id]);
  expect(contact).toMatchObject({
    method: 'POST',
    url: `${lab.origin}/contact`,
    fields: ['name', 'message'],
  });
  for (const choice of [[], ['nothing'], [logout!.id], ['--submit', '/other']])
    expect((await cli.run(['scans', 'allow', id, ...choice])).exitCode).toBe(1);

  const report: Report = await cli.json([
    'scans',
    'allow',
    id,
    contact!.id,
    '--log',
    'log.json',
    '-o',
    'b.json',
  ]);
  expect(report).toMatchObject({ scan: { id, status: 'completed' }, withheld_summary: { count: 2 } });
  expect(report.findings).toContainEqual(
    expect.objectContaining({ check: 'reflected-xss', parameter: 'message' }),
  );
  expect(report.cleanup.map(({ url }) => new URL(url).pathname)).toEqual(lab.posted());
  expect(new Set(lab.posted())).toEqual(new Set(['/contact']));
  const log: LogEntry[] = JSON.parse(read('log.json'));
  expect(log).toContainEqual(expect.objectContaining({ action: 'refused', place: `${lab.origin}/profile` }));
  expect(log.filter(({ action }) => action === 'submitted').map(({ detail }) => detail)).toEqual(
    lab.posted().map(() => expect.stringMatching(/^POST, answered 200: .*message=/)),
  );
  expect((await cli.json(['import', 'b.json', '--project', 'default'])).import.records).toBe(
    report.findings.length,
  );

  const last = await cli.run(['scans', 'allow', id, '--allow-writes']);
  expect(last.stdout).toMatch(/1 request .* No option sends it.*\/profile .*Own values sent again/s);
  expect(lab.paths()).not.toContain('/logout');
});
