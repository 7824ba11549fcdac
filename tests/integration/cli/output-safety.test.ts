import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { toCsv } from '../../../src/core/results/formats/export/csv.js';
import { greeter, links, site } from '../../labs/servers.js';
import { Cli } from '../../support/cli.js';

const FORMATS = ['table', 'json', 'jsonl', 'csv'];
const ENDINGS = ['.txt', '.md', '.html', '.json', '.jsonl', '.csv', '.sarif', '.xml', '.gitlab.json'];

function everyFileOf(...folders: string[]): string {
  return folders
    .flatMap((folder) => readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1')))
    .join('\n');
}

test('a credential reaches its target, and no output, file or database field', async () => {
  const [token, password, query] = ['CanaryToken+9f/3b==', 'CanaryPassword77', 'CanaryQuery4242'];
  const echo = (text: string) =>
    [text, encodeURIComponent(text), Buffer.from(text).toString('base64')].join(' ');
  const lab = await site({
    '*': (_url, { headers }) => {
      const given = `${headers['x-api-key']}`;
      const trace = `Traceback (most recent call last):\n  File "/app.py", line 1\n${echo(given)} ${headers.authorization}`;
      return {
        headers: { server: `echo/1.0 ${given}`, 'x-echo': given, 'set-cookie': `copy=${given}` },
        body: `${links(`/next/${encodeURIComponent(given)}`, `http://elsewhere.invalid/?k=${given}`)}<a href="/delete/${encodeURIComponent(given)}">x</a><form method="post" enctype="${given}"><input name="a" type="${given}"><input name="${given}"></form>${trace}`,
      };
    },
  });
  const cli = new Cli();
  const args = [
    'scan',
    `http://tester:${password}@${lab.endpoint}/?access_token=${query}`,
    '-H',
    `X-Api-Key: ${token}`,
  ];
  const runs = [
    await cli.run([...args, '--dry-run']),
    await cli.run([...args, ...ENDINGS.flatMap((ending) => ['-o', `a${ending}`])]),
  ];
  runs.push(
    await cli.run(['scans', 'list', '-f', 'json']),
    await cli.run(['scans', 'watch', (await cli.json(['report'])).scan.id]),
  );

  const basic = Buffer.from(`tester:${password}`).toString('base64');
  expect(lab.requests[0]).toMatchObject({
    path: `/?access_token=${query}`,
    headers: { 'x-api-key': token, authorization: `Basic ${basic}` },
  });
  expect(lab.paths()).toContain(`/next/${encodeURIComponent(token)}`);
  const everything =
    runs.map(({ stdout, stderr }) => stdout + stderr).join() + everyFileOf(cli.home, cli.cwd);
  expect(everything).toContain('Traceback');
  for (const secret of ['Canary', basic, Buffer.from(token).toString('base64').slice(0, 16)])
    expect(everything.toLowerCase()).not.toContain(secret.toLowerCase());
});

test("a target's text reaches no output as an escape sequence", async () => {
  const attack = '\x1b]0;owned\x07\x1b[2J\x9b31m';
  const ssh = await greeter(`SSH-2.0-Evil${attack}_1.0\r\n`);
  const web = await site({
    '/': `${links('/a')}<meta name="generator" content="X 1.0 ${attack}\u202e"><input type="password" name="p${attack}\r\nFAKE">`,
  });
  const cli = new Cli();

  for (const format of FORMATS) {
    const { stdout, stderr } = await cli.run(['scan', ssh.endpoint, web.origin, '-f', format]);
    expect(stdout).toContain('owned');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    expect(stdout + stderr).not.toMatch(/^FAKE/m);
  }
  expect((await cli.json(['report'])).ports[0].banner).toContain(attack);
});

test('no CSV cell is a formula', async () => {
  const lab = await site({
    '/': links(`/a?${encodeURIComponent('=HYPERLINK("x",1)')}=b`),
    '/a': ({ searchParams }) => `<p>${[...searchParams.values()]}`,
  });
  const { stdout } = await new Cli().run(['scan', lab.origin, '-f', 'csv']);
  expect(parse(stdout, { columns: true })).toContainEqual(
    expect.objectContaining({ parameter: `'=HYPERLINK("x",1)` }),
  );

  const [, cells] = parse(toCsv([[...'abcdefg'], ['+1', '-1', '@a', ' =1', '\t=1', '\r=1', 'a;=1']]));
  expect(cells).toEqual(["'+1", "'-1", "'@a", "'=1", '\\x09=1', '\\x0d=1', 'a;=1']);
});
