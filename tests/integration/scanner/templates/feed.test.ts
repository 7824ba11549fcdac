import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { importFiles } from '../../../../src/core/results/imports/import-files.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import type { Report } from '../../../../src/index.js';
import { feed, feedSources, filesOf, kevOf, nvdPage, nvdRecord } from '../../../labs/feeds.js';
import { nsd } from '../../../labs/name-servers.js';
import { links, type MockResponse, site } from '../../../labs/servers.js';
import { at, template, word, zipped } from '../../../labs/templates.js';
import { nucleiLines } from '../../../labs/tool-reports.js';
import { Cli } from '../../../support/cli.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { findingsOf } from '../../../support/reports.js';
import { installation } from '../../../support/server.js';

const STEPS = ['vuln_scan'];
const about = (product: string, info = {}) => ({ info: { metadata: { product }, ...info } });
const idsIn = ({ findings }: Report) =>
  findings.flatMap(({ check }) => (check.startsWith('template:') ? check.slice(9) : [])).sort();

describe.concurrent('a scan', () => {
  test('runs the templates of what it detects, and all on request', async () => {
    const { db, scan } = await engagement();
    const onFront = (text: string) => ({ ...at(''), matchers: [word(text)] });
    await feed(
      db,
      await zipped([
        template('any-site', at('/a1'), { info: { tags: 'exposure,config' } }),
        template('by-header', at('/a2'), about('nginx')),
        template(
          'widget-detect',
          onFront('Widget'),
          about('widget', { name: 'Widget - Detect', severity: 'info', tags: 'tech' }),
        ),
        template('by-template', at('/a3'), { info: { tags: 'lfi,widget' } }),
        template('by-add-on', at('/wp-content/plugins/seen/a4'), { info: { tags: 'wordpress' } }),
        template('other-add-on', at('/wp-content/plugins/unseen/b1'), { info: { tags: 'wordpress' } }),
        template('other-product', at('/b2'), about('gadget')),
        template('in-folder', at('/a5'), about('dokuwiki')),
        template('remark', onFront('<'), { info: { severity: 'info' } }),
      ]),
    );
    const front = `Widget <script src="/wp-content/plugins/seen/a.js"></script>${links('/wiki/start')}`;
    const lab = await site({
      '/': { headers: { server: 'nginx' }, body: front },
      '/wiki/start': { headers: { 'set-cookie': 'DokuWiki=1' }, body: 'Wiki' },
      '*': ({ pathname }) =>
        /^(?!\/a5).*\/[ab]\d$/.test(pathname) ? 'Acme' : { status: 404, body: '<p>No' },
    });

    const report = await scan(lab.origin, STEPS, { browser: false });
    const fitting = ['any-site', 'by-add-on', 'by-header', 'by-template', 'in-folder'];
    expect([idsIn(report), report.scan.status]).toEqual([fitting, 'completed']);
    expect(lab.paths().join()).not.toMatch(/\/b\d\b/);
    expect(report.technologies.map(({ name }) => name)).toContain('Widget');
    expect(report.coverage.map(({ reason }) => reason).join()).toContain('2 of 9 templates are for products');

    const seen = (later: Report) =>
      idsIn({ ...later, findings: later.findings.filter(({ change }) => change === 'new') });
    const skip_checks = ['template:other-add-on'];
    expect(seen(await scan(lab.origin, STEPS, { browser: false, all_templates: true, skip_checks }))).toEqual(
      ['other-product'],
    );
    lab.requests.length = 0;
    await scan(lab.origin, STEPS, { browser: false, skip_checks: ['community-templates'] });
    expect(lab.paths().join()).not.toMatch(/\/[ab]\d\b/);
  });

  test('runs them as the anonymous user, unless a password stands before the whole site', async () => {
    const { db, scan } = await engagement();
    await feed(db, await zipped([template('open')]));
    const guarded =
      (page: string) =>
      (_: URL, { headers }: { headers: object }): MockResponse =>
        'authorization' in headers
          ? page
          : { status: 401, headers: { 'www-authenticate': 'Basic realm="a"' } };
    const options = { browser: false, headers: ['Authorization: Basic YWJjOmRlZmdoaWpr'] };
    const application = await site({ '/': 'Home', '/acme': guarded('Acme') });
    expect(idsIn(await scan(application.origin, STEPS, options))).toEqual([]);
    const staging = await site({ '/': guarded('Home'), '/acme': guarded('Acme') });
    expect(idsIn(await scan(staging.origin, STEPS, options))).toEqual(['open']);
  });

  test.skipIf(lacks('nsd'))('makes no remark on a name that an empty answer would earn too', async () => {
    const zone = '$TTL 60\n@ SOA ns root 1 60 60 60 60\n@ NS ns\n@ A 127.0.0.1\nns A 127.0.0.1\n';
    const [{ db, scan }, lab, resolver] = [
      await engagement(),
      await site({}),
      await nsd({ 'acme.test': zone }),
    ];
    const remark = (type: string) => {
      const dns = [
        { name: '{{FQDN}}', type, matchers: [{ type: 'regex', regex: [`IN\\s+${type}\\s+ns|SOA`] }] },
      ];
      return template(type, {}, { info: { severity: 'info' }, http: undefined, dns });
    };
    await feed(db, await zipped([remark('NS'), remark('CAA')]));
    const report = await scan(`http://acme.test:${lab.port}`, STEPS, { browser: false, resolver });
    expect(idsIn(report)).toEqual(['NS']);
  });

  test('makes one finding of a CVE that a template, a version and an import show', async () => {
    const { store, db, scan, verdicts } = await engagement();
    const cve = 'CVE-2099-0001';
    const classification = {
      'cve-id': cve,
      'cvss-score': 8.6,
      'cvss-metrics': 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:C/C:H/I:N/A:N',
    };
    const flaw = template(
      'leak',
      {},
      about('nginx', { classification, reference: ['https://vendor.test/advisory'] }),
    );
    await feed(db, await zipped([flaw]), nvdPage([nvdRecord(cve, 'f5:nginx')]), kevOf(cve));
    const state = { version: '1.28.0', leaks: true };
    const lab = await site({
      '/': () => ({ headers: { server: `nginx/${state.version}` }, body: 'Home' }),
      '/acme': () => (state.leaks ? 'Acme' : { status: 404 }),
    });

    const found = findingsOf(await scan(lab.origin, STEPS, { browser: false }), cve);
    expect(found).toMatchObject([
      {
        confidence: 'confirmed',
        cve: [cve],
        cvss: 8.6,
        component: { name: 'nginx', version: '1.28.0' },
        threat: { kev_added: '2024-02-03' },
        places: [lab.origin, `${lab.origin}/acme`],
        references: expect.arrayContaining(['https://vendor.test/advisory']),
      },
    ]);
    const files = filesOf(nucleiLines([{ host: '127.0.0.1', port: lab.port, cves: [cve] }]));
    const imported = await importFiles(store, files);
    expect(findingsOf(await buildReport(db, imported.scanId), cve)).toMatchObject([
      { id: found[0]!.id, confidence: 'confirmed', sources: ['nuclei', 'parapet'] },
    ]);

    state.version = '9.1.0';
    expect(await verdicts(found)).toEqual(['still_there']);
    state.leaks = false;
    await feed(db, await zipped([template('unrelated')]));
    expect(await verdicts(found)).toEqual(['cannot_tell']);
    await feed(db, await zipped([flaw]));
    expect(await verdicts(found)).toEqual(['fixed']);
  });
});

test('an update fetches the templates, and a bad one keeps those that are stored', async () => {
  const sources = await feedSources();
  const { folder } = await installation({ settings: sources.settings });
  const update = async () => (await folder.call('updateFeed', { feed: 'templates' })).feed;
  expect(await update()).toMatchObject({ state: 'current', entries: 1, age_days: 0, error: null });
  sources.interfere = () => '<html>Maintenance</html>';
  expect(await update()).toMatchObject({ entries: 1, error: expect.stringContaining('a web page') });
});

test.skipIf(lacks('tar'))(
  'a folder or a tar archive is imported, and no link is followed to a payload',
  async () => {
    const cli = new Cli();
    const deep = join('all', 'a'.repeat(70), 'b'.repeat(70));
    for (const folder of [deep, 'all/helpers']) mkdirSync(join(cli.cwd, folder), { recursive: true });
    const linked = template('linked', { ...at('/{{a}}'), payloads: { a: 'helpers/link.txt' } });
    for (const { name, content } of [template('good'), linked])
      writeFileSync(join(cli.cwd, deep, name), content);
    writeFileSync(join(cli.cwd, 'private.txt'), 'secret');
    symlinkSync('../../private.txt', join(cli.cwd, 'all/helpers/link.txt'));
    for (const format of ['gnu', 'pax'])
      await execa('tar', ['czf', `${format}.tgz`, `--format=${format}`, '--mtime=2020-02-03T12:00Z', 'all'], {
        cwd: cli.cwd,
      });

    for (const path of ['all', 'gnu.tgz'])
      expect(await cli.json(['feeds', 'import', path])).toMatchObject([
        { feed: 'templates', entries: 1, skipped: 1 },
      ]);
    const { db } = await engagement();
    expect(await feed(db, readFileSync(join(cli.cwd, 'pax.tgz')))).toMatchObject([
      { entries: 1, skipped: 1 },
    ]);
    expect((await cli.run(['feeds'])).stdout).toMatch(/templates +stale +1 +2020-02-03 +[\d,]+ days/);
    expect(await cli.json(['feeds', 'skipped'])).toEqual([
      { name: join(deep, 'linked.yaml'), reason: 'its payload file is not among the helpers' },
    ]);
    const lab = await site({ '/': 'Home', '/acme': 'Acme' });
    const { stderr, stdout } = await cli.run([
      'scan',
      lab.origin,
      '--steps',
      'vuln_scan',
      '--no-browser',
      '--all-templates',
    ]);
    expect(stderr).toMatch(/Using 1 community template of 2020-02-03 \([\d,]+ days old\)/);
    expect(stdout).toContain(`${lab.origin}/acme`);
  },
);
