import type { Finding } from '../../src/core/shared/contracts/finding.js';
import type { Report } from '../../src/core/shared/contracts/report.js';
import type { Scan } from '../../src/core/shared/contracts/scan.js';

const AT = '2031-01-01T00:00:00.000Z';
let made = 0;

/** An open, imported finding, unless the fields say otherwise. */
export function madeFinding(fields: Partial<Finding> = {}): Finding {
  const id = `f${String(++made).padStart(7, '0')}`;
  return {
    id,
    fingerprint: id,
    change: 'new',
    change_reason: null,
    status: 'open',
    check: 'tool:1',
    step: null,
    title: 'A flaw',
    description: 'It does harm.',
    severity: 'medium',
    confidence: 'confirmed',
    location: 'https://shop.example.com/',
    asset: null,
    parameter: null,
    component: null,
    cwe: [],
    cve: [],
    cvss: null,
    cvss_vector: null,
    exploit_available: false,
    threat: null,
    evidence: { summary: '', exchanges: [], command: null },
    remediation: 'Fix it.',
    references: [],
    places: [],
    sources: ['tool'],
    verified: null,
    original_severity: null,
    severity_reason: null,
    assignee: null,
    status_reason: null,
    accepted_until: null,
    first_seen_at: AT,
    last_seen_at: AT,
    due_at: null,
    attachments: [],
    suppression: null,
    retest: null,
    ...fields,
  };
}

/** The report of a complete scan, unless the fields say otherwise. */
export function madeReport(
  findings: Finding[],
  fields: Partial<Report> = {},
  scan: Partial<Scan> = {},
): Report {
  return {
    schema: 1,
    scan: {
      id: 'scan',
      kind: 'scan',
      project: 'default',
      asset: null,
      ephemeral: false,
      resumable: false,
      targets: ['https://shop.example.com/'],
      status: 'completed',
      reason: null,
      created_at: AT,
      started_at: AT,
      finished_at: AT,
      requests: 1,
      connects: 0,
      steps: [{ id: 'web_crawl', status: 'completed', reason: null }],
      finding_counts: { critical: 0, high: 0, medium: 0, low: 0, info: 0 },
      ...scan,
    },
    scans: [],
    scope: { included: [], excluded: [], ports: null, identities: [] },
    engagement: { client: null, tester: null, start: null, end: null, logo: null },
    advisories: [],
    subdomains: [],
    dns_records: [],
    archived_urls: [],
    mail_policies: [],
    registrations: [],
    security_contacts: [],
    hosts: [],
    ports: [],
    tls: [],
    urls: [],
    forms: [],
    buckets: [],
    access: [],
    findings,
    coverage: [],
    refused: [],
    withheld: [],
    cleanup: [],
    technologies: [],
    analysis: {},
    gate: null,
    baseline: null,
    ...fields,
  };
}
