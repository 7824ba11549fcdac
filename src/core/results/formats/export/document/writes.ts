import { plural, secondOf } from '../../../../shared/catalogue/units.js';
import type { SentWrite } from '../../../../shared/contracts/observations.js';
import type { Report } from '../../../../shared/contracts/report.js';
import {
  describeStatus,
  describeValues,
  isAllowable,
  type WriteGroup,
} from '../../../../shared/contracts/writes.js';
import { listSome, truncate } from '../../../../shared/support/text.js';
import { writesByRequest } from '../../../scans/sent-writes.js';
import { withheldIn } from '../common/statements.js';
import { cellsOfGroup } from '../summary/writes.js';
import { type Block, type Column, paragraphs, type Section } from './blocks.js';
import { titledTable } from './inventory.js';

const MAX_ROWS = 500;
const MAX_FIELDS = 8;
const MAX_WRITES = 60;
const MAX_VALUES_LENGTH = 100;

export function writeSections(report: Report): Section[] {
  return [
    { id: 'withheld', title: 'Withheld Requests', blocks: withheld(report) },
    { id: 'cleanup', title: 'To Clean Up', blocks: cleanup(report) },
  ];
}

function withheld(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Request', width: 44, kind: 'code' },
    { name: 'Fields', width: 24, kind: 'code' },
    { name: 'Reason', width: 32 },
  ];
  const rowsOf = (requests: Report['withheld']): string[][] =>
    requests.map(({ method, url, fields, reason }) => [
      `${method} ${url}`,
      listSome(fields, MAX_FIELDS),
      reason,
    ]);
  const barred = report.withheld.filter((request) => !isAllowable(request));
  return [
    ...paragraphs(withheldIn(report)),
    ...titledTable(
      'Tested only when allowed',
      columns,
      rowsOf(report.withheld.filter(isAllowable)),
      MAX_ROWS,
    ),
    ...titledTable('Cannot be allowed', columns, rowsOf(barred), MAX_ROWS),
  ];
}

function cleanup(report: Report): Block[] {
  const columns: Column[] = [
    { name: 'Request', width: 38, kind: 'code' },
    { name: 'Sent', width: 8 },
    { name: 'Last (UTC)', width: 20 },
    { name: 'Status', width: 14 },
    { name: 'Remains', width: 20 },
  ];
  const groups = writesByRequest(report.cleanup);
  const rows = groups.map(([group]) => cellsOfGroup(group));
  return [...titledTable('Requests that were sent', columns, rows, MAX_ROWS), ...eachWrite(groups)];
}

/** With too many writes, lists only each request's last ones, which show what the target holds now. */
function eachWrite(groups: [WriteGroup, SentWrite[]][]): Block[] {
  const columns: Column[] = [
    { name: 'Time (UTC)', width: 20 },
    { name: 'Request', width: 28, kind: 'code' },
    { name: 'Status', width: 14 },
    { name: 'Values', width: 38, kind: 'code' },
  ];
  const total = groups.reduce((sum, [{ count }]) => sum + (count ?? 0), 0);
  const share = total <= MAX_WRITES ? total : Math.max(1, Math.floor(MAX_WRITES / groups.length));
  const rows = groups
    .flatMap(([, writes]) => writes.filter(({ at }) => at !== null).slice(-share))
    .slice(0, MAX_WRITES)
    .map((write) => [
      secondOf(write.at ?? ''),
      `${write.method} ${write.url}`,
      describeStatus(write.status) + (write.restores ? ', own values' : ''),
      truncate(describeValues(write), MAX_VALUES_LENGTH),
    ]);
  if (rows.length === total) return titledTable('Each write', columns, rows);
  return [
    ...titledTable('The last writes of each request', columns, rows),
    ...paragraphs(`The JSON report holds all ${plural(total, 'write')}.`, 'note'),
  ];
}
