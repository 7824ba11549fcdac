import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { difficultyOf } from '../../../../src/core/scanner/analysis/difficulty.js';
import { analysisSchema } from '../../../../src/core/shared/contracts/analysis.js';
import { confidenceSchema, type Finding, SEVERITIES } from '../../../../src/core/shared/contracts/finding.js';
import { analyse } from '../../../support/analysis.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';

const HARD = 'CVSS:3.1/AV:L/AC:H/PR:H/UI:R/S:U/C:H/I:H/A:H';
const scoreOf = (...all: Partial<Finding>[]) => analyse(madeReport(all.map(madeFinding))).overall_risk_score;
const many = (count: number, fields: Partial<Finding>) => Array.from({ length: count }, () => fields);
const sent = (request: string): Partial<Finding> => ({
  step: 'xss_scan',
  evidence: { summary: '', exchanges: [{ request, response: '' }], command: null },
});

describe('the score of a finding', () => {
  test.each<[Partial<Finding>, number]>([
    [{}, 8],
    [{ confidence: 'likely' }, 7.5],
    [{ confidence: 'possible' }, 6],
    [{ exploit_available: true }, 8.7],
    [{ cvss_vector: HARD }, 7],
    [{ location: 'http://10.0.0.5:8080/a' }, 7.5],
    [{ location: '[fd12::1]:22' }, 7.5],
    [{ location: 'wiki.internal:443' }, 7.5],
    [{ location: '203.0.113.9:22' }, 8],
    [{ location: 'Dockerfile:3' }, 8],
    [sent('GET / HTTP/1.1\nAuthorization: [redacted]'), 7.7],
    [sent('GET /?token=[redacted] HTTP/1.1\nX-Team: [redacted]'), 8],
    [{ severity: 'info', exploit_available: true }, 0],
  ])('high with %j is %d', (fields, score) => {
    expect(scoreOf({ severity: 'high', ...fields })).toBe(score);
  });

  test('a name is as exposed as its most public address', () => {
    const at = (...addresses: string[]) =>
      analyse(madeReport([madeFinding()], { subdomains: [{ name: 'shop.example.com', addresses }] }));
    expect([at('10.0.0.5'), at('10.0.0.5', '203.0.113.9')].map((one) => one.overall_risk_score)).toEqual([
      5, 5.5,
    ]);
  });

  test('the strongest sign of exploitation counts, and every term is explained', () => {
    const analysed = (kev_added: string | null, epss: number) => {
      const threat = { kev_added, ransomware: false, epss, epss_percentile: 0.5 };
      return analyse(madeReport([madeFinding({ severity: 'critical', confidence: 'likely', threat })]));
    };
    expect(analysed('2021-12-10', 0.9).scores[0]).toMatchObject({
      score: 10,
      explanation:
        '9.8 for critical severity; -0.5 likely, not confirmed; +1.5 known to be exploited (KEV); held at 10.0.',
    });
    const withEpss = (chance: number) => analysed(null, chance).overall_risk_score;
    expect([0.01, 0.1, 0.5].map(withEpss)).toEqual([9.3, 9.8, 10]);
  });

  test.each([
    ['CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H/MAV:L', 'easy'],
    ['CVSS:3.0/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N', 'moderate'],
    ['CVSS:4.0/AV:N/AC:L/AT:P/PR:L/UI:N/VC:H/VI:H/VA:H/SC:N/SI:N/SA:N', 'hard'],
    ['CVSS2#AV:N/AC:L/Au:S/C:P/I:N/A:N', 'moderate'],
    ['(AV:N/AC:H/Au:N/C:P/I:N/A:N)', 'hard'],
    ['7.5', null],
  ])('%s is %s', (vector, difficulty) => {
    expect(difficultyOf(vector)).toBe(difficulty);
  });
});

describe('the overall score', () => {
  test('any number of lesser findings ranks below the weakest critical one', () => {
    const weakest = {
      severity: 'critical',
      confidence: 'possible',
      cvss_vector: HARD,
      location: '10.0.0.5',
    } as const;
    const lesser = [...many(2000, { severity: 'low' }), ...many(2000, { severity: 'medium' })];
    expect([scoreOf(...many(2000, { severity: 'low' })), scoreOf(...lesser), scoreOf(weakest)]).toEqual([
      3.9, 6.9, 7,
    ]);
    expect(analyse(madeReport([...lesser, weakest].map(madeFinding))).recommendations[0]!.severity).toBe(
      'critical',
    );
  });

  test('only outstanding findings count', () => {
    const closed: Partial<Finding>[] = [
      { status: 'accepted' },
      { status: 'false_positive' },
      { status: 'resolved' },
      { change: 'resolved' },
    ];
    const findings = [
      ...closed.map((fields) => ({ ...fields, severity: 'critical' as const })),
      { status: 'investigating' as const },
    ];
    expect(analyse(madeReport(findings.map(madeFinding)))).toMatchObject({
      risk_level: 'MEDIUM',
      critical_vulnerabilities: 0,
      counts: { critical: 0, medium: 1 },
      executive_summary: expect.stringContaining('leaves out 1 accepted risk'),
    });
  });

  test('a further finding never lowers it, and order and odd text change nothing', () => {
    const finding = fc
      .record({
        severity: fc.constantFrom(...SEVERITIES),
        confidence: fc.constantFrom(...confidenceSchema.options),
        exploit_available: fc.boolean(),
        check: fc.constantFrom('csrf', 'exposed-git', 'constructor', '__proto__'),
        location: fc.oneof(fc.webUrl(), fc.ipV4(), fc.ipV6(), fc.string(), fc.constant('http://')),
        cvss_vector: fc.option(fc.string()),
      })
      .map(madeFinding);
    fc.assert(
      fc.property(fc.array(finding, { minLength: 1 }), (findings) => {
        const analysis = analysisSchema.parse(analyse(madeReport(findings)));
        expect(analyse(madeReport(findings.toReversed()))).toEqual(analysis);
        expect(analyse(madeReport(findings.slice(1))).overall_risk_score).toBeLessThanOrEqual(
          analysis.overall_risk_score,
        );
      }),
    );
  });
});

describe('the summary', () => {
  const gap = {
    step: 'web_crawl' as const,
    checks: [],
    place: 'a',
    status: 'failed' as const,
    reason: 'Timed out',
  };
  const unfinished = { steps: [{ id: 'web_crawl' as const, status: 'partial' as const, reason: null }] };

  test.each([
    ['a gap', madeReport([], { coverage: [gap] }, { status: 'running' })],
    ['an unfinished step', madeReport([], {}, { status: 'running', ...unfinished })],
    ['a cancelled scan', madeReport([], {}, { status: 'cancelled' })],
    ['an empty project', madeReport([], {}, { kind: 'project', steps: [] })],
    ["a project's unfinished scan", madeReport([], { scans: [madeReport([], {}, unfinished).scan] })],
  ])('does not read as clean with %s', (_, report) => {
    expect(analyse(report).executive_summary).toMatch(/^The risk is unknown.*The results are incomplete/);
  });

  test('gives the risk of an incomplete scan as a lower bound', () => {
    const { executive_summary } = analyse(madeReport([madeFinding()], { coverage: [gap] }));
    expect(executive_summary).toMatch(/^The risk is at least MEDIUM.*1 place could not be tested/);
  });

  test("names what a clean scan covers, and does not take the analysis's own unit for a gap", () => {
    const report = madeReport([], { coverage: [{ ...gap, step: 'ai' }] }, { status: 'running' });
    report.scan.steps.push({ id: 'ai', status: 'running', reason: null });
    expect(analyse(report)).toMatchObject({
      caveat: null,
      executive_summary: expect.stringMatching(/^No finding is open\. This speaks only for .*Crawl/),
    });
  });
});
