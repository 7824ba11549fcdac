import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { STEP_IDS } from '../../../src/core/shared/catalogue/steps.js';
import { reportSchema, scanEventSchema } from '../../../src/index.js';
import { dnsLab } from '../../labs/dns.js';
import { greeter, links, site } from '../../labs/servers.js';
import { Cli, inNamespace } from '../../support/cli.js';
import { lacks } from '../../support/programs.js';
import { checksIn } from '../../support/reports.js';
import { waitFor } from '../../support/resources.js';

const stalling = () => site({ '/': links('/stalled'), '/stalled': () => undefined });

describe('scan', () => {
  test('prints results on stdout and plain progress on stderr, and writes files by their endings', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': 'hello' })];
    const { stdout, stderr, exitCode } = await cli.run([
      'scan',
      lab.origin,
      '-o',
      'a.json',
      '-o',
      'a.CSV',
      '-o',
      'a.jsonl',
    ]);
    const file = (name: string) => readFileSync(join(cli.cwd, name), 'utf8');

    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/^Scan \w+ of .*: COMPLETED\n[\s\S]*LOW +Missing Content-Security-Policy/);
    expect(stderr).toMatch(
      /^\[SCANNING\][\s\S]*\[low\] Missing Content-Security-Policy[\s\S]*\[COMPLETED\]$/,
    );
    const report = reportSchema.parse(JSON.parse(file('a.json')));
    expect(await cli.json(['scans', 'show', report.scan.id.slice(0, 5)])).toEqual(report);
    expect(file('a.CSV').trim().split('\n')).toHaveLength(1 + report.findings.length);
    const events = file('a.jsonl')
      .trim()
      .split('\n')
      .map((line) => scanEventSchema.parse(JSON.parse(line)));
    expect(events.filter(({ type }) => type === 'finding')).toHaveLength(report.findings.length);
  });

  test('reads a list from stdin, as Windows saves it', async () => {
    const labs = [await greeter('SSH-2.0-a\r\n'), await greeter('SSH-2.0-b\r\n')];
    const input = Buffer.from(
      `\ufeff# lab\r\n${labs.map(({ endpoint }) => `${endpoint}\r\n`).join('')}`,
      'utf16le',
    );
    expect((await new Cli().scan(['-l', '-'], { input })).ports.map(({ product }) => product)).toEqual([
      'a',
      'b',
    ]);
  });

  test('--dry-run sends nothing and stores nothing', async () => {
    const [cli, lab, dns] = [new Cli(), await site({}), await dnsLab(() => '127.0.0.1')];
    const plan = await cli.json([
      'scan',
      lab.origin,
      'app.test',
      '-p',
      lab.port,
      '--resolver',
      dns.resolver,
      '--dry-run',
    ]);
    expect(plan).toMatchObject({ targets: [`${lab.origin}/`, 'app.test'], hosts: 2, ports: `${lab.port}` });
    expect([lab.connections, dns.asked, await cli.json(['scans', 'list'])]).toEqual([0, [], []]);
  });

  test('misuse exits 1 with a message, before anything is sent', async () => {
    const [cli, lab] = [new Cli(), await site({})];
    const misuses: [string[], string][] = [
      [[], 'Target Required'],
      [[lab.origin, '--rate', 'fast'], 'Invalid --rate'],
      [[lab.origin, '-f', 'odt'], 'Allowed choices'],
      [[lab.origin, '-o', 'missing/a.json'], 'cannot be written'],
      [[lab.origin, '-l', 'missing.txt'], 'no such file'],
      [[lab.origin, '--steps', 'nonsense'], 'There is no step'],
      [[lab.origin, '10.0.0.0/8', '--dry-run'], 'at most 65,536'],
    ];
    for (const [args, message] of misuses) {
      expect(await cli.run(['scan', ...args])).toMatchObject({
        exitCode: 1,
        stdout: '',
        stderr: expect.stringContaining(message),
      });
    }
    expect(lab.connections).toBe(0);
  });

  test('Ctrl-C keeps what was found, prints it and exits 130', async () => {
    const [cli, lab] = [new Cli(), await stalling()];
    const running = cli.run(['scan', lab.origin, '--timeout', 600, '-f', 'json']);
    await waitFor('the stalled request', () => lab.paths().includes('/stalled'));
    running.kill('SIGINT');
    const { exitCode, stdout } = await running;

    expect([exitCode, JSON.parse(stdout).scan.status]).toEqual([130, 'cancelled']);
    expect(checksIn(await cli.json(['report']))).toContain('missing-content-security-policy');
  });

  test.skipIf(lacks('namespaces'))(
    'a public host is not contacted until the user confirms, and then is remembered',
    async () => {
      const cli = new Cli();
      // The address belongs to the command's own network namespace.
      const options = { through: inNamespace('ip address add 203.0.113.5/32 dev lo') };
      const args = ['scan', '203.0.113.5', '-p', '80'];

      expect(await cli.run(args, options)).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining('--authorized'),
      });
      expect(await cli.json(['scans', 'list'])).toEqual([]);
      expect((await cli.run([...args, '--authorized'], options)).exitCode).toBe(0);
      expect((await cli.run(args, options)).exitCode).toBe(0);
      expect(await cli.json(['projects'])).toMatchObject([{ authorizations: [{ subject: '203.0.113.5' }] }]);
    },
  );
});

test('a detached scan is listed, watched, cancelled, deleted and restored', async () => {
  const [cli, lab] = [new Cli(), await stalling()];
  const { stdout: id } = await cli.run(['scan', lab.origin, '--timeout', 600, '--detach']);
  expect(await cli.json(['scans', 'list'])).toMatchObject([{ id, status: 'running' }]);

  let watched = '';
  const watching = cli.run(['scans', 'watch', '-f', 'jsonl']);
  watching.stdout.on('data', (chunk) => (watched += chunk));
  await waitFor('a finding', () => watched.includes('"finding"'));
  expect((await cli.run(['scans', 'cancel', id])).exitCode).toBe(0);
  expect((await watching).exitCode).toBe(3);
  expect(JSON.parse(watched.trim().split('\n').at(-1)!)).toMatchObject({
    type: 'scan_finished',
    status: 'cancelled',
  });
  expect((await cli.run(['scans', 'watch'])).stderr).toContain('No active scans found');

  expect((await cli.run(['scans', 'delete', id])).stderr).toContain('Scan Deleted');
  expect([await cli.json(['scans', 'list']), (await cli.run(['scans', 'show', id])).exitCode]).toEqual([
    [],
    1,
  ]);
  await cli.run(['scans', 'restore', id]);
  expect((await cli.json(['scans', 'show', id])).findings).not.toEqual([]);
});

test('projects keep their scans apart, and their allow-lists hold against --scope', async () => {
  const [cli, other] = [new Cli(), await site({ '*': 'other' })];
  const lab = await site({ '/': links(`${other.origin}/`) });
  await cli.run(['projects', 'create', 'acme', '--allow', lab.endpoint]);
  const report = await cli.scan([lab.origin, '--project', 'acme', '--scope', other.origin]);

  expect([other.connections, report.refused[0]!.reason]).toEqual([0, expect.stringContaining('allow-list')]);
  expect(await cli.json(['scans', 'list'])).toEqual([]);
  expect(await cli.json(['--project', 'acme', 'scans', 'list'])).toMatchObject([{ project: 'acme' }]);
  expect((await cli.json(['projects', 'set', 'acme', '--clear-allow'])).rules.allow).toEqual([]);
});

describe('settings', () => {
  const dryRun = ['scan', 'a.test', '--dry-run'];

  test('flags beat variables, which beat the file, which beats preferences; exclusions add up', async () => {
    const cli = new Cli();
    const rate = async (args: string[], env = {}) => (await cli.json([...dryRun, ...args], { env })).rate;
    await cli.run(['config', 'set', 'rate', '4']);
    expect(await rate([])).toBe(4);
    writeFileSync(join(cli.cwd, 'parapet.yaml'), '\ufeffrate: 3\r\nmax-time: 9\r\nexclude: [/a, 22]\r\n');
    expect([
      await rate([]),
      await rate([], { PARAPET_RATE: '2' }),
      await rate(['--rate', '1'], { PARAPET_RATE: '2' }),
    ]).toEqual([3, 2, 1]);
    expect(await cli.json([...dryRun, '--exclude', '/b'])).toMatchObject({
      max_time: 9,
      exclude: ['/b', '/a', '22'],
    });
    expect(await cli.json(['config'])).toContainEqual({ key: 'rate', value: 3, source: 'parapet.yaml' });
  });

  test('a file that was merely found cannot widen or steer a scan', async () => {
    const cli = new Cli();
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'scope: [b.test]\nAuthorized: true\n');
    const { stdout, stderr } = await cli.run([...dryRun, '-f', 'json']);
    expect([JSON.parse(stdout).scope, stderr]).toEqual([
      [],
      expect.stringMatching(/Ignored "scope"[\s\S]*Ignored "Authorized"/),
    ]);
    expect((await cli.json([...dryRun, '--config', 'parapet.yaml'])).scope).toEqual(['b.test']);
  });

  test('a mistake is named with its source, and a bad value is not saved', async () => {
    const cli = new Cli();
    expect((await cli.run(dryRun, { env: { PARAPET_MAX_TIME: 'soon' } })).stderr).toContain(
      'Invalid PARAPET_MAX_TIME',
    );
    expect((await cli.run(['config', 'set', 'ports', '99999'])).exitCode).toBe(1);
    expect((await cli.run(['config', 'get', 'ports'])).stdout).toBe('');
    writeFileSync(join(cli.cwd, 'parapet.yaml'), 'exlude: /admin\n');
    expect((await cli.run(dryRun)).stderr).toContain('no setting "exlude" (in parapet.yaml)');
  });

  test('only the stored setting opens a restricted address', async () => {
    const [cli, args] = [new Cli(), ['scan', '169.254.1.1', '--dry-run']];
    expect((await cli.run(args, { env: { PARAPET_ALLOW_RESTRICTED: '169.254.1.1' } })).exitCode).toBe(1);
    await cli.run(['config', 'set', 'allow_restricted', '169.254.1.1']);
    expect((await cli.run(args)).exitCode).toBe(0);
  });
});

test('a wrong value is told in plain words, with where to read on', async () => {
  const cli = new Cli();
  expect((await cli.run(['compliance', 'status', 'pci'])).stderr).toMatch(
    /must be one of soc2, .*pci-dss.*\nSee "parapet compliance status --help"\./,
  );
  expect((await cli.run(['config', 'set', 'rate', 'x'])).stderr).toBe(
    'Error: Invalid rate: must be a number\nSee "parapet config set --help".',
  );
  writeFileSync(join(cli.cwd, 'key.pem'), '-----BEGIN PUBLIC KEY-----\n');
  expect((await cli.run(['feeds', 'import', 'key.pem'])).stderr).toContain('it is not data of NVD, KEV');
});

test('steps lists the catalogue', async () => {
  const ids = (await new Cli().json(['steps'])).map(({ id }: any) => id);
  expect(ids).toEqual(STEP_IDS);
  expect(ids).toHaveLength(19);
});

test('doctor passes a sound install, and names a damaged database without touching it', async () => {
  const [sound, damaged] = [new Cli(), new Cli()];
  expect((await sound.run(['doctor'])).exitCode).toBe(0);

  const [database, content] = [join(damaged.home, 'parapet.db'), 'not a database, but a few words of text'];
  writeFileSync(database, content);
  expect(await damaged.run(['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/Database +error/),
  });
  expect(readFileSync(database, 'utf8')).toBe(content);
});

test('demo really scans its practice site, and stores the report', async () => {
  const cli = new Cli();
  const report = await cli.json(['demo']);
  expect(report.ports.map(({ service }: any) => service).sort()).toEqual(['http', 'https']);
  expect(checksIn(report)).toEqual(
    expect.arrayContaining([
      'directory-listing',
      'stack-trace',
      'tls-certificate-self-signed',
      'sql-injection',
      'reflected-xss',
      'stored-xss',
      'path-traversal',
      'command-injection',
      'template-injection',
      'open-redirect',
      'cors-misconfiguration',
      'csrf',
      'clickjacking',
      'exposed-env-file',
      'js-unsafe-sink',
      'api-missing-authentication',
    ]),
  );
  expect(await cli.json(['scans', 'list'])).toMatchObject([
    { id: report.scan.id, project: 'demo', status: 'completed', connects: 2 },
  ]);

  const again = await cli.json(['demo']);
  expect(again.findings.filter(({ change }: any) => change === 'new')).toEqual([]);
});
