import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import type { Report } from '../../../src/index.js';
import { links, site } from '../../labs/servers.js';
import { type Shop, shop } from '../../labs/shop.js';
import { nucleiLines } from '../../labs/tool-reports.js';
import { Cli } from '../../support/cli.js';
import { waitFor } from '../../support/resources.js';
import { PASSWORD, testServer } from '../../support/server.js';

describe.for(['the data folder', 'a server'])('the same commands on %s', (where) => {
  const cli = new Cli();
  const env: Record<string, string> = {};
  const run = (...args: (string | number)[]) => cli.run(args, { env });
  const json = (...args: (string | number)[]) => cli.json(args, { env });
  const file = (name: string, content: string | Buffer) => writeFileSync(join(cli.cwd, name), content);
  const read = (name: string) => readFileSync(join(cli.cwd, name), 'utf8');
  let app: Shop;
  let first: Report;

  beforeAll(async () => {
    app = await shop(['search', 'env']);
    if (where === 'the data folder') return;
    const server = await testServer({ settings: { allow_list: '127.0.0.1' } });
    env.PARAPET_SERVER = server.url;
    env.PARAPET_TOKEN = (await (await server.user()).call('createToken', { name: 'ci' })).token;
  });

  test('a scan takes its files from here, writes its reports here, and gates a build', async () => {
    file('words.txt', Buffer.from('\ufeffunlinked\r\n', 'utf16le'));
    app.intercept = ({ pathname }) => (pathname === '/unlinked' ? '<p>Found</p>' : undefined);
    const options = [
      '--steps',
      'xss_scan,content_discovery',
      '--wordlist',
      'words.txt',
      '-H',
      'Authorization: Bearer made-up-secret',
    ];
    expect(await json('scan', app.origin, ...options, '--dry-run')).toMatchObject({
      dry_run: true,
      headers: ['Authorization'],
    });
    expect(app.connections).toBe(0);

    const scan = await run(
      'scan',
      app.origin,
      ...options,
      '--fail-on',
      'high',
      '-f',
      'jsonl',
      '-o',
      'a.json',
      '-o',
      'a.jsonl',
      '--log',
      'log.csv',
    );
    first = JSON.parse(read('a.json'));
    expect(scan.exitCode).toBe(2);
    expect(scan.stderr).toMatch(
      /\[SCANNING\][\s\S]*\[high\] Reflected[\s\S]*\[COMPLETED\][\s\S]*Failed on 1 finding/,
    );
    expect(read('a.jsonl').trim()).toBe(scan.stdout);
    expect(first.urls.map(({ url }) => url)).toContain(`${app.origin}/unlinked`);
    expect(read('log.csv')).toContain('fetched');
    expect(read('a.json') + scan.stdout).not.toContain('made-up-secret');
  });

  test('findings are listed, triaged, added, retested and reported', async () => {
    const { id } = first.findings.find(({ severity }) => severity === 'high')!;
    file('proof.bin', Buffer.of(0, 255, 13, 10));
    expect(
      await json('findings', 'set', id.slice(0, 8), '--status', 'investigating', '--attach', 'proof.bin'),
    ).toMatchObject([{ id, status: 'investigating' }]);
    expect((await run('findings', 'show', id, '--save-attachments', 'saved')).stdout).toContain(
      'investigating',
    );
    expect([...readFileSync(join(cli.cwd, 'saved/proof.bin'))]).toEqual([0, 255, 13, 10]);
    const manual = await json(
      'findings',
      'add',
      '--title',
      'By hand',
      '--severity',
      'critical',
      '--location',
      'a.test',
    );
    expect(await json('findings', 'list', '--severity', 'critical,high')).toMatchObject([
      { id: manual.id },
      { id },
    ]);

    expect((await run('retest', id)).exitCode).toBe(2);
    app.flaws.delete('search');
    const retest = await run('retest', id, manual.id);
    expect([retest.exitCode, retest.stderr.split('\n').at(-1)]).toEqual([
      3,
      '1 fixed, 0 still there, 1 cannot tell',
    ]);
    expect((await run('report', '--client', 'Acme', '-f', 'markdown')).stdout).toMatch(/Acme[\s\S]*By hand/);
  });

  test('a scan is detached, watched, cancelled, resumed, added to, compared and deleted', async () => {
    let isHeld = true;
    const lab = await site({ '/': links('/held'), '/held': () => (isHeld ? undefined : '<p>') });
    const id = (await run('scan', lab.origin, '--steps', 'web_crawl', '--timeout', 600, '--detach')).stdout;
    await waitFor('the held page', () => lab.paths().includes('/held'));
    const watching = run('scans', 'watch', id);
    expect((await run('scans', 'cancel', id)).stderr).toContain('was cancelled');
    expect((await watching).exitCode).toBe(3);

    isHeld = false;
    expect((await json('scans', 'resume')).scan).toMatchObject({ id, status: 'completed' });
    expect((await json('scans', 'add-steps', id, 'ai')).analysis).toHaveProperty('risk_level');
    expect((await json('scans', 'diff', first.scan.id, id)).map(({ change }: any) => change)).toContain(
      'new',
    );
    await run('scans', 'delete', id, '--yes');
    expect(await json('scans', 'list', '--deleted')).toMatchObject([{ id }]);
    expect(await run('scans', 'show', id)).toMatchObject({
      exitCode: 1,
      stderr: `Error: Scan ${id} was deleted. Bring it back with: parapet scans restore ${id}`,
    });
  });

  test('Ctrl-C stops the scan, and prints what it found', async () => {
    const lab = await site({ '/': links('/held'), '/held': () => undefined });
    const scanning = run('scan', lab.origin, '--steps', 'web_crawl', '--timeout', 600, '-f', 'json');
    let told = '';
    scanning.stderr.on('data', (chunk) => {
      told += chunk;
    });
    await waitFor('a finding', () => told.includes('[low]'));
    scanning.kill('SIGINT');
    const { exitCode, stdout } = await scanning;
    expect([exitCode, JSON.parse(stdout).scan.status]).toEqual([130, 'cancelled']);
  });

  test('results are imported into a project, from a file and from stdin, and a bad file is named', async () => {
    expect(await json('projects', 'create', 'Acme Ltd', '--allow', 'a.test')).toMatchObject({
      name: 'Acme Ltd',
      rules: { allow: ['a.test'] },
    });
    mkdirSync(join(cli.cwd, 'in'));
    file('in/rés "1".jsonl', nucleiLines([{ host: 'a.test' }]));
    file('in/bäd.txt', 'nothing of use');
    const imported = await cli.run(['import', 'in/rés "1".jsonl', '-', '--project', 'acme ltd'], {
      env,
      input: nucleiLines([{ host: 'b.test' }]),
    });

    expect(imported.stdout).toMatch(/into project Acme Ltd[\s\S]*Findings +2 new/);
    expect((await run('import', 'in/bäd.txt')).stderr).toMatch(/^Error: in\/bäd.txt cannot be imported/);
    expect((await run('import', 'in')).stderr).toBe('Error: in cannot be read: it is a folder. Name a file.');
    expect(await run('scan', app.origin, '--project', 'Acme Ltd')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('allow-list of project'),
    });
  });
});

test('a colleague is invited, signs in, is held to a tier, makes a token and signs out', async () => {
  const [owner, colleague] = [new Cli(), new Cli()];
  const server = await testServer({ home: owner.home });
  const lab = await site({ '/': '<p>' });
  const scan = ['scan', lab.origin, '--steps', 'xss_scan'];
  expect(await colleague.run(['whoami', '--server', server.url])).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining(`parapet login ${server.url}`),
  });

  const link = (await owner.run(['users', 'add', 'colleague@example.test', '--tier', 'starter'])).stdout;
  expect(
    (await colleague.run(['login', link, '--password-stdin'], { input: `${PASSWORD}\r\n` })).exitCode,
  ).toBe(0);
  expect(statSync(join(colleague.home, 'config.json')).mode & 0o777).toBe(0o600);
  expect((await colleague.run(['steps'])).stdout).toMatch(/xss_scan .* Professional\+ Required/);
  expect(await colleague.run(scan)).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('requires Professional tier'),
  });
  await owner.run(['users', 'set', 'colleague@example.test', '--tier', 'Professional']);
  expect(await colleague.run(scan)).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('An admin can extend it'),
  });
  expect((await colleague.run(['config', 'set', 'allow_list', lab.endpoint])).exitCode).toBe(4);
  await owner.run(['config', 'set', 'allow_list', lab.endpoint]);

  // Both find the session about to end, and only one can renew it.
  const saved = JSON.parse(readFileSync(join(colleague.home, 'config.json'), 'utf8'));
  saved.sessions[server.url].expires_at = new Date().toISOString();
  writeFileSync(join(colleague.home, 'config.json'), JSON.stringify(saved));
  const [scanned, created] = await Promise.all([
    colleague.run(scan),
    colleague.run(['token', 'create', 'ci', '--scope', 'read']),
  ]);
  expect([scanned.exitCode, created.stdout]).toEqual([0, expect.stringMatching(/^ppt_[\w-]+$/)]);

  const elsewhere = await site({ '*': { status: 404 } });
  await colleague.run(['whoami', '--server', elsewhere.origin]);
  expect(elsewhere.requests[0]!.headers.authorization).toBeUndefined();
  await colleague.run(['logout']);
  expect(await colleague.json(['whoami'])).toMatchObject({ server: null, is_owner: true });
  expect(
    await colleague.json(['whoami', '--server', server.url], { env: { PARAPET_TOKEN: created.stdout } }),
  ).toMatchObject({ usage: { used: 1 } });
  expect((await owner.json(['audit'])).map(({ action }: any) => action)).toEqual(
    expect.arrayContaining([
      'session.sign_out',
      'token.create',
      'scan.start',
      'setting.change',
      'user.tier',
      'session.sign_in',
    ]),
  );
});
