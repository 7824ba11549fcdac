import { OPTIONAL_SECTIONS } from '../../../../shared/catalogue/report-sections.js';
import { formatNumber, plural, secondOf } from '../../../../shared/catalogue/units.js';
import type { SentWrite, Withheld } from '../../../../shared/contracts/observations.js';
import type { Report } from '../../../../shared/contracts/report.js';
import {
  countWithheld,
  describeStatus,
  describeValues,
  isAllowable,
  type WriteGroup,
} from '../../../../shared/contracts/writes.js';
import { groupBy } from '../../../../shared/support/group.js';
import { listSome, truncate } from '../../../../shared/support/text.js';
import { writesByRequest } from '../../../scans/sent-writes.js';
import { inClientWords } from '../common/client-wording.js';
import { cellsOfGroup } from '../summary/writes.js';
import { type Block, line, paragraphs, type Section } from './blocks.js';
import { examplesOf } from './examples.js';
import { type ColumnsOf, titledTable } from './inventory.js';

const MAX_ROWS = 500;
const MAX_WITHHELD = 15;
const MAX_FIELDS = 8;
const MAX_WRITES = 60;
/** Up to this many are all listed. */
const FEW_WRITES = 15;
const MAX_VALUES_LENGTH = 100;

export function writeSections(report: Report): Section[] {
  return [
    { id: 'withheld', title: OPTIONAL_SECTIONS.withheld, blocks: withheld(report) },
    { id: 'cleanup', title: OPTIONAL_SECTIONS.cleanup, blocks: cleanup(report) },
  ];
}

/** A few are listed one by one, and many by their reason. */
function withheld(report: Report): Block[] {
  const all = report.withheld;
  if (all.length === 0) return [];
  const requestOf = ({ method, url }: Withheld): string => `${method} ${url}`;
  const reasons = [...groupBy(all, ({ reason }) => inClientWords(reason))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const listed =
    all.length <= MAX_WITHHELD
      ? titledTable('Each request', all, {
          Request: { width: 44, kind: 'code', cell: requestOf },
          Fields: { width: 24, kind: 'code', cell: ({ fields }) => listSome(fields, MAX_FIELDS) },
          Why: { width: 32, cell: ({ reason }) => inClientWords(reason) },
        })
      : titledTable('By reason', reasons, {
          Why: { width: 41, cell: ([reason]) => reason },
          Count: { width: 9, cell: ([, { length }]) => formatNumber(length) },
          Requests: {
            width: 50,
            kind: 'code',
            cell: ([, alike]) => examplesOf(alike.map(requestOf), report),
          },
        });
  const advice = all.some(isAllowable)
    ? ' Testing them needs permission to change data, best on a copy of the system.'
    : '';
  return [...paragraphs(`${countWithheld(all.length)}.${advice}`), ...listed];
}

function cleanup(report: Report): Block[] {
  const columns: ColumnsOf<string[]> = {
    Request: { width: 36, kind: 'code', cell: (cells) => cells[0] },
    Sent: { width: 7, cell: (cells) => cells[1] },
    'Last (UTC)': { width: 20, cell: (cells) => cells[2] },
    Status: { width: 13, cell: (cells) => cells[3] },
    Remains: { width: 24, cell: (cells) => cells[4] },
  };
  const groups = writesByRequest(report.cleanup);
  const rows = groups.map(([group]) => cellsOfGroup(group));
  const [marker] = report.cleanup.map((write) => write.marker);
  const advice =
    marker && `These requests may have stored test values. Look for text that holds “${line(marker)}”.`;
  return [
    ...paragraphs(advice),
    ...titledTable('Requests that were sent', rows, columns, MAX_ROWS),
    ...eachWrite(groups),
  ];
}

/** With too many writes, lists only each request's last one, which shows what the target holds now. */
function eachWrite(groups: [WriteGroup, SentWrite[]][]): Block[] {
  const columns: ColumnsOf<SentWrite> = {
    'Time (UTC)': { width: 20, cell: ({ at }) => secondOf(at ?? '') },
    Request: { width: 38, kind: 'code', cell: ({ method, url }) => `${method} ${url}` },
    Status: {
      width: 12,
      cell: (write) => describeStatus(write.status) + (write.restores ? ', own values' : ''),
    },
    Values: { width: 30, kind: 'code', cell: (write) => truncate(describeValues(write), MAX_VALUES_LENGTH) },
  };
  const total = groups.reduce((sum, [{ count }]) => sum + (count ?? 0), 0);
  const share = total <= FEW_WRITES ? total : 1;
  const shown = groups
    .flatMap(([, writes]) => writes.filter(({ at }) => at !== null).slice(-share))
    .slice(0, MAX_WRITES);
  if (shown.length === total) return titledTable('Each write', shown, columns);
  return [
    ...titledTable('The last write of each request', shown, columns),
    ...paragraphs(`In all, ${plural(total, 'write')} were sent.`, 'note'),
  ];
}
