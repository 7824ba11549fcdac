import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withStore } from '../../../../src/core/api/open-store.js';
import type { Finding, Report } from '../../../../src/index.js';
import { HARDENED, site } from '../../../labs/servers.js';
import { shop } from '../../../labs/shop.js';
import { Cli } from '../../../support/cli.js';
import { findingsOf } from '../../../support/reports.js';

const STEPS = ['--steps', 'web_crawl,xss_scan'];
const CSP = 'missing-content-security-policy';
const dayIn = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

function changesIn(findings: Finding[]): Record<string, string> {
  return Object.fromEntries(
    findings.map(({ check, location, change }) => [
      check === CSP ? 'csp' : new URL(location).pathname,
      change,
    ]),
  );
}

const idOf = (report: Report, check: string) => findingsOf(report, check)[0]!.id;

describe('a rescan', () => {
  test('marks each finding new, unchanged, resolved or reopened, and scans diff agrees', async () => {
    const [cli, app] = [new Cli(), await shop(['search', 'csp'])];
    const first = await cli.scan([app.origin, ...STEPS]);
    app.flaws = new Set(['greeting', 'csp']);
    const second = await cli.scan([app.origin, ...STEPS]);
    const third = await cli.scan([app.origin, ...STEPS]);
    app.flaws.add('search');
    const fourth = await cli.scan([app.origin, ...STEPS]);

    expect(changesIn(first.findings)).toEqual({ '/search': 'new', csp: 'new' });
    expect(changesIn(second.findings)).toEqual({ '/search': 'resolved', '/greet': 'new', csp: 'unchanged' });
    expect(second.scan).toMatchObject({ status: 'completed', finding_counts: { high: 1 } });
    expect(changesIn(third.findings)).toEqual({ '/greet': 'unchanged', csp: 'unchanged' });
    expect(changesIn(fourth.findings)).toMatchObject({ '/search': 'reopened' });

    const { history } = await cli.json(['findings', 'show', idOf(first, 'reflected-xss')]);
    expect(history.map(({ value, scan_id }: any) => [value, scan_id])).toEqual([
      ['open', first.scan.id],
      ['resolved', second.scan.id],
      ['open', fourth.scan.id],
    ]);
    expect(changesIn(await cli.json(['scans', 'diff', first.scan.id, third.scan.id]))).toEqual(
      changesIn(second.findings),
    );
    expect(changesIn(await cli.json(['scans', 'diff']))).toEqual({
      '/search': 'new',
      '/greet': 'unchanged',
      csp: 'unchanged',
    });
  });

  test('closes nothing that it did not test, and nothing on another host', async () => {
    const [cli, app, other] = [new Cli(), await shop(['search']), await shop(['search'])];
    await cli.scan([app.origin, other.origin, ...STEPS]);
    for (const one of [app, other]) one.flaws.clear();
    const rescan = async (...args: string[]) => (await cli.scan([app.origin, ...args])).findings;
    const notRetested = (reason: string) => [
      { change: 'not_retested', status: 'open', change_reason: expect.stringContaining(reason) },
    ];

    expect(await rescan('--steps', 'web_crawl')).toMatchObject(notRetested('XSS Scanning was not run'));
    app.requests.length = 0;
    expect(await rescan(...STEPS, '--exclude', '/search')).toMatchObject(notRetested('--exclude'));
    expect(app.paths().filter((path) => path.startsWith('/search'))).toEqual([]);
    app.intercept = () => ({ status: 403, body: 'Request blocked' });
    expect(await rescan(...STEPS)).toMatchObject(notRetested('403'));
    app.intercept = undefined;
    expect(await rescan(...STEPS)).toMatchObject([{ change: 'resolved', verified: true }]);

    other.stop();
    const failed = await cli.scan([other.origin, ...STEPS]);
    expect(failed).toMatchObject({ scan: { status: 'failed' }, findings: notRetested('refused') });
  });

  test('goes back to the place of an open finding that nothing links to any more', async () => {
    const [cli, app] = [new Cli(), await shop(['search'])];
    await cli.scan([app.origin, ...STEPS]);
    app.intercept = ({ pathname }) =>
      pathname === '/' ? { headers: HARDENED, body: '<p>No links</p>' } : undefined;
    expect(changesIn((await cli.scan([app.origin, ...STEPS])).findings)).toEqual({ '/search': 'unchanged' });
  });
});

describe('triage', () => {
  test('survives rescans with its history, and an acceptance reopens when it expires', async () => {
    const [cli, app] = [new Cli(), await shop(['search', 'greeting', 'csp'])];
    const first = await cli.scan([app.origin, ...STEPS]);
    const [accepted, dismissed] = findingsOf(first, 'reflected-xss').map(({ id }) => id) as [string, string];
    const set = (id: string, ...args: string[]) => cli.json(['findings', 'set', id, ...args]);
    await set(accepted, '--status', 'accepted', '--until', dayIn(30), '--reason', 'Goes with the relaunch');
    await set(dismissed, '--status', 'false-positive');
    await set(
      idOf(first, CSP),
      '--status',
      'investigating',
      '--assignee',
      'web team',
      '--note',
      'Asked them',
    );
    await set(idOf(first, CSP), '--severity', 'critical', '--reason', 'It guards the checkout');

    const gated = await cli.run(['scan', app.origin, ...STEPS, '--fail-on', 'high', '-f', 'json']);
    const second: Report = JSON.parse(gated.stdout);
    expect([gated.exitCode, second.gate!.failing]).toEqual([2, [idOf(first, CSP)]]);
    expect(second.findings).toMatchObject([
      {
        severity: 'critical',
        original_severity: findingsOf(first, CSP)[0]!.severity,
        assignee: 'web team',
        due_at: dayIn(7),
      },
      {
        status: 'accepted',
        status_reason: 'Goes with the relaunch',
        accepted_until: dayIn(30),
        due_at: null,
      },
      { status: 'false_positive' },
    ]);
    const { history } = await cli.json(['findings', 'show', idOf(first, CSP)]);
    expect(history.map(({ field, value, note }: any) => [field, value, note]).slice(1)).toEqual([
      ['status', 'investigating', null],
      ['assignee', 'web team', null],
      ['note', null, 'Asked them'],
      ['severity', 'critical', 'It guards the checkout'],
    ]);

    app.flaws = new Set(['csp']);
    await cli.scan([app.origin, ...STEPS]);
    const statuses = async () =>
      (await cli.json(['findings', 'list', '--check', 'reflected-xss']))
        .map(({ status }: any) => status)
        .sort();
    expect(await statuses()).toEqual(['accepted', 'false_positive']);
    await withStore(
      ({ db }) =>
        db
          .updateTable('findings')
          .set({ accepted_until: dayIn(-1) })
          .where('id', '=', accepted)
          .execute(),
      { home: cli.home },
    );
    expect(await statuses()).toEqual(['false_positive', 'open']);
  });

  test('what a person resolves is not verified until a test agrees', async () => {
    const [cli, app] = [new Cli(), await shop(['search', 'greeting'])];
    const ids = (await cli.scan([app.origin, ...STEPS])).findings.map(({ id }) => id);
    await cli.run(['findings', 'set', ...ids, '--status', 'resolved']);
    expect((await cli.run(['findings', 'list'])).stdout.match(/resolved, not verified/g)).toHaveLength(2);

    app.flaws.delete('greeting');
    expect((await cli.scan([app.origin, ...STEPS])).findings).toMatchObject([
      { change: 'reopened', status: 'open', verified: null },
      { change: 'resolved', status: 'resolved', verified: true },
    ]);
  });

  test('a mistake changes nothing', async () => {
    const [cli, app] = [new Cli(), await shop(['csp'])];
    const { findings } = await cli.scan([app.origin, '--steps', 'web_crawl']);
    const { id } = findings[0]!;
    for (const [args, message] of [
      [['--status', 'accepted'], '--until'],
      [['--status', 'accepted', '--until', '2020-01-01'], 'past'],
      [['--status', 'accepted', '--until', '2999-02-30'], 'date'],
      [['--severity', 'low'], '--reason'],
      [['nosuchid', '--status', 'resolved'], 'no finding'],
      [['--status', 'resolved', '--attach', 'missing.png'], 'no such file'],
    ] as const) {
      expect(await cli.run(['findings', 'set', id, ...args])).toMatchObject({
        exitCode: 1,
        stderr: expect.stringContaining(message),
      });
    }
    expect(await cli.json(['findings', 'list'])).toEqual(findings);
  });

  test('a finding made by hand keeps its attachments, is due by its severity, and no scan closes it', async () => {
    const [cli, app] = [new Cli(), await shop([])];
    const picture = Buffer.from('89504e470d0a1a0a00ff', 'hex');
    writeFileSync(join(cli.cwd, 'proof.png'), picture);
    await cli.run(['projects', 'set', '--due', 'high=3']);
    const add = [
      'findings',
      'add',
      '--title',
      'Orders of others \x1b[2J',
      '--severity',
      'High',
      '--location',
      `${app.origin}/orders/7?token=s3cret`,
    ];
    const added = await cli.json([...add, '--cwe', 'CWE-639', '--attach', 'proof.png']);

    expect(added).toMatchObject({
      sources: ['manual'],
      cwe: [639],
      due_at: dayIn(3),
      attachments: [{ name: 'proof.png', media_type: 'image/png' }],
    });
    expect(added.location).not.toContain('s3cret');
    expect((await cli.run(add)).stderr).toContain(added.id);
    expect((await cli.scan([app.origin, ...STEPS])).findings).toEqual([]);
    const shown = await cli.run(['findings', 'show', added.id, '--save-attachments', 'saved']);
    expect(shown.stdout).toContain('Orders of others \\x1b[2J');
    expect(readFileSync(join(cli.cwd, 'saved/proof.png'))).toEqual(picture);

    expect(await cli.json(['findings', 'list', '--overdue'])).toEqual([]);
    await withStore(
      ({ db }) =>
        db
          .updateTable('findings')
          .set({ opened_at: `${dayIn(-4)}T23:59:00.000Z` })
          .execute(),
      { home: cli.home },
    );
    expect(await cli.json(['findings', 'list', '--overdue'])).toMatchObject([
      { status: 'open', due_at: dayIn(-1) },
    ]);
  });
});

describe('the project', () => {
  test('loses with a deleted scan the findings that only it saw, and regains them', async () => {
    const [cli, app] = [new Cli(), await shop(['csp'])];
    await cli.scan([app.origin, ...STEPS]);
    app.flaws.add('search');
    const { scan } = await cli.scan([app.origin, ...STEPS]);
    const listed = async () => Object.keys(changesIn(await cli.json(['findings', 'list'])));

    await cli.run(['scans', 'delete', scan.id]);
    expect(await listed()).toEqual(['csp']);
    await cli.run(['scans', 'restore', scan.id]);
    expect(await listed()).toEqual(['/search', 'csp']);
  });

  test('has a report of its current findings, its details and what its latest scans missed', async () => {
    const [cli, app, down] = [new Cli(), await shop(['search', 'csp']), await site({})];
    down.stop();
    await cli.scan([app.origin, ...STEPS]);
    app.flaws.delete('search');
    await cli.scan([app.origin, '--steps', 'xss_scan']);
    await cli.scan([down.origin, ...STEPS]);
    await cli.run(['projects', 'set', '--client', 'Tea & Co', '--tester', 'Stored']);

    const report: Report = await cli.json(['report', '--tester', 'Red team']);
    expect(report.engagement).toMatchObject({ client: 'Tea & Co', tester: 'Red team', start: dayIn(0) });
    expect(report.scan).toMatchObject({ kind: 'project', status: 'partial_success', targets: { length: 2 } });
    expect(changesIn(report.findings)).toEqual({ csp: 'not_retested' });
    expect(report.analysis).toMatchObject({
      risk_level: 'LOW',
      caveat: expect.any(String),
      recommendations: { length: 1 },
    });
    expect(report.coverage).toContainEqual(
      expect.objectContaining({ place: `${down.origin}/`, status: 'failed' }),
    );
    expect((await cli.json(['report', '--all'])).findings).toHaveLength(2);
  });

  test('has a log of what a scan contacted and refused', async () => {
    const [cli, outside] = [new Cli(), await site({})];
    const app = await site({ '/': `<a href="${outside.origin}/x">Partner</a>` });
    const { scan } = await cli.scan([app.origin, '--steps', 'web_crawl', '--log', 'log.csv']);
    await cli.run(['report', scan.id, '--log', 'log.json']);
    const log = JSON.parse(readFileSync(join(cli.cwd, 'log.json'), 'utf8'));

    expect([log[0].action, log.at(-1).action]).toEqual(['started', 'finished']);
    expect(log.filter(({ action }: any) => action === 'contacted')).toMatchObject([
      { place: app.endpoint, address: '127.0.0.1', count: app.requests.length },
    ]);
    expect(log.filter(({ action }: any) => action === 'refused')).toMatchObject([
      { place: `${outside.origin}/x` },
    ]);
    expect(readFileSync(join(cli.cwd, 'log.csv'), 'utf8').trim().split('\n')).toHaveLength(log.length + 1);
  });
});
