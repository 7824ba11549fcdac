import { describe, expect, test } from 'vitest';
import type { Report } from '../../../../src/core/shared/contracts/report.js';
import { demoReport, gitlabReportOf, junitCasesOf, rendered, sarifRunOf } from '../../../support/formats.js';
import {
  filledWith,
  inEveryState,
  MARKUP,
  withFindings,
  withManyFindings,
} from '../../../support/report-variants.js';

const demo = await demoReport();
const states = inEveryState(demo);
const UNRESOLVED = ['fresh', 'known', 'lowered', 'unreached', 'suppressed', 'accepted', 'mistaken'];

const sarif = async (report: Report) => sarifRunOf(await rendered(report, 'sarif'));
const gitlab = async (report: Report) => gitlabReportOf(await rendered(report, 'gitlab'));
const junit = async (report: Report) => junitCasesOf(await rendered(report, 'junit'));

test.each([
  ['markup and controls', MARKUP],
  ['very long text', 'long '.repeat(3000)],
  ['one space', ' '],
])('%s in every field leaves each format valid', async (_, text) => {
  const report = filledWith(demo, text);
  expect((await sarif(report)).results).toHaveLength(3);
  expect((await gitlab(report)).vulnerabilities).toHaveLength(3);
  expect(await junit(report)).toHaveLength(6);
});

test.each(['sarif', 'gitlab', 'junit'] as const)('%s states the scope and the limits', async (format) => {
  const text = String(await rendered({ ...demo, scope: { ...demo.scope, excluded: ['/admin'] } }, format));
  expect(text).toContain('Excluded: /admin');
  expect(text).toContain('DOM XSS was not tested');
  expect(text).toMatch(/These steps were not run: .*Subdomain Discovery/);
  expect(text).toContain('No advisory data was used');
});

describe('SARIF', () => {
  test('a severity has its own rule, and a place its relative path', async () => {
    const run = await sarif(
      withFindings(demo, [
        { check: 'a', severity: 'critical', location: 'https://example.com/caf%C3%A9/12/edit?x=1' },
        { check: 'a', severity: 'low', location: '[2001:db8::1]:8443' },
        { check: 'b', step: null, location: 'src/my app.js:17' },
        { check: 'b', step: null, location: '/../etc/app.conf', title: 'Another title' },
      ]),
    );
    const { rules } = run.tool.driver;
    expect(rules.map((rule: any) => [rule.id, rule.properties['security-severity'], rule.name])).toEqual([
      ['a/critical', '9.5', 'SQL injection'],
      ['a/low', '2.0', 'SQL injection'],
      ['b/critical', '9.5', 'b/critical'],
    ]);
    const places = run.results.map(({ locations }: any) => locations[0].physicalLocation);
    expect(places.map((place: any) => `${place.artifactLocation.uri} ${place.region.startLine}`)).toEqual([
      'example.com-443/caf%C3%A9/%7Bid%7D/edit 1',
      '2001-db8-1-8443 1',
      'src/my%20app.js 17',
      'etc/app.conf 1',
    ]);
    expect(run.results[0].message.text).toContain('https://example.com/caf%C3%A9/12/edit?x=1');
  });

  test('only resolved findings are left out, and those set aside are suppressed', async () => {
    const { results } = await sarif({ ...states, baseline: 'earlier' });
    const byId = Object.fromEntries(results.map((result: any) => [result.properties.id, result]));
    expect(Object.keys(byId)).toEqual(UNRESOLVED);
    expect(byId.unreached.message.text).toMatch(/Not retested.*The host did not answer/);
    expect([byId.fresh.baselineState, byId.unreached.baselineState]).toEqual(['new', 'unchanged']);
    expect(
      results.flatMap(({ suppressions }: any) => suppressions.map((one: any) => one.justification)),
    ).toEqual([
      'Suppressed until 2099-01-31: Fix is under review',
      'Accepted until 2099-06-30',
      'False positive',
    ]);
    expect((await sarif(states)).results[0]).not.toHaveProperty('baselineState');
  });

  test('no two subjects share a category', async () => {
    const scans: Partial<Report['scan']>[] = [
      { targets: ['https://example.com/'] },
      { targets: ['http://example.com/'] },
      { targets: ['https://example.com/', 'example.org'] },
      { targets: ['https://example.com/'], kind: 'retest' },
      { targets: ['https://example.com/'], kind: 'project' },
    ];
    const runs = await Promise.all(scans.map((scan) => sarif({ ...demo, scan: { ...demo.scan, ...scan } })));
    expect(new Set(runs.map((run) => run.automationDetails.id)).size).toBe(scans.length);
  });

  test('more results than GitHub keeps of a run go into a second', async () => {
    const [finding] = withManyFindings(demo, 1).findings;
    const { runs } = JSON.parse(
      String(await rendered({ ...demo, findings: Array(5001).fill(finding) }, 'sarif')),
    );
    expect(runs.map((run: any) => run.results.length)).toEqual([5000, 1]);
    expect(runs[1].automationDetails.id).toBe(`${runs[0].automationDetails.id}part-2/`);
  });

  test("a target's text makes no link in a message", async () => {
    const { results } = await sarif(withFindings(demo, [{ title: '[a](http://planted.invalid) {0}' }]));
    expect(results[0].message.text).toContain('\\[a\\](http://planted.invalid) {{0}}');
  });
});

describe('JUnit', () => {
  const outcomesOf = async (report: Report) => {
    const cases = (await junit(report)).filter(({ classname }) => classname !== 'parapet.coverage');
    return Object.fromEntries(cases.map(({ classname, outcome }) => [classname.split('.')[1], outcome]));
  };
  const setAside = { suppressed: 'skipped', accepted: 'skipped', mistaken: 'skipped', claimed: 'skipped' };

  test('every open finding fails, and only one that was shown gone passes', async () => {
    const open = { fresh: 'failure', known: 'failure', lowered: 'failure', unreached: 'failure' };
    expect(await outcomesOf(states)).toEqual({ ...open, ...setAside, gone: 'pass' });
  });

  test('with a gate, its findings alone fail', async () => {
    const open = { fresh: 'failure', known: 'skipped', lowered: 'skipped', unreached: 'skipped' };
    const gate = { fail_on: 'high' as const, failing: ['fresh'], untested: [] };
    expect(await outcomesOf({ ...states, gate })).toEqual({ ...open, ...setAside, gone: 'pass' });
  });
});

describe('GitLab', () => {
  test('a finding comes with its place and its exchange', async () => {
    const { vulnerabilities } = await gitlab(demo);
    const { origin } = new URL(demo.findings[0]!.location);
    expect(vulnerabilities[0]).toMatchObject({
      name: 'SQL injection',
      severity: 'Critical',
      identifiers: [{ value: demo.findings[0]!.fingerprint }, { type: 'cwe', value: '89' }],
      location: { hostname: origin, path: '/book', method: 'GET', param: 'id' },
      evidence: {
        request: { method: 'GET', url: expect.stringContaining(`${origin}/book?id=`) },
        response: {
          status_code: 500,
          headers: expect.arrayContaining([{ name: 'content-type', value: 'text/plain' }]),
        },
      },
    });
    expect(new Set(vulnerabilities.map(({ id }: any) => id)).size).toBe(demo.findings.length);
  });

  test('only resolved findings are left out', async () => {
    const { vulnerabilities } = await gitlab(states);
    expect(vulnerabilities.map(({ name }: any) => name)).toEqual(UNRESOLVED.map((name) => `Flaw ${name}`));
    expect(vulnerabilities[3].description).toContain('Not retested');
    expect(vulnerabilities[6].flags).toMatchObject([{ type: 'flagged-as-likely-false-positive' }]);
  });

  test('only the vectors that the schema knows are passed on', async () => {
    const [second, third] = ['AV:N/AC:L/Au:N/C:P/I:P/A:P', 'CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H'];
    const vectors = [
      `CVSS2#${second}`,
      third,
      'CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N',
    ];
    const { vulnerabilities } = await gitlab(
      withFindings(
        demo,
        vectors.map((cvss_vector) => ({ cvss_vector })),
      ),
    );
    expect(vulnerabilities.map((one: any) => one.cvss_vectors?.[0].vector)).toEqual([
      second,
      third,
      undefined,
    ]);
  });
});
