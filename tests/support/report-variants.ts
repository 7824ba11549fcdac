import { fingerprintOf } from '../../src/core/scanner/places/fingerprint.js';
import type { Analysis } from '../../src/core/shared/contracts/analysis.js';
import { type Finding, SEVERITIES } from '../../src/core/shared/contracts/finding.js';
import { type Report, reportSchema } from '../../src/core/shared/contracts/report.js';
import { madeWithheld, madeWrite } from './writes.js';

export const SCRIPTS = {
  Cyrillic: 'Уязвимость в форме входа',
  Greek: 'Ευπάθεια στη φόρμα σύνδεσης',
  Arabic: 'ثغرة في إعدادات الأمان والاتصال',
  Hebrew: 'פגיעות בטופס הכניסה',
  'simplified Chinese': '登录表单存在注入漏洞',
  'traditional Chinese': '登入表單存在資料洩漏風險',
  Japanese: 'ログイン画面の脆弱性と楕円曲線',
  Korean: '로그인 양식의 취약점',
  Vietnamese: 'Lỗ hổng trong biểu mẫu đăng nhập',
  Hindi: 'लॉगिन फ़ॉर्म में सुरक्षा त्रुटि',
  Thai: 'ช่องโหว่ในแบบฟอร์มเข้าสู่ระบบ',
};

/** Markup of every format, with controls. Each piece that takes effect points at `planted.invalid`. */
export const MARKUP = [
  '"\'></pre></title></style><script src="//planted.invalid/s"></script><img src=//planted.invalid/i>]]>&amp;',
  '[link](http://planted.invalid/l) ![](http://planted.invalid/m) http://planted.invalid/bare www.planted.invalid',
  '\n\n# planted\n```\n<b>a</b> | b \\| `c` {0}\n====\n\x1b[2J\x00\u202e\uffff\ud800',
].join(' ');

/** The report with one finding for each set of changes, made from its first. */
export function withFindings(report: Report, changes: Partial<Finding>[]): Report {
  const findings = changes.map((change, index) => {
    const finding = { ...report.findings[0]!, id: `finding${index}`, ...change };
    const { check, location, parameter, asset } = finding;
    return { ...finding, fingerprint: fingerprintOf(`${check}${index}`, location, parameter, asset) };
  });
  return reportSchema.parse({ ...report, findings });
}

export function withManyFindings(report: Report, count: number): Report {
  const changes = Array.from({ length: count }, (_, index) => ({
    ...report.findings[index % report.findings.length],
    id: `finding${index}`,
    location: `https://host${index % 40}.example.com/page-${index}/view?id=${index}`,
    places: [],
  }));
  return withFindings(report, changes);
}

/** A finding in every state, titled by it. */
export function inEveryState(report: Report): Report {
  const states: Record<string, Partial<Finding>> = {
    fresh: {},
    known: { change: 'unchanged', status: 'investigating', assignee: 'web-team' },
    lowered: { severity: 'low', original_severity: 'critical', severity_reason: 'Only on the intranet' },
    unreached: { change: 'not_retested', change_reason: 'The host did not answer' },
    suppressed: { suppression: { reason: 'Fix is under review', expires: '2099-01-31' } },
    accepted: { status: 'accepted', accepted_until: '2099-06-30' },
    mistaken: { status: 'false_positive' },
    gone: { change: 'resolved', status: 'resolved', verified: true, change_reason: 'The check ran again' },
    claimed: { change: 'not_retested', status: 'resolved', verified: false },
  };
  return withFindings(
    report,
    Object.entries(states).map(([name, state]) => ({
      ...state,
      id: name,
      check: name,
      title: `Flaw ${name}`,
    })),
  );
}

export function analysisFor({ findings, scan }: Report, text: string, writtenBy: string | null): Analysis {
  return {
    model_version: 1,
    risk_level: 'HIGH',
    overall_risk_score: 8.4,
    explanation: text,
    critical_vulnerabilities: scan.finding_counts.critical,
    high_vulnerabilities: scan.finding_counts.high,
    counts: scan.finding_counts,
    caveat: null,
    executive_summary: text,
    written_by: writtenBy,
    recommendations: findings.slice(0, 3).map(({ id, severity }, index) => {
      return {
        rank: index + 1,
        action: text,
        place: null,
        stack: [],
        title: text,
        description: text,
        severity,
        score: 8,
        findings: [id],
        steps: [text],
      };
    }),
    scores: findings.map(({ id }) => ({ finding: id, score: 8, difficulty: null, explanation: text })),
  };
}

/** The text in every field that a target, a file or a person can fill. */
export function filledWith(report: Report, text: string): Report {
  const evidence = { summary: text, exchanges: [{ request: text, response: text }], command: text };
  const fields: Partial<Finding> = {
    ...{ check: text, title: text, description: text, remediation: text, parameter: text, evidence },
    ...{ places: [text], sources: [text], cve: [text], cvss_vector: text, assignee: text },
    ...{ original_severity: 'info', severity_reason: text, status_reason: text, change_reason: text },
    references: [text, 'javascript:alert(1)'],
    component: { name: text, version: text, fixed_version: text },
    suppression: { reason: text, expires: '2099-01-31' },
    attachments: [{ id: 'absent', name: text, media_type: 'image/png', size: 1, sha256: text }],
  };
  const retest = { verdict: 'still_there', reason: text, at: report.scan.created_at } as const;
  const filled = withFindings(report, [
    { ...fields, location: text, step: null },
    { ...fields, location: `https://example.com/${text}`, asset: text, severity: SEVERITIES[1] },
    { ...fields, retest: { ...retest, before: evidence, after: evidence }, suppression: null },
  ]);
  const steps = [{ id: 'web_crawl' as const, status: 'partial' as const, reason: text }];
  return {
    ...filled,
    scan: { ...report.scan, project: text, targets: [text], status: 'partial_success', reason: text, steps },
    scope: { included: [text], excluded: [text], ports: text, identities: [text] },
    engagement: { client: text, tester: text, start: null, end: null, logo: text },
    advisories: [{ name: text, updated_at: report.scan.created_at }],
    subdomains: [{ name: text, addresses: [text], aliases: [text], source: text }],
    dns_records: [{ name: text, type: text, ttl: 1, value: text }],
    archived_urls: [{ url: text, source: text, captured_at: null }],
    security_contacts: [{ url: text, contacts: [text], expires_at: null }],
    ports: [{ host: text, port: 1, service: text, product: text, version: text, tls: false, banner: text }],
    coverage: [{ step: 'web_crawl', checks: [], place: text, status: 'failed', reason: text }],
    refused: [{ place: text, reason: text, found_on: null, allow_with: null }],
    withheld: [madeWithheld({ method: text, url: text, reason: text, fields: [text] })],
    cleanup: [madeWrite({ method: text, url: text, marker: text, values: [{ name: text, value: text }] })],
    analysis: analysisFor(filled, text, text),
  };
}
