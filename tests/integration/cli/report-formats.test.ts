import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { reportSchema } from '../../../src/core/shared/contracts/report.js';
import { freePort } from '../../labs/ports.js';
import { HARDENED, links, site } from '../../labs/servers.js';
import { Cli } from '../../support/cli.js';
import { gitlabReportOf, junitCasesOf, sarifRunOf, textOfPdf } from '../../support/formats.js';
import { png } from '../../support/images.js';
import { lacks } from '../../support/programs.js';
import { waitFor } from '../../support/resources.js';

const CRAWL = ['--steps', 'web_crawl', '--no-browser'];
const FILES = ['a.json', 'a.sarif.json', 'a.xml', 'gl-dast-report.json'];

const outputs = (...names: string[]) => names.flatMap((name) => ['-o', name]);
const read = (cli: Cli, name: string) => readFileSync(join(cli.cwd, name));

async function machineOutputOf(cli: Cli) {
  const [json, sarif, junit, gitlab] = FILES.map((name) => read(cli, name));
  const report = reportSchema.parse(JSON.parse(String(json)));
  const [run, cases, dast] = [sarifRunOf(sarif!), await junitCasesOf(junit!), gitlabReportOf(gitlab!)];
  const counts = [run.results.length, dast.vulnerabilities.length];
  expect(counts).toEqual([report.findings.length, report.findings.length]);
  return {
    status: report.scan.status,
    hasFindings: report.findings.length > 0,
    sarif: run.invocations[0].executionSuccessful,
    junit: ['failure', 'error'].filter((kind) => cases.some(({ outcome }) => outcome === kind)),
    gitlab: dast.scan.status,
  };
}

describe('every ending of a scan writes valid JSON, SARIF, JUnit and GitLab reports', () => {
  const scan = (cli: Cli, target: string, ...args: (string | number)[]) =>
    cli.run(['scan', target, ...CRAWL, '--fail-on', 'low', ...outputs(...FILES), ...args]);
  const complete = { status: 'completed', sarif: true, gitlab: 'success' };
  const incomplete = { sarif: true, gitlab: 'failure' };

  test('clean', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': { headers: HARDENED, body: '<p>' } })];
    expect((await scan(cli, lab.origin)).exitCode).toBe(0);
    expect(await machineOutputOf(cli)).toEqual({ ...complete, hasFindings: false, junit: [] });
  });

  test('with findings', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': '<p>' })];
    expect((await scan(cli, lab.origin)).exitCode).toBe(2);
    expect(await machineOutputOf(cli)).toEqual({ ...complete, hasFindings: true, junit: ['failure'] });
  });

  test('unreachable', async () => {
    const cli = new Cli();
    expect((await scan(cli, `http://127.0.0.1:${await freePort()}`)).exitCode).toBe(3);
    expect(await machineOutputOf(cli)).toEqual({
      ...incomplete,
      sarif: false,
      status: 'failed',
      hasFindings: false,
      junit: ['error'],
    });
  });

  test('interrupted', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': links('/stalled'), '/stalled': () => undefined })];
    const running = scan(cli, lab.origin, '--timeout', 600);
    await waitFor('the stalled request', () => lab.paths().includes('/stalled'));
    running.kill('SIGINT');
    expect((await running).exitCode).toBe(130);
    const junit = ['failure', 'error'];
    expect(await machineOutputOf(cli)).toEqual({
      ...incomplete,
      status: 'cancelled',
      hasFindings: true,
      junit,
    });
  });

  test('but misuse writes none, and sends nothing', async () => {
    const [cli, lab] = [new Cli(), await site({ '/': '<p>' })];
    expect(await scan(cli, lab.origin, '-f', 'odt')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('sarif, junit, gitlab'),
    });
    expect([readdirSync(cli.cwd), lab.connections]).toEqual([[], 0]);
  });
});

test('an asset on another host and port gives the same alerts and test cases', async () => {
  const identitiesAt = async (host: string) => {
    const [cli, lab] = [
      new Cli(),
      await site({ '/': links('/login'), '/login': '<input type=password>' }, { host }),
    ];
    await cli.run(['scan', lab.origin, ...CRAWL, '--asset', 'shop', ...outputs('a.sarif', 'a.xml')]);
    const { automationDetails, results } = sarifRunOf(read(cli, 'a.sarif'));
    return {
      category: automationDetails.id,
      alerts: results.map(({ ruleId, locations, partialFingerprints }: any) => [
        ruleId,
        locations,
        partialFingerprints,
      ]),
      cases: (await junitCasesOf(read(cli, 'a.xml'))).map(({ name }) => name),
    };
  };
  const first = await identitiesAt('127.0.0.1');
  expect(first.category).toBe('parapet/shop/');
  expect(JSON.stringify(first.alerts)).toContain('"shop/login"');
  expect(await identitiesAt('127.0.0.2')).toEqual(first);
});

test('a folder gets a file named after the target, as text or in the format of -f', async () => {
  const [cli, lab] = [new Cli(), await site({ '/': '<p>' })];
  const { stderr } = await cli.run(['scan', lab.origin, ...CRAWL, '-o', 'reports/']);
  const { stdout } = await cli.run(['scans', 'show', '-f', 'pdf', '-o', 'reports']);

  const [pdf, text] = readdirSync(join(cli.cwd, 'reports')).sort();
  expect(text).toMatch(
    new RegExp(`^security-report-127.0.0.1-${lab.port}-\\d{4}-\\d\\d-\\d\\dT[\\d-]{8}Z.txt$`),
  );
  expect(stderr).toContain(`Wrote reports/${text}`);
  expect(String(read(cli, `reports/${text}`))).toMatch(
    /Summary.*Overall risk:.*Open findings:.*What was not tested/s,
  );
  expect(pdf).toBe(text!.replace('.txt', '.pdf'));
  expect(stdout).toMatch(/^Scan /);
});

test('formats go by their other names too, and listings keep to their four', async () => {
  const [cli, lab] = [new Cli(), await site({ '/': '<p>' })];
  const { findings } = await cli.scan([lab.origin, ...CRAWL]);
  const printed = async (format: string) => (await cli.run(['report', '-f', format])).stdout;

  expect(await printed('MD')).toMatch(/^# Security Assessment Report/);
  expect(gitlabReportOf(await printed('gitlab-dast')).vulnerabilities).toHaveLength(findings.length);
  expect(await printed('pdf')).toMatch(/^%PDF-.*%%EOF$/s);
  const lines = (await printed('jsonl')).split('\n');
  expect(lines.map((line) => JSON.parse(line).id)).toEqual(findings.map(({ id }) => id));
  expect((await cli.run(['scans', 'list', '-f', 'html'])).stderr).toContain('table, json, jsonl, csv.');
  expect((await cli.run(['config', 'set', 'format', 'pdf'])).exitCode).toBe(1);
});

test.skipIf(lacks('script'))('a PDF is never printed to a terminal', async () => {
  const through = ['sh', '-c', 'exec script -qec "$*" /dev/null', 'sh'];
  const { exitCode, stdout } = await new Cli().run(['report', '-f', 'pdf'], { through });
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining('-o report.pdf')]);
});

test.skipIf(lacks('pdftotext', 'pdfimages'))(
  'a logo and screenshots are embedded, and bad ones are named',
  async () => {
    const cli = new Cli();
    const files = {
      'good.png': png(40, 30),
      'cut.png': png(41, 30).subarray(0, 50),
      'garbled.png': png(2, 2, Buffer.alloc(18, 9)),
      'huge.png': png(60_000, 60_000, Buffer.alloc(10)),
      'notes.txt': '<svg onload="1">',
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cli.cwd, name), content);
    writeFileSync(join(cli.cwd, 'logo.png'), png(50, 20));
    const attached = Object.keys(files).flatMap((name) => ['--attach', name]);
    await cli.run([
      'findings',
      'add',
      '--title',
      'By hand',
      '--severity',
      'high',
      '--location',
      'a.test',
      ...attached,
    ]);
    const run = await cli.run([
      'report',
      '--client',
      'Bücher AG',
      '--logo',
      'logo.png',
      ...outputs('a.pdf', 'a.html'),
    ]);
    expect(run.exitCode).toBe(0);

    const { stdout } = await execa('pdfimages', ['-list', join(cli.cwd, 'a.pdf')]);
    expect([...stdout.matchAll(/ image +(\d+) +(\d+)/g)].map(([, width]) => width)).toEqual(['50', '40']);
    const text = await textOfPdf(read(cli, 'a.pdf'));
    expect(text).toMatch(/Bücher AG.*notes\.txt \(text\/plain/s);
    expect(text.match(/\w+(?=\.png \(not shown)/g)?.sort()).toEqual(['cut', 'garbled', 'huge']);
    const html = String(read(cli, 'a.html'));
    for (const image of [png(40, 30), png(50, 20)])
      expect(html).toContain(`image/png;base64,${image.toString('base64')}`);
  },
);

test('a retest reports before and after', async () => {
  const pages: Parameters<typeof site>[0] = { '/': '<p>' };
  const [cli, lab] = [new Cli(), await site(pages)];
  await cli.scan([lab.origin, ...CRAWL]);
  pages['/'] = { headers: { 'x-content-type-options': 'nosniff' }, body: '<p>' };
  await cli.run(['retest', '--all', ...outputs('a.txt', 'a.xml')]);

  const text = String(read(cli, 'a.txt'));
  expect(text).toMatch(/^Retest Report.*Fixed: +1 .*Cannot tell: +0 /s);
  expect(text).toMatch(
    /F1 \[LOW] Missing X-Content-Type-Options.*Before:.*After:.*x-content-type-options: nosniff/s,
  );
  expect(await junitCasesOf(read(cli, 'a.xml'))).toContainEqual(
    expect.objectContaining({ classname: 'parapet.missing-x-content-type-options', outcome: 'pass' }),
  );
});
