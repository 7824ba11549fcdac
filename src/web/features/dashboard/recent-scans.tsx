import { Radar } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router-dom';
import { worstFirst } from '../../../core/shared/catalogue/severities.js';
import { formatNumber, plural } from '../../../core/shared/catalogue/units.js';
import { isActive, type ScanEntry, wasSeen } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';
import { PracticeButton } from '../scan-start/practice-button.js';

const SCANS_SHOWN = 5;
const FINDINGS_PREVIEWED = 3;

/** A preview reads all of a scan's rows, which is not worth it for a larger one. */
const MAX_TO_PREVIEW = 1000;

function Preview({ scan }: { scan: ScanEntry }): ReactNode {
  const { data, isPending } = useCall('getScanOverview', { id: scan.id }, { refetchOnWindowFocus: false });
  if (isPending) return <ui.Skeleton className="mt-2 h-16 w-2/3" />;
  const seen = (data?.findings ?? []).filter(wasSeen).sort(worstFirst);
  const more = seen.length - FINDINGS_PREVIEWED;
  return (
    <ul className="mt-2 flex flex-col gap-1 border-l-2 pl-3 text-muted text-xs">
      {seen.slice(0, FINDINGS_PREVIEWED).map(({ id, severity, title }) => (
        <li key={id} className="flex items-center gap-2">
          <ui.SeverityMark severity={severity} />
          <span className="sr-only">{severity}</span>
          <span className="truncate">{title}</span>
        </li>
      ))}
      {more > 0 && <li>+{formatNumber(more)} more</li>}
    </ul>
  );
}

function ScanRow({ scan }: { scan: ScanEntry }): ReactNode {
  const isRunning = isActive(scan.status);
  return (
    <Link
      to={isRunning ? `/scanner?scan=${scan.id}` : `/results/${scan.id}`}
      className="relative block px-4 py-3 -outline-offset-2 hover:bg-canvas"
    >
      <div className="flex items-center gap-2">
        <span className="truncate font-medium text-sm">{scan.target}</span>
        {scan.targets.length > 1 && <ui.Badge>+{formatNumber(scan.targets.length - 1)}</ui.Badge>}
        <span className="flex-1" />
        <ui.ScanStatusBadge status={scan.status} />
      </div>
      <div className="mt-0.5 flex flex-wrap items-center justify-between gap-x-3 text-muted text-xs">
        <span>
          {scan.kind === 'import' ? 'Import' : plural(scan.steps.length, 'step')} ·{' '}
          <ui.TimeAgo at={scan.created_at} />
        </span>
        <ui.SeverityCounts counts={scan.finding_counts} />
      </div>
      {!isRunning && scan.findings > 0 && scan.findings <= MAX_TO_PREVIEW && <Preview scan={scan} />}
    </Link>
  );
}

export function RecentScans(): ReactNode {
  const { project } = useProject();
  const scans = useCall('listScans', { project: [project.id], kind: ['scan', 'import'], limit: SCANS_SHOWN });
  return (
    <ui.Card title="Recent Scans" actions={<ui.MoreLink to="/scans">All scans</ui.MoreLink>} flush>
      <ui.LoadedList
        query={scans}
        what="the scans"
        empty={{
          icon: Radar,
          title: 'No scans in this project yet',
          text: 'Scan a target of your own, or begin with the practice site, which every tier may scan.',
          children: <PracticeButton />,
        }}
      >
        {({ scans }) =>
          scans.map((scan) => (
            <li key={scan.id}>
              <ScanRow scan={scan} />
            </li>
          ))
        }
      </ui.LoadedList>
    </ui.Card>
  );
}
