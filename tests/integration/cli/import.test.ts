import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { withStore } from '../../../src/core/api/open-store.js';
import { findingSchema } from '../../../src/core/shared/contracts/finding.js';
import { reportSchema } from '../../../src/core/shared/contracts/report.js';
import { site } from '../../labs/servers.js';
import { manyFlaws, nessusCsv, nessusXml, nucleiLines } from '../../labs/tool-reports.js';
import { Cli } from '../../support/cli.js';
import { waitFor } from '../../support/resources.js';
import { WORKSPACES, workspace } from '../../support/workspaces.js';

const FLAW = { host: 'a.test', title: 'Red \x1b[31m text' };

test('import sums up, writes files, names what it skips, and gates a build', async () => {
  const cli = new Cli();
  writeFileSync(join(cli.cwd, 'results.dat'), `${nessusCsv([FLAW])}7,,5,Dire,a.test,tcp,80,A,,\n`);
  const first = await cli.run(['import', 'results.dat', '-o', 'out.json']);
  expect(first.stdout).toMatch(/2 records of nessus-csv: 1 new, 0 merged, 1 skipped\n +Findings +1 new/);
  expect(first.stderr).toBe('results.dat: skipped row 3: "Dire" is no severity');
  expect(first.exitCode).toBe(0);
  const report = reportSchema.parse(JSON.parse(readFileSync(join(cli.cwd, 'out.json'), 'utf8')));
  expect(report.import).toEqual({ format: 'nessus-csv', records: 2, new: 1, merged: 0, skipped: 1 });
  expect(report.scan).toMatchObject({ kind: 'import', status: 'partial_success', targets: ['a.test'] });

  const gated = await cli.run(['import', '-', '--fail-on', 'high', '-f', 'jsonl'], {
    input: nessusCsv([FLAW]),
  });
  expect(findingSchema.parse(JSON.parse(gated.stdout))).toMatchObject({ change: 'unchanged' });
  expect(gated.exitCode).toBe(2);
  expect(gated.stdout + gated.stderr).not.toContain('\x1b');
  const known = ['import', '-', '--fail-on', 'high', '--baseline', 'out.json'];
  expect((await cli.run(known, { input: nessusCsv([FLAW]) })).exitCode).toBe(0);
  expect((await cli.json(['doctor'])).filter(({ status }: any) => status === 'error')).toEqual([]);
});

test('a missing or unknown file is named, and nothing is imported', async () => {
  const cli = new Cli();
  writeFileSync(join(cli.cwd, 'good.nessus'), nessusXml([FLAW]));
  writeFileSync(join(cli.cwd, 'notes.txt'), 'Nothing much.');
  for (const [file, message] of [
    ['gone.xml', /gone.xml cannot be read: there is no such file/],
    ['.', /\. cannot be read: it is a folder/],
    ['notes.txt', /notes.txt cannot be imported: its format is not recognised/],
  ] as const) {
    expect(await cli.run(['import', 'good.nessus', file])).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }
  expect(await cli.json(['findings', 'list'])).toEqual([]);
});

test("an imported host is not contacted, and a scan's own report merges with the scan", async () => {
  const [cli, lab] = [new Cli(), await site({ '/': { body: '<h1>Home</h1>' } })];
  await cli.run(['import', '-'], { input: nessusCsv([{ host: '127.0.0.1', port: lab.port }]) });
  const retest = await cli.run(['retest', '--all', '-f', 'json']);
  expect(JSON.parse(retest.stdout)).toMatchObject([{ retest: { verdict: 'cannot_tell' } }]);
  expect(lab.requests).toEqual([]);

  const elsewhere = await new Cli().scan([`http://127.0.0.1:${lab.port}/`, '--steps', 'web_crawl']);
  await cli.run(['import', '-'], { input: JSON.stringify(elsewhere) });
  const { findings } = await cli.scan([`http://127.0.0.1:${lab.port}/`, '--steps', 'web_crawl']);
  expect(elsewhere.findings.length).toBeGreaterThan(0);
  expect(findings.map(({ change }) => change)).toEqual(elsewhere.findings.map(() => 'unchanged'));
});

test.for(['SIGKILL', 'SIGINT'] as const)(
  'a long import shows progress, and %s leaves nothing of it',
  async (signal) => {
    const [cli, input] = [new Cli(), new PassThrough()];
    const rows = () =>
      withStore(({ db }) => db.selectFrom('findings').select('id').execute(), { home: cli.home });
    const running = cli.run(['import', '-'], { input });
    let told = '';
    running.stderr.on('data', (text) => (told += text));
    input.write(nucleiLines(manyFlaws(signal === 'SIGKILL' ? 12_500 : 4500)));
    await waitFor('progress', async () =>
      signal === 'SIGKILL' ? told.includes('[progress] 12,000 records') : (await rows()).length,
    );
    running.kill(signal);
    expect((await running).exitCode).toBe(signal === 'SIGINT' ? 130 : undefined);

    expect([await cli.json(['findings', 'list']), await cli.json(['scans', 'list'])]).toEqual([[], []]);
    const next = await cli.json(['import', '-'], { input: nucleiLines(manyFlaws(2)) });
    expect(next.import).toMatchObject({ records: 2, new: 2 });
    expect(await rows()).toHaveLength(2);
  },
);

describe.for(WORKSPACES)('on %s', (where) => {
  const fixture = (name: string) => resolve('tests/fixtures/imports', name);

  test('a failed run, a damaged record and empty input pass no gate', async () => {
    const { run, write } = await workspace(where);
    write('empty.jsonl', '\ufeff\r\n');
    for (const [file, flag, why] of [
      [fixture('failed-run.sarif'), '--fail-on=high', 'the run of linter failed'],
      [fixture('damaged-record.jsonl'), '--fail-on=high', 'line 2'],
      ['empty.jsonl', '--complete', '--input-format nuclei'],
    ] as const) {
      expect(await run('import', file, flag)).toMatchObject({
        exitCode: 3,
        stderr: expect.stringContaining(why),
      });
    }
    expect((await run('import', fixture('damaged-record.jsonl'), '--fail-on=low')).exitCode).toBe(2);
    const named = ['--fail-on=high', '--complete', '--input-format=nuclei'];
    expect((await run('import', 'empty.jsonl', ...named)).exitCode).toBe(0);
    expect(await run('import', fixture('failed-run.sarif'), ...named)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('it is sarif, not nuclei'),
    });
  });

  test('an older file changes nothing, and says why', async () => {
    const { run, json } = await workspace(where);
    await run('import', fixture('trivy-newer.json'));
    const before = await json('findings', 'list');
    for (const flags of [[], ['--complete']]) {
      expect(await run('import', fixture('trivy-older.json'), ...flags)).toMatchObject({
        exitCode: 0,
        stderr: expect.stringContaining('older than'),
      });
    }
    expect(await json('findings', 'list', '--severity', 'critical')).toEqual(before);
  });
});
