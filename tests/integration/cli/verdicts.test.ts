import { describe, expect, test } from 'vitest';
import { applyPolicy } from '../../../src/core/results/ci/policy.js';
import { whyUntested } from '../../../src/core/results/ci/untested.js';
import { analysisOf, type Report } from '../../../src/core/shared/contracts/report.js';
import { completion, modelLab, PROSE } from '../../labs/language-model.js';
import { shop } from '../../labs/shop.js';
import { Cli } from '../../support/cli.js';
import { madeFinding, madeReport } from '../../support/made-reports.js';
import { finished, testServer, textOf } from '../../support/server.js';
import { WORKSPACES, workspace } from '../../support/workspaces.js';

const XSS = ['--steps', 'xss_scan'];

describe.for(WORKSPACES)('a finding that was not retested, on %s', (where) => {
  test('leaves the build incomplete in the exit code and every CI format, unless one fails it', async () => {
    const [{ run, read }, app] = [await workspace(where), await shop(['search', 'csp'])];
    await run('scan', app.origin, ...XSS);
    const crawl = (...flags: string[]) => run('scan', app.origin, '--steps', 'web_crawl', ...flags);

    const files = ['a.json', 'a.sarif', 'a.xml', 'gl-dast-report.json'].flatMap((name) => ['-o', name]);
    const { exitCode, stderr } = await crawl('--fail-on', 'high', ...files);
    expect(exitCode).toBe(3);
    expect(stderr).toMatch(
      /1 open finding of severity high or worse was not retested:\n.*\/search.*\n.*xss_scan to --steps/,
    );
    const { gate, findings }: Report = JSON.parse(read('a.json'));
    expect(gate).toEqual({ fail_on: 'high', failing: [], untested: [findings[0]!.id] });
    const [invocation] = JSON.parse(read('a.sarif')).runs[0].invocations;
    expect(invocation.executionSuccessful).toBe(true);
    expect(invocation.toolExecutionNotifications[0]).toMatchObject({
      descriptor: { id: 'incomplete' },
      level: 'warning',
    });
    expect(
      await new Cli().run(['import', '-', '--fail-on', 'critical'], { input: read('a.sarif') }),
    ).toMatchObject({
      exitCode: 3,
      stderr: expect.stringContaining('the run of parapet is incomplete'),
    });
    expect(JSON.parse(read('gl-dast-report.json')).scan.status).toBe('failure');
    expect(read('a.xml')).toMatch(/parapet.reflected-xss.*\n *<error/);

    expect((await crawl('--fail-on', 'low')).exitCode).toBe(2);
    expect((await crawl('--fail-on', 'high', '--exclude', '/search')).exitCode).toBe(0);
  });
});

describe('a finding that was not retested', () => {
  const location = 'https://shop.example.com/order';
  const unseen = {
    severity: 'high',
    change: 'not_retested',
    step: 'web_crawl',
    location,
    places: [location],
  } as const;

  test.for([
    [{}, 1],
    [{ status: 'investigating' }, 1],
    [{ severity: 'medium' }, 0],
    [{ status: 'accepted' }, 0],
    [{ status: 'false_positive' }, 0],
    [{ confidence: 'possible' }, 0],
    [{ change: 'resolved' }, 0],
  ] as const)('with %j counts %i times', ([fields, count]) => {
    const { gate } = applyPolicy(madeReport([madeFinding({ ...unseen, ...fields })]), {
      failOn: 'high',
    }).report;
    expect(gate!.untested).toHaveLength(count);
  });

  test.for([
    [{}, 1],
    [{ location: 'https://other.example.com/order', places: ['https://other.example.com/order'] }, 0],
    [{ asset: 'blog' }, 0],
    [{ step: null }, 0],
  ] as const)('of a baseline, with %j, counts %i times', ([fields, count]) => {
    const whole = madeFinding({ ...unseen, change: 'new', ...(fields as object) });
    const baseline = {
      scanId: 'old',
      asset: null,
      identities: [],
      urls: [],
      findings: [{ ...whole, whole }],
    };
    expect(applyPolicy(madeReport([]), { failOn: 'high', baseline }).report.gate!.untested).toHaveLength(
      count,
    );
  });

  test('leads to the flag that allows its request', () => {
    const request = {
      id: '1',
      method: 'POST',
      reason: '',
      code: 'post' as const,
      fields: [],
      found_on: null,
    };
    const withheld = ['/other', '/order'].map((path) => ({
      ...request,
      url: new URL(path, location).href,
      allow_with: `--submit ${path}`,
    }));
    const finding = madeFinding({ ...unseen, change_reason: 'It is a write' });
    expect(whyUntested(finding, madeReport([finding], { withheld }))).toBe(
      'It is a write. Its request was withheld; --submit /order allows it.',
    );
  });
});

describe('after triage or a fix', () => {
  test.for(['xss_scan,web_crawl,ai', 'xss_scan,web_crawl'])(
    'every report of a scan of %s has the figures of the screen',
    async (list) => {
      const [app, server] = [
        await shop(['search', 'csp']),
        await testServer({ settings: { allow_list: '127.0.0.1' } }),
      ];
      const user = await server.user();
      const { id } = await finished(
        user,
        await user.call('startScan', { targets: [app.origin], steps: list.split(',') }),
      );
      const before = await user.call('getScanOverview', { id });
      expect(before.risk!.risk_level).toBe('HIGH');
      await user.call('triageFindings', { findings: [before.findings[0]!.id], status: 'false_positive' });

      const { risk, analysis } = await user.call('getScanOverview', { id });
      const [level, score] = [risk!.risk_level, risk!.overall_risk_score];
      expect(level).toBe('LOW');
      expect(JSON.stringify(analysis)).not.toContain(before.findings[0]!.id);
      expect(await user.call('getStatistics', {})).toMatchObject({ risk_level: level, risk_score: score });
      expect((await user.call('getProjectReport', {})).analysis).toMatchObject({ overall_risk_score: score });
      const kept = await user.call('generateReport', { scan_id: id, format: 'text' });
      for (const download of [
        user.call('getScanFile', { id, name: 'report.txt' }),
        user.call('getStoredReport', { id: kept.id }),
      ]) {
        const text = await textOf(await download);
        expect(text).toContain(`score ${score.toFixed(1)} of 10`);
        expect(text).toMatch(/Overall risk: +Low/);
      }
    },
  );

  test("a model's prose stands until the findings that it was written for change", async () => {
    const [app, model, cli] = [await shop(['search', 'csp', 'env']), await modelLab(completion()), new Cli()];
    const env = { PARAPET_AI_BASE_URL: model.origin, PARAPET_AI_MODEL: 'm1' };
    await cli.scan([app.origin, '--steps', 'vuln_scan']);
    const first = await cli.scan([app.origin, '--steps', 'web_crawl,xss_scan,ai'], { env });
    const prose = {
      written_by: 'm1',
      executive_summary: expect.stringContaining(` ${PROSE.executive_summary} The score includes 1 earlier`),
    };
    expect(first.analysis).toMatchObject(prose);

    const { id } = first.findings.find(({ check }) => check === 'reflected-xss')!;
    app.flaws.delete('search');
    expect((await cli.run(['retest', id])).exitCode).toBe(0);
    const after = analysisOf(await cli.json(['report', first.scan.id]))!;
    expect([after.written_by, after.scores.length]).toEqual([null, analysisOf(first)!.scores.length - 1]);
    expect(JSON.stringify(after)).not.toMatch(new RegExp(`${id}|${PROSE.executive_summary}`));
  });
});
