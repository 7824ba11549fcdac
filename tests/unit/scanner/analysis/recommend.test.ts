import { describe, expect, test } from 'vitest';
import type { Plan } from '../../../../src/core/scanner/engine/plan.js';
import { CHECKS } from '../../../../src/core/scanner/steps/checks.js';
import { stepsOf } from '../../../../src/core/scanner/steps/registry.js';
import { builtInSignatures } from '../../../../src/core/scanner/templates/catalogue.js';
import { STEP_IDS } from '../../../../src/core/shared/catalogue/steps.js';
import type { Finding } from '../../../../src/core/shared/contracts/finding.js';
import type { Report } from '../../../../src/core/shared/contracts/report.js';
import { analyse } from '../../../support/analysis.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';

const recommend = (all: Partial<Finding>[], fields?: Partial<Report>) =>
  analyse(madeReport(all.map(madeFinding), fields)).recommendations;
const outline = (all: Partial<Finding>[]) =>
  recommend(all).map(({ title, findings }) => [title, findings.length]);
const SQL: Partial<Finding> = { check: 'sql-injection', step: 'vuln_scan', severity: 'critical' };
const answered = (head: string): Partial<Finding> => ({
  evidence: { summary: '', exchanges: [{ request: '', response: `HTTP/1.1 200\n${head}` }], command: null },
});

test('every registered check is run by a task', () => {
  const tasks = stepsOf({ steps: [...STEP_IDS] } as Plan).flatMap((step) => step.tasks);
  const checks = [
    ...tasks.flatMap((task) => task.checks),
    ...builtInSignatures().map(({ check }) => check.id),
  ];
  expect([...CHECKS.keys()].filter((check) => !checks.includes(check))).toEqual([]);
});

describe('findings are grouped by their fix', () => {
  test('on each server, whichever tool reported them', () => {
    expect(
      outline([
        { check: 'missing-x-frame-options', step: 'web_crawl', severity: 'low' },
        { title: 'X-Content-Type-Options Header Missing', severity: 'low', location: 'shop.example.com:443' },
        { title: 'HSTS Missing From HTTPS Server', severity: 'low', location: 'https://mail.example.com/' },
        { ...SQL, location: 'https://shop.example.com/a', parameter: 'id' },
        { cwe: [89], location: 'https://shop.example.com/b' },
      ]),
    ).toEqual([
      ['Use parameterised SQL queries (shop.example.com:443)', 2],
      ['Set the security headers (shop.example.com:443)', 2],
      ['Set the security headers (mail.example.com:443)', 1],
    ]);
  });

  test('across source files, with their lines and their language', () => {
    const [fix, ...others] = recommend(
      ['app/db.py:12', 'views.py:7'].map((location) => ({ cwe: [89], location })),
    );
    expect([fix!.place, fix!.stack, others]).toEqual([null, ['Python'], []]);
    expect(fix!.steps.join('\n')).toMatch(/^This concerns app\/db\.py:12, views\.py:7\..*cursor\.execute/s);
  });

  test("a CVE is patched, not rewritten, and an unknown check keeps its tool's advice", () => {
    const [patch, own] = recommend([
      { title: 'Shop plugin SQLi', cwe: [89], cve: ['CVE-2030-1111'], remediation: '', severity: 'high' },
      { title: 'SMB signing not required', remediation: 'Enforce signing.' },
      { title: 'Traceroute', severity: 'info', remediation: 'n/a' },
    ]);
    expect([patch!.steps[0], own!.steps[0]]).toEqual([
      "Apply the maker's update for CVE-2030-1111.",
      'Enforce signing.',
    ]);
  });

  test("one tool's finding with several CVEs, or a file's, makes one recommendation", () => {
    const cves = ['CVE-2030-1111', 'CVE-2030-2222'];
    expect(
      outline([
        ...cves.map((cve) => ({ check: cve, cve: [cve], title: `Default login (${cve})` })),
        ...cves.map((cve) => ({ check: cve, cve: [cve], title: cve, location: 'lib/a.js', remediation: '' })),
        { title: 'Port scanner', severity: 'info', remediation: 'Use a firewall.' },
      ]),
    ).toEqual([
      ['Fix "Default login" (shop.example.com:443)', 2],
      ['Update the vulnerable software (lib/a.js)', 2],
    ]);
  });

  const flawed = (fixed_version: string | null, name = 'lodash'): Partial<Finding> => ({
    location: 'web/package-lock.json',
    component: { name, version: '4.17.4', fixed_version },
  });

  test.each([
    [['4.17.5', '4.17.21', '4.17.12'], '4.17.21'],
    [['3.10.2, 4.17.9, 5.0.1', '>=4.17.5'], '4.17.9'],
    [['4.17.9, 4.19.1', '4.18.0'], '4.19.1'],
    [['5.0.0-rc1', '5.0.0'], '5.0.0'],
    [['1:4.18', '9.0'], '1:4.18'],
  ])('one upgrade ends the flaws fixed in %j', (fixes, target) => {
    expect(outline(fixes.map((fix) => flawed(fix)))).toEqual([
      [`Upgrade lodash to ${target} (web/package-lock.json)`, fixes.length],
    ]);
  });

  test('an upgrade says what it leaves, and puts no hostile name in a command', () => {
    const [{ steps }] = recommend([flawed('4.17.21'), flawed(null)]) as any;
    expect(steps.join('\n')).toMatch(
      /npm install lodash@4\.17\.21.*No fixed version is named for 1 finding/s,
    );
    expect(recommend([flawed('5.0.0', 'a;reboot')])[0]!.steps.join()).not.toContain('npm install');
  });

  test("an upgrade is read from a scanner's advice", () => {
    const advised = (version: string, port: number) => ({
      location: `10.0.0.5:${port}`,
      remediation: `Upgrade to Apache version ${version} or later.`,
    });
    expect(outline([advised('2.4.9', 80), advised('2.2.40, or 2.4.58,', 443)])).toEqual([
      ['Upgrade Apache to 2.4.58 (10.0.0.5)', 2],
    ]);
  });
});

describe('the steps fit the stack', () => {
  test.each<[Partial<Finding>, string[], string]>([
    [answered('x-powered-by: Express'), ['Express', 'Node.js'], 'db.query'],
    [answered('server: Apache\nset-cookie: PHPSESSID=[redacted]'), ['Apache httpd', 'PHP'], 'PDO'],
    [answered('set-cookie: laravel_session=[redacted]'), ['Laravel', 'PHP'], 'whereRaw'],
    [answered('set-cookie: csrftoken=[redacted]'), ['Django', 'Python'], 'ORM'],
    [answered('server: Werkzeug/3.0.1 Python/3.12.1'), ['Flask', 'Python'], 'cursor.execute'],
    [answered('server: Apache-Coyote/1.1'), ['Tomcat', 'Java'], 'PreparedStatement'],
    [answered('server: Microsoft-IIS/10.0\nx-aspnet-version: 4.0'), ['IIS', 'ASP.NET'], 'command.Parameters'],
    [answered('set-cookie: _shop_session=[redacted]\nx-runtime: 0.01'), ['Rails', 'Ruby'], 'where(id: id)'],
    [{ location: 'https://shop.example.com/item.jsp;jsessionid=1?a=b.php' }, ['Java'], 'PreparedStatement'],
  ])('%j', (fields, stack, advice) => {
    const [fix] = recommend([{ ...SQL, ...fields }]);
    expect(fix!.stack).toEqual(stack);
    expect(fix!.steps.filter((step) => /^[\w. ]+: /.test(step))).toEqual([expect.stringContaining(advice)]);
  });

  test("another port's software, a page's text and a guessed URL say nothing", () => {
    const port = { host: 'shop.example.com', service: 'http', version: null, tls: false, banner: null };
    const guess = { method: 'GET', status: 200, content_type: null, parameters: [], found_on: null };
    const [fix] = recommend([{ ...SQL, ...answered('date: today\n\nserver: nginx') }], {
      ports: [
        { ...port, port: 443, product: 'Caddy' },
        { ...port, port: 80, product: 'Apache httpd' },
      ],
      urls: [{ ...guess, url: 'https://shop.example.com/admin.php' }],
    });
    expect(fix!.stack).toEqual(['Caddy']);
  });

  test('a path goes into a line of configuration only if it is plain', () => {
    const exposed = (path: string) => ({
      check: 'exposed-git',
      location: `https://a.example.com${path}`,
      ...answered('server: nginx'),
    });
    const [fix] = recommend([exposed('/app/.git/HEAD'), exposed('/a;b/.git/HEAD')]);
    expect(fix!.steps.filter((step) => step.startsWith('location'))).toEqual([
      'location ^~ /app/.git/ { return 404; }',
    ]);
  });
});
