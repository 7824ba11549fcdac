import { formatNumber, plural, secondOf } from '../../../../shared/catalogue/units.js';
import type { Report } from '../../../../shared/contracts/report.js';
import {
  describeRemains,
  describeStatuses,
  isAllowable,
  type WriteGroup,
} from '../../../../shared/contracts/writes.js';
import { listSome } from '../../../../shared/support/text.js';
import { groupWrites } from '../../../scans/sent-writes.js';
import { isCombined } from '../common/statements.js';
import type { SummarySection } from './section.js';

const MAX_ROWS = 15;
const MAX_FIELDS = 3;

export function withheld(report: Report): SummarySection {
  const { scan, withheld: all } = report;
  const rows = all
    .slice(0, MAX_ROWS)
    .map(({ method, url, fields, reason }) => [`${method} ${url}`, listSome(fields, MAX_FIELDS), reason]);
  const rest = all.length - rows.length;
  const more = `and ${plural(rest, 'more request')}; "-f json" lists them under withheld.`;
  const canReopen = scan.kind === 'scan' && !isCombined(report) && all.some(isAllowable);
  const notes = [
    ...(rest > 0 ? [more] : []),
    ...(canReopen ? [`To choose some, and test them in this scan: parapet scans withheld ${scan.id}`] : []),
  ];
  return { title: 'Withheld', columns: ['Request', 'Fields', 'Reason'], rows, notes };
}

export function cleanup(report: Report): SummarySection {
  const groups = groupWrites(report.cleanup);
  const rows = groups.slice(0, MAX_ROWS).map(cellsOfGroup);
  const rest = groups.length - rows.length;
  const sent = report.cleanup.filter(({ at }) => at !== null).length;
  const notes = [
    ...(rest > 0 ? [`and ${plural(rest, 'more request')}`] : []),
    ...(sent > 0
      ? [`${plural(sent, 'write')} in all; "-f json" lists each under cleanup, with its values.`]
      : []),
  ];
  return {
    title: 'To clean up',
    columns: ['Request', 'Sent', 'Last (UTC)', 'Status', 'Remains'],
    rows,
    notes,
  };
}

/** The request, how often and when it was last sent, its statuses, and what may remain. */
export function cellsOfGroup(group: WriteGroup): string[] {
  const { method, url, count, last_at } = group;
  return [
    `${method} ${url}`,
    count === null ? '' : formatNumber(count),
    last_at ? secondOf(last_at) : '',
    describeStatuses(group),
    describeRemains(group),
  ];
}
