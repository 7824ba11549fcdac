import type { ReactNode } from 'react';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import type { ResponseOf } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';

export function ImportSummary({ imported }: { imported: ResponseOf<'importResults'> }): ReactNode {
  const { scan, summary, changes, open_ports, notices } = imported;
  const ifAny = (count = 0): string | false => count > 0 && formatNumber(count);
  return (
    <>
      <ui.Alert
        tone={scan.status === 'completed' ? 'success' : 'warning'}
        title={`Read ${plural(summary.records, 'record')}`}
      >
        {scan.reason}
      </ui.Alert>
      <ui.Facts
        facts={{
          Format: summary.format,
          'New findings': formatNumber(changes.new ?? 0),
          'Already known': formatNumber(changes.unchanged ?? 0),
          Reopened: ifAny(changes.reopened),
          Resolved: ifAny(changes.resolved),
          'Skipped records': ifAny(summary.skipped),
          'Open ports': ifAny(open_ports),
        }}
      />
      {notices.map((notice) => (
        <ui.Alert key={notice}>{notice}</ui.Alert>
      ))}
    </>
  );
}
