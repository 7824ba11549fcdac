import { Activity, Bug, CircleCheck, Radar } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import {
  isActive,
  type ScanEntry,
  type ScanStatus,
  type Statistics,
} from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { withDots } from '../../support/format.js';
import { useProject } from '../projects/current-project.js';
import { nameOfScan } from '../scans/names.js';
import { findingsFigure } from '../statistics/findings-figure.js';
import { LiveScanner } from './live-scanner.js';

const PER_PAGE = 10;

interface Group {
  id: string;
  label: string;
  shortLabel?: string;
  hidesOnPhone?: boolean;
  status?: ScanStatus[];
  empty: string;
}

const GROUPS: Group[] = [
  { id: 'active', label: 'Active', status: ['pending', 'running'], empty: 'No scan is running' },
  {
    id: 'completed',
    label: 'Completed',
    shortLabel: 'Done',
    status: ['completed', 'partial_success'],
    empty: 'No scan has completed',
  },
  { id: 'failed', label: 'Failed', status: ['failed', 'cancelled'], empty: 'No scan has failed' },
  { id: 'history', label: 'History', hidesOnPhone: true, empty: 'No scans yet' },
];

function ScanLine({ scan }: { scan: ScanEntry }): ReactNode {
  const { id, status, reason, progress, targets } = scan;
  const hasFailed = status === 'failed' || status === 'cancelled';
  const actions = (
    <>
      {hasFailed && (
        <ui.ButtonLink size="sm" to={`/scan?${new URLSearchParams({ target: targets.join(' ') })}`}>
          Retry
        </ui.ButtonLink>
      )}
      <ui.ButtonLink size="sm" to={isActive(status) ? `/scanner?scan=${id}` : `/results?jobId=${id}`}>
        {isActive(status) ? 'Monitor' : hasFailed ? 'View Details' : 'View Results'}
      </ui.ButtonLink>
    </>
  );
  return (
    <ui.ListRow
      title={nameOfScan(scan)}
      badges={
        <>
          <ui.ScanStatusBadge status={status} />
          <ui.SeverityCounts counts={scan.finding_counts} />
        </>
      }
      actions={actions}
    >
      <p>
        {withDots(plural(scan.steps.length, 'step'), isActive(status) && `${progress}%`, reason)} ·{' '}
        <ui.TimeAgo at={scan.created_at} />
      </p>
      {isActive(status) && <ui.Meter label="Progress" value={progress} />}
    </ui.ListRow>
  );
}

function ScanGroup({ status, empty }: Group): ReactNode {
  const [page, setPage] = useState(1);
  const list = usePagedCall('listScans', {
    project: [useProject().project.id],
    kind: ['scan'],
    status,
    page,
    limit: PER_PAGE,
  });
  return (
    <ui.Card flush>
      <ui.LoadedList
        query={list}
        what="the scans"
        empty={{
          icon: Radar,
          title: empty,
          children: <ui.ButtonLink to="/scan">Start New Scan</ui.ButtonLink>,
        }}
        footer={(paging) => <ui.Pager {...paging} onPage={setPage} />}
      >
        {({ scans }) => scans.map((scan) => <ScanLine key={scan.id} scan={scan} />)}
      </ui.LoadedList>
    </ui.Card>
  );
}

export function ScanOverviewTab({ statistics }: { statistics: Statistics }): ReactNode {
  const { total_scans, active_scans, completed_scans, success_rate } = statistics;
  const { open_findings, critical_vulnerabilities } = statistics;
  return (
    <div className="flex flex-col gap-4">
      <ui.StatGrid>
        <ui.StatTile label="Total Scans" icon={Radar} value={total_scans} />
        <ui.StatTile label="Active Scans" icon={Activity} value={active_scans} />
        <ui.StatTile
          label="Vulnerabilities"
          icon={Bug}
          {...findingsFigure(
            statistics,
            open_findings,
            `Open, ${formatNumber(critical_vulnerabilities)} critical`,
          )}
        />
        <ui.StatTile
          label="Success Rate"
          icon={CircleCheck}
          value={success_rate === null ? '–' : `${success_rate}%`}
          note={`${formatNumber(completed_scans)} completed in full`}
        />
      </ui.StatGrid>
      <ui.Tabs
        label="Scans"
        phoneColumns={2}
        tabs={GROUPS.map((group) => ({ ...group, content: <ScanGroup {...group} /> }))}
      />
      <LiveScanner />
    </div>
  );
}
