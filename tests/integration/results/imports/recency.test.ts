import { beforeAll, describe, expect, test } from 'vitest';
import { openStore } from '../../../../src/core/api/open-store.js';
import type { Store } from '../../../../src/core/platform/store/store.js';
import { timeOf } from '../../../../src/core/results/formats/import/time.js';
import { buildProjectReport } from '../../../../src/core/results/scans/project-report.js';
import { buildReport } from '../../../../src/core/results/scans/report.js';
import { postgres } from '../../../labs/daemons.js';
import {
  burpXml,
  nessusCsv,
  nessusXml,
  nmapXml,
  nucleiResult,
  openvasXml,
  sarif,
  sarifResult,
  trivyJson,
  zapJson,
} from '../../../labs/tool-reports.js';
import { projectIn } from '../../../support/imports.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';
import { lacks } from '../../../support/programs.js';
import { atEnd, scratchFolder } from '../../../support/resources.js';

const COMPLETE = { isComplete: true };
const HOST = '10.0.0.1';
const cveOf = (rule: number) => `CVE-2020-100${rule}`;
const flawsOf = (rules: number[]) =>
  rules.map((rule) => ({ host: HOST, rule: String(rule), cves: [cveOf(rule)] }));
const isoOf = (day: number) => `2024-03-0${day}T10:00:00Z`;
const secondsOf = (day: number) => Date.parse(isoOf(day)) / 1000;
const alertsOf = (rules: number[]) =>
  rules.map((rule) => ({ pluginid: rule, riskcode: 2, uri: 'https://a.test/' }));

/** A report of some rules' findings, made on a day of March. */
const REPORTS: Record<string, (rules: number[], day: number) => string> = {
  'Nessus XML': (rules, day) =>
    nessusXml(flawsOf(rules)).replace(
      '<HostProperties>',
      `$&<tag name="HOST_END">Fri Mar  ${day} 10:00:00 2024</tag>`,
    ),
  'Tenable CSV': (rules, day) =>
    nessusCsv(flawsOf(rules))
      .replace(/^(?=\d)/gm, `"Mar ${day}, 2024 10:00:00 UTC",`)
      .replace(/^/, 'Last Observed,'),
  'OpenVAS XML': (rules, day) =>
    openvasXml(flawsOf(rules)).replace('<results>', `<scan_start>${isoOf(day)}</scan_start>$&`),
  'OpenVAS CSV': (rules, day) =>
    ['IP,NVT OID,Severity,Timestamp', ...rules.map((rule) => `${HOST},1.${rule},High,${isoOf(day)}`)].join(
      '\n',
    ),
  nmap: (rules, day) =>
    nmapXml([{ host: HOST, cves: rules.map(cveOf) }]).replace('<nmaprun', `$& start="${secondsOf(day)}"`),
  nuclei: (rules, day) =>
    flawsOf(rules)
      .map((flaw) => JSON.stringify({ ...nucleiResult(flaw), timestamp: isoOf(day) }))
      .join('\n'),
  Burp: (rules, day) =>
    burpXml(rules.map((rule) => ({ location: `/ [p${rule} parameter]` }))).replace(
      '<issues',
      `$& exportTime="Fri Mar 0${day} 10:00:00 CET 2024"`,
    ),
  'ZAP JSON': (rules, day) =>
    zapJson('https://a.test', alertsOf(rules)).replace(
      /}$/,
      `,"@generated":"Fri, ${day} Mar 2024 10:00:00"}`,
    ),
  'ZAP XML': (rules, day) =>
    `<OWASPZAPReport generated="Fri, ${day} Mar 2024 10:00:00"><site name="https://a.test"><alerts>${rules
      .map(
        (rule) =>
          `<alertitem><pluginid>${rule}</pluginid><riskcode>2</riskcode><uri>https://a.test/</uri></alertitem>`,
      )
      .join('')}</alerts></site></OWASPZAPReport>`,
  SARIF: (rules, day) =>
    sarif(
      rules.map((rule) => sarifResult(`r${rule}`, 'a.js', 1)),
      { invocations: [{ executionSuccessful: true, endTimeUtc: isoOf(day) }] },
    ),
  Trivy: (rules, day) => trivyJson('shop:1', rules.map(cveOf)).replace(/}$/, `,"CreatedAt":"${isoOf(day)}"}`),
  Parapet: (rules, day) => {
    const location = 'https://a.test/';
    const findings = rules.map((rule) =>
      madeFinding({
        fingerprint: '',
        sources: ['parapet'],
        check: `c${rule}`,
        location,
        last_seen_at: isoOf(day),
      }),
    );
    const coverage = [
      {
        step: 'web_crawl' as const,
        checks: ['c1', 'c2'],
        place: location,
        status: 'completed' as const,
        reason: null,
      },
    ];
    return JSON.stringify(madeReport(findings, { coverage }, { finished_at: isoOf(day) }));
  },
};

describe.for(['SQLite', 'PostgreSQL'])('the age of imported results, on %s', (engine) => {
  const isMissing = engine === 'PostgreSQL' && lacks('postgres');
  const it = test.skipIf(isMissing);
  let store: Store;
  beforeAll(async () => {
    if (isMissing) return;
    store = await openStore({
      home: scratchFolder(),
      databaseUrl: engine === 'SQLite' ? '' : (await postgres()).url(),
    });
    atEnd(() => store.close());
  });

  it.for(Object.entries(REPORTS))('only a newer report of %s closes or reopens', async ([, report]) => {
    const project = await projectIn(store);
    const after = async (rules: number[], day: number) => {
      await project.import(report(rules, day), COMPLETE);
      return (await project.findings())
        .map(({ status }) => status)
        .sort()
        .join();
    };
    expect(await after([1, 2], 3)).toBe('open,open');
    expect(await after([1], 2)).toBe('open,open');
    expect(await after([1], 5)).toBe('open,resolved');
    expect(await after([1, 2], 4)).toBe('open,resolved');
    expect((await project.findings()).find(({ verified }) => verified)!.change).toBe('resolved');

    await project.triage((await project.findings()).find(({ status }) => status === 'open')!.id, {
      status: 'resolved',
    });
    expect(await after([1], 5)).toBe('resolved,resolved');
    expect(await after([1, 2], 6)).toBe('open,open');
  });

  it('an older report adds what is unknown, unless a newer one was complete', async () => {
    for (const isComplete of [false, true]) {
      const project = await projectIn(store);
      await project.import(REPORTS.Trivy!([1], 5), { isComplete });
      const { summary } = await project.import(REPORTS.Trivy!([1, 2], 4));
      expect([summary.skipped, (await project.findings()).length]).toEqual(isComplete ? [1, 1] : [0, 2]);
    }
  });

  it("another tool's older report is a further source, and leaves the severity", async () => {
    const project = await projectIn(store);
    await project.import(REPORTS['Nessus XML']!([1], 5).replace(/severity="\d"/, 'severity="4"'));
    await project.import(REPORTS.nuclei!([1], 4));
    expect(await project.findings()).toMatchObject([{ severity: 'critical', sources: ['nessus', 'nuclei'] }]);
  });

  it('an older report does not rename a service', async () => {
    const project = await projectIn(store);
    await project.import(REPORTS.nmap!([], 5));
    await project.import(REPORTS.nmap!([], 4).replace('name="http"', 'name="telnet"'));
    expect((await buildProjectReport(store.db, project.project)).ports).toMatchObject([{ service: 'http' }]);
  });

  it.for([nessusCsv(flawsOf([1])), REPORTS.Trivy!([1], 1).replace('2024', '2999')])(
    'a file without a credible time reopens what a person resolved only if it is another file (%#)',
    async (file) => {
      const project = await projectIn(store);
      await project.import(file);
      await project.triage((await project.findings())[0]!.id, { status: 'resolved' });
      expect((await project.import(file)).notices).toEqual([expect.stringContaining('imported before')]);
      expect(await project.findings()).toMatchObject([{ status: 'resolved' }]);
      await project.import(file.replace(/It answered|2999/, '2998'));
      expect(await project.findings()).toMatchObject([{ status: 'open', change: 'reopened' }]);
    },
  );

  const dead = { host: HOST, rule: '10180', output: 'The remote host is considered as dead' };
  it.for([
    [sarif([], { results: null }), 'the run of lint failed'],
    ['{"version":"2.1.0","runs":[]}', 'no run'],
    [openvasXml([], 'Stopped'), '"Stopped"'],
    ['<nmaprun><runstats><finished exit="error"/></runstats></nmaprun>', 'ended with an error'],
    ['<nmaprun><runstats><hosts up="0" down="1"/></runstats></nmaprun>', 'no host was up'],
    [nmapXml([{ host: HOST }]).replace('<host>', '<host timedout="true">'), 'timed out'],
    [nessusXml([dead]), 'no host answered'],
    [nessusXml([dead], ['10.0.0.2']), null],
    ['{"@version":"2.16.1","site":[]}', 'no site'],
    ['<OWASPZAPReport/>', 'no site'],
    ['{"ClusterName":"c","Resources":[{"Kind":"Pod","Name":"a","Error":"no image"}]}', 'Pod/a'],
    [`{"template-id":"t","host":"a.test","matcher-status":false,"error":"refused"}\n`, 'a template failed'],
    [JSON.stringify(madeReport([], {}, { status: 'failed' })), 'not completed'],
    [
      'check,title,severity,location,report_not_tested\nc,t,low,a.test,Testing is incomplete. Failed.\n',
      'not completed',
    ],
    [sarif([]), null],
  ] as const)('a file that tells of a failure makes the import incomplete (%#)', async ([file, why]) => {
    const { scanId } = await (await projectIn(store)).import(file);
    expect((await buildReport(store.db, scanId)).scan).toMatchObject(
      why
        ? { status: 'partial_success', reason: expect.stringContaining(why) }
        : { status: 'completed', reason: null },
    );
  });
});

test.for([
  ['2024-03-05T12:00:00.123456789+02:00', '2024-03-05T10:00:00.123Z'],
  ['2024-03-05 10:00', '2024-03-05T10:00:00.000Z'],
  ['mar., 5 nov. 2024 10:00:00', '2024-11-05T10:00:00.000Z'],
  ['mar., 5 déc. 2024 10:00:00', undefined],
  ['0001-01-01T00:00:00Z', undefined],
  ['2024-13-45T10:00:00Z', undefined],
  ['05/03/2024 10:00:00', undefined],
] as const)('the time "%s" is %s', ([text, time]) => {
  expect(timeOf(text)).toBe(time);
});
