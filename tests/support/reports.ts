import { isGap } from '../../src/core/shared/contracts/coverage.js';
import type { Report } from '../../src/core/shared/contracts/report.js';

export function checksIn(report: Report): string[] {
  return [...new Set(report.findings.map(({ check }) => check))].sort();
}

export function findingsOf(report: Report, check: string): Report['findings'] {
  return report.findings.filter((finding) => finding.check === check);
}

export function gapsIn(report: Report): Report['coverage'] {
  return report.coverage.filter(isGap);
}
