import { FORMATS, type ReportFormat } from '../../../../shared/catalogue/formats.js';
import type { Report } from '../../../../shared/contracts/report.js';
import { asOf, toSeconds } from './statements.js';

const MAX_SUBJECT_LENGTH = 50;

/** `security-report-{target}-{timestamp}` and the format's ending, safe on every file system. */
export function reportFileName({ scan }: Pick<Report, 'scan'>, format: ReportFormat): string {
  const target = scan.kind === 'project' ? scan.project : (scan.asset ?? scan.targets[0] ?? scan.project);
  const timestamp = `${toSeconds(asOf(scan)).replaceAll(':', '-')}Z`;
  return `security-report-${slugOf(target) || scan.id}-${timestamp}${FORMATS[format].endings[0] ?? '.txt'}`;
}

/** A target or a name as one segment of a path. */
export function slugOf(target: string): string {
  const bare = target.replace(/^https?:\/\//, '').replace(/[?#].*/s, '');
  const characters = [...bare.replace(/[^\p{L}\p{N}\p{M}._]+/gu, '-')].slice(0, MAX_SUBJECT_LENGTH);
  return characters.join('').replace(/^[-.]+|[-.]+$/g, '');
}
