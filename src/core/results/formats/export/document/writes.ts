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
import { type Block, paragraphs, type Section } from './blocks.js';
import { type ColumnsOf, titledTable } from './inventory.js';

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
  const columns: ColumnsOf<Report['withheld'][number]> = {
    Request: { width: 44, kind: 'code', cell: ({ method, url }) => `${method} ${url}` },
    Fields: { width: 24, kind: 'code', cell: ({ fields }) => listSome(fields, MAX_FIELDS) },
    Reason: { width: 32, cell: ({ reason }) => reason },
  };
  const barred = report.withheld.filter((request) => !isAllowable(request));
  return [
    ...paragraphs(withheldIn(report)),
    ...titledTable('Tested only when allowed', report.withheld.filter(isAllowable), columns, MAX_ROWS),
    ...titledTable('Cannot be allowed', barred, columns, MAX_ROWS),
  ];
}

function cleanup(report: Report): Block[] {
  const columns: ColumnsOf<string[]> = {
    Request: { width: 38, kind: 'code', cell: (cells) => cells[0] },
    Sent: { width: 8, cell: (cells) => cells[1] },
    'Last (UTC)': { width: 20, cell: (cells) => cells[2] },
    Status: { width: 14, cell: (cells) => cells[3] },
    Remains: { width: 20, cell: (cells) => cells[4] },
  };
  const groups = writesByRequest(report.cleanup);
  const rows = groups.map(([group]) => cellsOfGroup(group));
  return [...titledTable('Requests that were sent', rows, columns, MAX_ROWS), ...eachWrite(groups)];
}

/** With too many writes, lists only each request's last ones, which show what the target holds now. */
function eachWrite(groups: [WriteGroup, SentWrite[]][]): Block[] {
  const columns: ColumnsOf<SentWrite> = {
    'Time (UTC)': { width: 20, cell: ({ at }) => secondOf(at ?? '') },
    Request: { width: 28, kind: 'code', cell: ({ method, url }) => `${method} ${url}` },
    Status: {
      width: 14,
      cell: (write) => describeStatus(write.status) + (write.restores ? ', own values' : ''),
    },
    Values: { width: 38, kind: 'code', cell: (write) => truncate(describeValues(write), MAX_VALUES_LENGTH) },
  };
  const total = groups.reduce((sum, [{ count }]) => sum + (count ?? 0), 0);
  const share = total <= MAX_WRITES ? total : Math.max(1, Math.floor(MAX_WRITES / groups.length));
  const shown = groups
    .flatMap(([, writes]) => writes.filter(({ at }) => at !== null).slice(-share))
    .slice(0, MAX_WRITES);
  if (shown.length === total) return titledTable('Each write', shown, columns);
  return [
    ...titledTable('The last writes of each request', shown, columns),
    ...paragraphs(`The JSON report holds all ${plural(total, 'write')}.`, 'note'),
  ];
}
