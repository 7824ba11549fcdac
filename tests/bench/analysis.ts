import assert from 'node:assert/strict';
import { type Finding, SEVERITIES } from '../../src/core/shared/contracts/finding.js';
import { analyse } from '../support/analysis.js';
import { madeFinding, madeReport } from '../support/made-reports.js';

const FINDINGS_PER_HOST = 20;

/** A mix of our own findings, packages, a network scanner's and source code, which hardly share a fix. */
function nthFinding(index: number): Finding {
  const host = `host${Math.floor(index / FINDINGS_PER_HOST)}.example.com`;
  const response = 'HTTP/1.1 200\nserver: nginx\nset-cookie: PHPSESSID=[redacted]';
  const kinds: Partial<Finding>[] = [
    {
      check: index % 8 === 0 ? 'sql-injection' : 'missing-x-frame-options',
      step: 'vuln_scan',
      location: `https://${host}/page${index}.php`,
      evidence: { summary: '', exchanges: [{ request: 'GET / HTTP/1.1', response }], command: null },
    },
    {
      location: `${host}/package-lock.json`,
      component: { name: `package${index % 3}`, version: '1.0.0', fixed_version: `1.${index % 50}.0` },
      cve: [`CVE-2030-${10_000 + index}`],
      cvss_vector: 'CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:U/C:H/I:H/A:H',
    },
    { check: `tool:${index % 900}`, title: `Flaw ${index % 900} of a service`, location: `${host}:445` },
    { cwe: [79], location: `src/view${index}.py:12` },
  ];
  return madeFinding({ severity: SEVERITIES[index % SEVERITIES.length], ...kinds[index % kinds.length] });
}

/** The analysis of 100,000 findings against that of 10,000. */
export function analysisContest() {
  const runOf = (length: number) => {
    const report = madeReport(Array.from({ length }, (_, index) => nthFinding(index)));
    return async () => assert.equal(analyse(report).scores.length, length);
  };
  return { runs: 5, goal: 15, ours: runOf(100_000), theirs: runOf(10_000) };
}
