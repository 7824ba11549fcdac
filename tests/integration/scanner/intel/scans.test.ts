import { describe, expect, test } from 'vitest';
import { folderOwner } from '../../../../src/core/access/accounts/actor.js';
import { applyPolicy } from '../../../../src/core/results/ci/policy.js';
import { compareFindings } from '../../../../src/core/results/findings/compare.js';
import { listFindings } from '../../../../src/core/results/findings/list.js';
import { advisoryAgeOf } from '../../../../src/core/results/formats/export/common/statements.js';
import { summarise } from '../../../../src/core/results/formats/export/summary/index.js';
import { importFiles } from '../../../../src/core/results/imports/import-files.js';
import { executeScan } from '../../../../src/core/results/scans/execute.js';
import { loadPlan } from '../../../../src/core/results/scans/lifecycle.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import { submitScan } from '../../../../src/core/results/scans/submit.js';
import type { Step } from '../../../../src/core/scanner/engine/step.js';
import { UNANALYSED_SINCE } from '../../../../src/core/scanner/intel/nvd-progress.js';
import { saveFeedRow } from '../../../../src/core/scanner/intel/stored.js';
import { vulnScan } from '../../../../src/core/scanner/steps/vuln-scan/step.js';
import type { Report } from '../../../../src/index.js';
import { nginx, sshd } from '../../../labs/daemons.js';
import {
  feed,
  filesOf,
  LIFECYCLES,
  nvdPage,
  nvdRecord,
  RECOG,
  RETIRE,
  SAMPLES,
  sample,
  vendorRecord,
} from '../../../labs/feeds.js';
import { freePort } from '../../../labs/ports.js';
import { greeter, site, tcpLab, typed } from '../../../labs/servers.js';
import { analyse } from '../../../support/analysis.js';
import { engagement } from '../../../support/engagement.js';
import { lacks } from '../../../support/programs.js';
import { getProject } from '../../../support/projects.js';
import { checksIn, findingsOf } from '../../../support/reports.js';

const REGRESSION = 'CVE-2024-6387';
const matchesIn = (report: Report) => report.findings.filter(({ component }) => component);
const script = (text: string) => typed('text/javascript', text);

async function sshLab(software: string) {
  const state = { software };
  return Object.assign(state, await tcpLab((socket) => socket.write(`SSH-2.0-${state.software}\r\n`)));
}

describe('banners', () => {
  test("a distribution's build may have the fix and ranks lower, and neither fails a build", async () => {
    const { db, scan } = await engagement();
    const [ubuntu, plain] = [await sshLab('OpenSSH_8.9p1 Ubuntu-3ubuntu0.13'), await sshLab('OpenSSH_8.9p1')];
    const report = await scan([ubuntu.endpoint, plain.endpoint], ['vuln_scan']);
    const [first, second] = findingsOf(report, REGRESSION);

    expect(report.scan.status).toBe('completed');
    expect(first).toMatchObject({
      location: plain.endpoint,
      confidence: 'possible',
      cve: [REGRESSION],
      cvss: 8.1,
      component: { name: 'OpenSSH', version: '8.9p1', fixed_version: '9.8' },
    });
    expect(first!.description).not.toContain('back-ported');
    expect(second).toMatchObject({ location: ubuntu.endpoint, confidence: 'possible' });
    expect(second!.evidence.summary).toContain('the fix may be back-ported by Ubuntu');
    const scoreOf = (id: string) => analyse(report).scores.find(({ finding }) => finding === id)!.score;
    expect(scoreOf(first!.id)).toBeGreaterThan(scoreOf(second!.id));
    expect((await listFindings(db, await getProject(db), { check: REGRESSION })).map(({ id }) => id)).toEqual(
      [first!.id, second!.id],
    );

    expect(applyPolicy(report, { failOn: 'low' }).report.gate!.failing).toEqual([]);
    expect(applyPolicy(report, { failOn: 'low', failsOnPossible: true }).report.gate!.failing).toContain(
      first!.id,
    );
    expect(advisoryAgeOf(report)).toContain(
      'server software and JavaScript libraries were matched only against the starter set',
    );
  });

  test('an import of the same CVE merges, hiding the version fixes nothing, and an upgrade does', async () => {
    const { store, db, scan, retest, verdicts } = await engagement();
    const lab = await sshLab('OpenSSH_9.6p1');
    const before = await scan(lab.endpoint, ['vuln_scan']);
    const project = await getProject(db);
    const nuclei = {
      'template-id': 'regresshion',
      info: { name: 'Race', severity: 'high', classification: { 'cve-id': [REGRESSION] } },
      host: lab.endpoint,
      'matched-at': lab.endpoint,
    };
    await importFiles(store, filesOf(nuclei), {
      actor: folderOwner(),
      isComplete: false,
      signal: new AbortController().signal,
    });
    expect(await listFindings(db, project)).toMatchObject([
      { check: REGRESSION, sources: ['nuclei', 'parapet'] },
    ]);

    expect(await verdicts(before.findings)).toEqual(['still_there']);
    lab.software = 'OpenSSH';
    expect((await retest(before.findings))[0]!.retest).toMatchObject({
      verdict: 'cannot_tell',
      reason: 'OpenSSH no longer tells its version',
    });
    lab.software = 'OpenSSH_9.8p1';
    expect(await verdicts(before.findings)).toEqual(['fixed']);

    lab.software = 'OpenSSH_9.7p1';
    expect((await scan(lab.endpoint, ['vuln_scan'])).findings).toMatchObject([{ change: 'reopened' }]);
    lab.software = 'OpenSSH_10.0p2';
    const after = await scan(lab.endpoint, ['vuln_scan']);
    expect(after.findings).toMatchObject([{ change: 'resolved' }]);
    const baseline = {
      findings: before.findings.map((whole) => ({ ...whole, whole })),
      identities: after.scope.identities,
      urls: before.urls,
    };
    expect(compareFindings(baseline, { ...after, findings: [] })).toMatchObject([{ change: 'resolved' }]);
    expect(compareFindings(baseline, { ...after, findings: [], technologies: [] })).toMatchObject([
      { change: 'not_retested' },
    ]);
  });

  test('the summary and the coverage say when the data is missing or old, or cannot be compared', async () => {
    const { db, scan } = await engagement();
    const lab = await sshLab('OpenSSH_9.9p2');
    const caveats = async () => {
      const report = await scan(lab.endpoint, ['vuln_scan']);
      expect(report.scan.status).toBe('completed');
      return {
        summary: summarise(report).sections.find(({ title }) => title === 'Vulnerability data')?.notes[0],
        coverage: report.coverage.find(
          ({ status, place, checks }) =>
            status === 'skipped' && place === lab.endpoint && checks.includes('known-vulnerabilities'),
        )?.reason,
      };
    };
    const both = (words: string) => ({
      summary: expect.stringContaining(words),
      coverage: expect.stringContaining(words),
    });
    const fetched = (days: number) => {
      const since = new Date(Date.now() - days * 86_400_000).toISOString();
      const backfill = { from: UNANALYSED_SINCE, names: '' };
      const progress = JSON.stringify({ fetched: [], missing: 0, since, backfill, reading: null });
      return saveFeedRow(db, 'nvd', { updated_at: since, progress });
    };

    expect(await caveats()).toEqual(both('only against the starter set'));
    await feed(db, nvdPage([nvdRecord('CVE-2099-0001', 'openbsd:openssh')]));
    expect(await caveats()).toEqual(both('only a part of NVD'));
    await fetched(45);
    expect(await caveats()).toEqual(both('NVD as it was 45 days before'));
    await fetched(1);
    expect(await caveats()).toEqual({});
    await feed(
      db,
      nvdPage([vendorRecord('CVE-2099-0002', { product: 'OpenSSH', defaultStatus: 'affected' })]),
    );
    expect(await caveats()).toEqual({
      coverage: 'NVD names OpenSSH without versions to compare in CVE-2099-0002',
    });
  });

  test('an imported fingerprint names a product, whose CVEs are then found', async () => {
    const { db, scan, retest } = await engagement();
    const cve = nvdRecord('CVE-2099-0001', 'lab:ferry');
    await feed(db, RECOG, nvdPage([cve]));
    const labs = [
      await greeter('220 WELCOME aboard, build 4.2 (FTP)\r\n'),
      await greeter(`220 FTP ${'a'.repeat(150)}!\r\n`),
    ];
    const report = await scan(
      labs.map(({ endpoint }) => endpoint),
      ['port_scan', 'vuln_scan'],
    );
    expect(report.technologies).toMatchObject([
      { place: labs[0]!.endpoint, name: 'Lab Ferry', version: '4.2' },
    ]);
    expect(report.findings).toMatchObject([
      { check: 'CVE-2099-0001', title: 'Lab Ferry: known vulnerability (CVE-2099-0001)' },
    ]);
    expect(report.advisories.map(({ name }) => name)).toContain('Part of NVD');

    await feed(db, nvdPage([{ ...cve, vulnStatus: 'Rejected' }]));
    expect((await retest(report.findings))[0]!.retest).toMatchObject({
      verdict: 'cannot_tell',
      reason: 'The advisory data no longer lists this flaw',
    });
  });

  test.skipIf(lacks('nginx', 'sshd'))(
    "the system's nginx and sshd yield nothing above possible",
    async () => {
      const { db, scan } = await engagement();
      const made = ['f5:nginx', 'openbsd:openssh'].map((cpe, n) =>
        nvdRecord(`CVE-2099-000${n}`, cpe, { versionEndExcluding: '99.0' }),
      );
      await feed(db, nvdPage(made), ...(SAMPLES ? [sample('nvd/server-cves-reduced.json')] : []));
      const [web, ssh] = [await freePort(), await sshd(await freePort())];
      await nginx([{ port: web }]);
      const report = await scan([`127.0.0.1:${web}`, `127.0.0.1:${ssh}`], ['port_scan', 'vuln_scan']);

      const cves = report.findings.filter(({ cve }) => cve.length > 0);
      expect(new Set(cves.map(({ component }) => component!.name))).toEqual(new Set(['nginx', 'OpenSSH']));
      expect(new Set(cves.map(({ confidence }) => confidence))).toEqual(new Set(['possible']));
      expect(findingsOf(report, 'CVE-2099-0000')).toHaveLength(1);
      const isPackaged = /Debian|Ubuntu/.test(report.ports.find(({ port }) => port === ssh)!.banner!);
      expect(findingsOf(report, 'CVE-2099-0001')[0]!.description.includes('back-ported')).toBe(isPackaged);
    },
  );
});

describe('pages', () => {
  test('headers and error pages are matched, with the end of life, until the software is upgraded', async () => {
    const { db, scan, verdicts } = await engagement();
    await feed(db, LIFECYCLES);
    let [server, php, tomcat] = ['nginx/1.18.0', 'PHP/7.3.10', '9.0.30'];
    const lab = await site({
      '/': () => ({ headers: { server, 'x-powered-by': php }, body: '<a href="/old">old</a>' }),
      '*': () => ({ status: 404, body: `<h3>Apache Tomcat/${tomcat}</h3>` }),
    });
    const report = await scan(lab.origin, ['vuln_scan']);
    const found = matchesIn(report);
    expect(found.map(({ check, exploit_available }) => `${check} ${exploit_available}`)).toEqual([
      'CVE-2019-11043 true',
      'CVE-2020-1938 true',
      'CVE-2021-23017 false',
      'end-of-life false',
    ]);
    expect(found[3]).toMatchObject({
      parameter: 'nginx',
      evidence: { summary: expect.stringContaining('ended on 2021-04-20') },
    });
    expect(report.technologies.map(({ name }) => name)).toEqual(['Apache Tomcat', 'nginx', 'PHP']);

    expect(await verdicts(found)).toEqual(Array(4).fill('still_there'));
    [server, php, tomcat] = ['nginx/1.90.1', 'PHP', '9.0.31'];
    expect(await verdicts(found)).toEqual(['cannot_tell', 'fixed', 'fixed', 'fixed']);
  });

  test("another step's product is matched, and read again by its proof", async () => {
    const { store, db, verdicts } = await engagement();
    await feed(
      db,
      nvdPage([nvdRecord('CVE-2099-0001', 'grafana:grafana', { versionEndExcluding: '8.3.2' })]),
    );
    let version = '8.3.1';
    const lab = await site({ '/': () => `<p>API 1.0.0</p><footer>Grafana v${version}</footer>` });
    const data = {
      place: lab.origin,
      name: 'Grafana',
      version,
      category: 'application',
      found_on: `${lab.origin}/`,
      proof: 'Grafana v8.3.1',
    } as const;
    const fed: Step = {
      ...vulnScan,
      start: (_, work) => vulnScan.onObservation!({ kind: 'technology', data }, work),
    };
    const id = await submitScan(store, { targets: [lab.origin], steps: ['vuln_scan'] });
    await executeScan(store, id, await loadPlan(store, id), [fed]);
    const { findings } = await buildReport(db, id);

    expect(await verdicts(findings)).toEqual(['still_there']);
    version = '';
    expect(await verdicts(findings)).toEqual(['cannot_tell']);
    version = '8.3.10';
    expect(await verdicts(findings)).toEqual(['fixed']);
  });
});

describe('libraries', () => {
  test("an old jQuery in a bundle's licence file is reported with that evidence, until it is upgraded", async () => {
    const { scan, verdicts } = await engagement();
    let version = '3.4.1';
    const lab = await site({
      '/': '<script src="/main.js"></script>',
      '/main.js': script('/*! For license information please see main.js.LICENSE.txt */\n(()=>{})()'),
      '/main.js.LICENSE.txt': () => typed('text/plain', `/*!\n * jQuery JavaScript Library v${version}\n */`),
    });
    const report = await scan(lab.origin, ['js_scan']);
    expect(checksIn(report)).toEqual(['CVE-2020-11022', 'CVE-2020-11023', 'js-library']);
    const [found] = findingsOf(report, 'CVE-2020-11022');
    expect(found).toMatchObject({ confidence: 'possible', location: `${lab.origin}/main.js.LICENSE.txt` });
    expect(found!.evidence.exchanges[0]!.response).toContain('jQuery JavaScript Library v3.4.1');
    expect(await verdicts([found!])).toEqual(['still_there']);
    version = '3.7.1';
    expect(await verdicts([found!])).toEqual(['fixed']);
  });

  test('a sound moment beside an older number of something else gives no CVE, and an old one does', async () => {
    const { scan } = await engagement();
    const bundle = (version: string) =>
      `!function(){function r(){}r.version="2.10.3",r.use=u}(),function(){function r(){}r.version="${version}",r.isMoment=i,r.duration=d}()`;
    const scanned = async (version: string) =>
      checksIn(await scan((await site({ '/': `<script>${bundle(version)}</script>` })).origin, ['js_scan']));
    expect(await scanned('2.29.4')).toEqual(['js-library']);
    expect(await scanned('2.29.1')).toContain('CVE-2022-24785');
  });

  test("a library on a CDN is matched by its URL alone, with retire.js's advisories", async () => {
    const { db, scan } = await engagement();
    await feed(db, RETIRE);
    let version = '5.4.5';
    const lab = await site({
      '/': () => `<script src="https://unpkg.com/swiper@${version}/js/swiper.js"></script>`,
    });
    const options = { browser: false };
    const report = await scan(lab.origin, ['js_scan'], options);
    expect(checksIn(report)).toEqual(['GHSA-made-up', 'end-of-life']);
    expect(advisoryAgeOf(report)).toContain(
      'Versions of server software were matched only against the starter set',
    );
    version = '6.5.1';
    expect((await scan(lab.origin, ['js_scan'], options)).findings.map(({ change }) => change)).toEqual([
      'resolved',
      'resolved',
    ]);
  });
});
