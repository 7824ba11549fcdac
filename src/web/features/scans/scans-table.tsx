import { Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { formatDuration, plural } from '../../../core/shared/catalogue/units.js';
import { isActive, type ScanEntry } from '../../../core/shared/contracts/index.js';
import * as ui from '../../components/index.js';
import { sentenceCase } from '../../support/format.js';
import { nameOfScan, whyNoFindings } from './names.js';
import { ScanMenu } from './scan-menu.js';
import { useScanControls } from './use-scan-controls.js';

interface ListProps {
  areDeleted: boolean;
  canChange: boolean;
}

function Restore({ id }: { id: string }): ReactNode {
  const { restore } = useScanControls();
  return (
    <ui.Button size="sm" icon={Undo2} busy={restore.isPending} onClick={() => restore.mutate({ id })}>
      Restore
    </ui.Button>
  );
}

function Outcome({ scan }: { scan: ScanEntry }): ReactNode {
  if (scan.findings > 0) return <ui.SeverityCounts counts={scan.finding_counts} />;
  return <span className="text-muted text-xs">{whyNoFindings(scan) ?? 'None'}</span>;
}

function ScanRow({ scan, areDeleted, canChange }: ListProps & { scan: ScanEntry }): ReactNode {
  const { id, kind, status, steps, reason, started_at, finished_at } = scan;
  const name = nameOfScan(scan);
  const to = isActive(status) ? `/scanner?scan=${id}` : `/results/${id}`;
  const details = [sentenceCase(kind), kind === 'scan' && plural(steps.length, 'step'), reason];
  return (
    <ui.Row>
      <ui.Td className="w-full max-w-0 max-md:pr-0">
        <p className="truncate font-medium">
          {areDeleted ? (
            name
          ) : (
            <Link to={to} className="-outline-offset-2 hover:text-accent hover:underline">
              {name}
            </Link>
          )}
        </p>
        <p className="truncate text-muted text-xs" title={reason ?? undefined}>
          {details.filter(Boolean).join(' · ')}
        </p>
        <div className="mt-1.5 flex flex-wrap items-center gap-x-3 gap-y-1 md:hidden">
          <ui.ScanStatusBadge status={status} />
          <Outcome scan={scan} />
        </div>
      </ui.Td>
      <ui.Td className="whitespace-nowrap max-md:hidden">
        <ui.ScanStatusBadge status={status} />
        {status === 'running' && (
          <span className="ml-2 text-muted text-xs tabular-nums">{scan.progress}%</span>
        )}
      </ui.Td>
      <ui.Td className="whitespace-nowrap *:flex-nowrap max-md:hidden">
        <Outcome scan={scan} />
      </ui.Td>
      <ui.Td className="text-muted max-lg:hidden">
        <ui.TimeAgo at={scan.created_at} />
      </ui.Td>
      <ui.Td className="whitespace-nowrap text-muted tabular-nums max-xl:hidden">
        {started_at && finished_at && formatDuration(scan.duration_ms)}
      </ui.Td>
      {canChange && (
        <ui.Td className="text-right">{areDeleted ? <Restore id={id} /> : <ScanMenu scan={scan} />}</ui.Td>
      )}
    </ui.Row>
  );
}

export function ScansTable({ scans, ...list }: ListProps & { scans: ScanEntry[] }): ReactNode {
  return (
    <ui.Table
      label="Scans"
      className="border-t"
      columns={[
        'Target',
        ['Status', 'max-md:hidden'],
        ['Findings', 'max-md:hidden'],
        ['Started', 'max-lg:hidden'],
        ['Duration', 'max-xl:hidden'],
        list.canChange && ['Actions', 'text-right'],
      ]}
    >
      {scans.map((scan) => (
        <ScanRow key={scan.id} scan={scan} {...list} />
      ))}
    </ui.Table>
  );
}
