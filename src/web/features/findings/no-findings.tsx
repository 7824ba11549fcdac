import { Bug, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { useProject } from '../projects/current-project.js';

/** Names the project and its latest scan, which shows how current the list is. */
export function LatestScan(): ReactNode {
  const { project } = useProject();
  const { data } = useCall('listScans', { project: [project.id], kind: ['scan', 'import'], limit: 1 });
  const scan = data?.scans[0];
  return (
    <span className="flex min-h-5.5 flex-wrap items-center gap-x-1.5">
      In the project “{project.name}”.
      {scan && (
        <>
          <span>
            <ui.TextLink to={`/results/${scan.id}`}>Latest {scan.kind}</ui.TextLink>:{' '}
            <ui.TimeAgo at={scan.created_at} />
          </span>
          <ui.ScanStatusBadge status={scan.status} />
        </>
      )}
    </span>
  );
}

export function NoFindings({ showsAll }: { showsAll: boolean }): ReactNode {
  const { project } = useProject();
  if (project.is_empty) {
    return (
      <ui.EmptyState
        icon={Bug}
        title="Nothing has been scanned yet"
        text="Findings come from scans and from imported reports."
      >
        {project.can_change && (
          <ui.ButtonLink to="/scan" variant="primary" icon={Plus}>
            New Scan
          </ui.ButtonLink>
        )}
      </ui.EmptyState>
    );
  }
  return (
    <ui.EmptyState
      icon={Bug}
      title={showsAll ? 'No findings' : 'No open findings'}
      text="That holds only for what was tested. Each scan's coverage says what was not."
    >
      {!showsAll && <ui.ButtonLink to="?status=all">Show closed findings</ui.ButtonLink>}
      <ui.ButtonLink to="/scans">See the scans</ui.ButtonLink>
    </ui.EmptyState>
  );
}
