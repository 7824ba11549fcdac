import { FileDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { plural } from '../../../core/shared/catalogue/units.js';
import {
  type FrameworkId,
  percentOf,
  SNAPSHOT_FORMATS,
  type Snapshot,
} from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { formatDateTime } from '../../support/format.js';

interface SnapshotDownloadProps {
  id: string;
  framework?: FrameworkId;
  via: 'downloadSnapshot' | 'downloadOrphanedSnapshot';
}

export function SnapshotDownload({ id, framework, via }: SnapshotDownloadProps): ReactNode {
  const saving = ui.useDownload(via);
  return (
    <ui.Menu
      trigger={
        <ui.Button size="sm" icon={FileDown} busy={saving.isPending}>
          Download
        </ui.Button>
      }
    >
      {SNAPSHOT_FORMATS.map((format) => (
        <ui.MenuItem key={format} onSelect={() => saving.mutate({ id, format, framework })}>
          {format === 'zip' ? 'ZIP, with its evidence files' : format.toUpperCase()}
        </ui.MenuItem>
      ))}
    </ui.Menu>
  );
}

interface SnapshotListProps {
  snapshots: Snapshot[];
  actionsOf: (snapshot: Snapshot) => ReactNode;
}

export function SnapshotList({ snapshots, actionsOf }: SnapshotListProps): ReactNode {
  return (
    <ul className="divide-y">
      {snapshots.map((each) => (
        <ui.ListRow
          key={each.id}
          title={`${each.project}, ${formatDateTime(each.taken_at)}`}
          badges={<ui.Badge>{percentOf(each.score)}</ui.Badge>}
          actions={actionsOf(each)}
        >
          {plural(each.frameworks.length, 'framework')} · taken by {each.taken_by ?? 'the schedule'}
        </ui.ListRow>
      ))}
    </ul>
  );
}

/** Lists orphaned snapshots to admins, if there are any. */
export function OrphanedSnapshots(): ReactNode {
  const [page, setPage] = useState(1);
  const { data } = useCall('listOrphanedSnapshots', { page, limit: 10 });
  if (!data?.total) return null;
  return (
    <ui.Card title="Compliance Snapshots of Deleted Projects" flush>
      <SnapshotList
        snapshots={data.snapshots}
        actionsOf={({ id }) => <SnapshotDownload id={id} via="downloadOrphanedSnapshot" />}
      />
      <ui.Pager {...data} onPage={setPage} />
    </ui.Card>
  );
}
