import { describe, expect, test } from 'vitest';
import { inClientWords } from '../../../../src/core/results/formats/export/common/client-wording.js';
import { composeDocument } from '../../../../src/core/results/formats/export/document/compose.js';
import { documentAsText } from '../../../../src/core/results/formats/export/text-report.js';
import { CHECKS } from '../../../../src/core/scanner/steps/checks.js';
import type { Coverage } from '../../../../src/core/shared/contracts/coverage.js';
import { BLANK_DRAFT, type Draft } from '../../../../src/core/shared/contracts/draft.js';
import type { Report } from '../../../../src/core/shared/contracts/report.js';
import { madeFinding, madeReport } from '../../../support/made-reports.js';
import { analysisFor } from '../../../support/report-variants.js';
import { madeWithheld } from '../../../support/writes.js';

const written = (text: string) => ({ text, by: 'owner', at: '2031-01-01T00:00:00.000Z' });

function wordsOf(report: Report, draft: Partial<Draft> = {}): string {
  const document = composeDocument(report, { draft: { ...BLANK_DRAFT, ...draft }, checks: CHECKS });
  return [...documentAsText(document)]
    .join('')
    .replace(/[\s=~]+|-{3,}/g, ' ')
    .replace(/ +/g, ' ');
}

const own = (check: string, title: string, severity: 'critical' | 'low', location = 'https://a.test/') =>
  madeFinding({ check, title, severity, location, step: 'web_crawl', remediation: `Mend ${check}.` });
const injection = {
  ...own('sql-injection', 'SQL injection', 'critical'),
  evidence: {
    summary: 'A quote broke the query',
    exchanges: [{ request: 'GET /q', response: 'Oops' }],
    command: null,
  },
};
const framing = own('missing-x-frame-options', 'No framing rule', 'low');
const sniffing = own('missing-x-content-type-options', 'No type rule', 'low', 'https://b.test/');
const report = madeReport([framing, sniffing, injection]);

test.each([
  ['Access denied: the server answered 403 (see -H)', 'Access denied: the server answered 403'],
  ['The time limit of 60 s (--max-time) was reached', 'The time limit of 60 s was reached'],
  ['Deeper than --depth 3', 'Deeper than the crawl depth of 3'],
  ['Excluded with --exclude', 'Excluded from the scope'],
  ['Not tested: --no-browser was given', 'Not tested: no browser was used'],
  ['No schema; give its queries with --openapi', 'No schema'],
  ['Few are known. "parapet feeds update" fetches the rest. None is old.', 'Few are known. None is old.'],
  ['It needs a token. Put yours in PARAPET_GITHUB_TOKEN', 'It needs a token.'],
  ['It stopped.\nGo on with: parapet scans resume 7k2m', 'It stopped.'],
  ['Limited by --something-new', 'Limited by a scan setting'],
  ['https://a.test/a--b (and 1 other place)', 'https://a.test/a--b (and 1 other place)'],
])('a client reads "%s" without the advice to its operator', (message, wanted) => {
  expect(inClientWords(message)).toBe(wanted);
});

test('the summary comes first, then the findings by cause, then the limits', () => {
  expect(wordsOf(report)).toMatch(
    new RegExp(
      [
        'Summary .*3 open findings: 1 critical and 2 low',
        'The most serious is “SQL injection”',
        'What to do first .*Use parameterised SQL queries',
        'What was not tested .*may hold further flaws',
        ' 1 \\[CRITICAL] SQL injection',
        ' 2 \\[LOW] Set the security headers .*ends the 2 findings below',
        ' 2\\.1 \\[LOW] No .* 2\\.2 \\[LOW] No ',
        'Appendix A: Scope and Limits',
      ].join('.*'),
    ),
  );
});

test('thousands of time-outs and withheld requests take a row each, and name no flag', () => {
  const coverage = Array.from({ length: 3000 }, (_, at): Coverage => {
    const step = at % 2 ? 'vuln_scan' : 'xss_scan';
    const reason = `No answer from https://a.test/${at} in ${at % 7} s (see --timeout)`;
    return { step, checks: [], place: `https://a.test/${at}`, status: 'partial', reason };
  });
  const withheld = Array.from({ length: 700 }, (_, at) => madeWithheld({ url: `https://a.test/${at}` }));
  const words = wordsOf({ ...report, coverage, withheld });
  expect(words).toMatch(
    /at least .*Testing is incomplete\. The tests did not finish at 3,000 places\..* 700 requests/,
  );
  expect(words.match(/No answer from/g)).toHaveLength(1);
  expect(words).not.toMatch(/ --[a-z]/);
  expect(words.length).toBeLessThan(6000);
});

test('only a report that a language model wrote in speaks of one', () => {
  const withAnalysis = (model: string | null) => ({
    ...report,
    analysis: analysisFor(report, 'By rote.', model),
  });
  expect(wordsOf(withAnalysis(null))).not.toMatch(/\bAI\b|language model|By rote/);
  expect(wordsOf(withAnalysis('llama3'))).toMatch(/written by a language model, llama3.*By rote/);
  expect(wordsOf(withAnalysis('llama3'), { omitted_findings: [injection.fingerprint] })).not.toMatch(
    /llama3|By rote/,
  );
});

describe('an author', () => {
  test('writes the opening, and the figures and limits stay', () => {
    const words = wordsOf(report, {
      texts: { summary: written('All is well.') },
      omitted_sections: ['scope'],
    });
    expect(words).toMatch(/Summary All is well\. Overall risk: Critical.*What was not tested/);
    expect(words).not.toMatch(/This report covers|Appendix/);
  });

  test('rewords a finding everywhere, but not its evidence', () => {
    const wording = {
      title: written('Orders leak'),
      advice: written('Bind it.'),
      cause: written('Mend the search'),
    };
    const words = wordsOf(report, { findings: { [injection.fingerprint]: wording } });
    expect(words).toMatch(/“Orders leak”.*Mend the search.*Orders leak.*Bind it\..*A quote broke the query/);
    expect(words).not.toMatch(/SQL|Mend sql-injection/);
  });

  test('who leaves a finding out lowers the counts, but neither the risk nor unnoticed', () => {
    const words = wordsOf(report, { omitted_findings: [injection.fingerprint] });
    expect(words).toMatch(/2 open findings: 2 low\..*left 1 open finding out of this report \(1 critical\)/);
    expect(words).toMatch(/Overall risk: Critical.*Open findings: 2 .*Urgent: 0 /);
    expect(words).not.toMatch(/SQL|quote/);
    const none = wordsOf(report, { omitted_findings: report.findings.map(({ fingerprint }) => fingerprint) });
    expect(none).not.toContain('No finding is open');
  });

  test('can leave the requests and responses out', () => {
    expect(wordsOf(report)).toContain('Oops');
    expect(wordsOf(report, { omitted_sections: ['exchanges'] })).not.toContain('Oops');
  });

  test("does not put the assessment's summary on a retest", () => {
    const retest = { ...report, scan: { ...report.scan, kind: 'retest' as const } };
    const texts = { summary: written('Three are open.'), classification: written('Secret') };
    expect(wordsOf(retest, { texts })).toMatch(/^Retest Report(?!.*Three are open).*Secret/);
  });
});
