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
import { Badge } from '../../components/badge.js';
import { Button } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { ListRow } from '../../components/list-row.js';
import { Menu, MenuItem } from '../../components/menu.js';
import { Pager } from '../../components/table.js';
import { useDownload } from '../../components/use-download.js';
import { formatDateTime } from '../../support/format.js';

interface SnapshotDownloadProps {
  id: string;
  framework?: FrameworkId;
  via: 'downloadSnapshot' | 'downloadOrphanedSnapshot';
}

export function SnapshotDownload({ id, framework, via }: SnapshotDownloadProps): ReactNode {
  const saving = useDownload(via);
  return (
    <Menu
      trigger={
        <Button size="sm" icon={FileDown} busy={saving.isPending}>
          Download
        </Button>
      }
    >
      {SNAPSHOT_FORMATS.map((format) => (
        <MenuItem key={format} onSelect={() => saving.mutate({ id, format, framework })}>
          {format.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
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
        <ListRow
          key={each.id}
          title={`${each.project}, ${formatDateTime(each.taken_at)}`}
          badges={<Badge>{percentOf(each.score)}</Badge>}
          actions={actionsOf(each)}
        >
          {plural(each.frameworks.length, 'framework')} · taken by {each.taken_by ?? 'the schedule'}
        </ListRow>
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
    <Card title="Compliance Snapshots of Deleted Projects" flush>
      <SnapshotList
        snapshots={data.snapshots}
        actionsOf={({ id }) => <SnapshotDownload id={id} via="downloadOrphanedSnapshot" />}
      />
      <Pager {...data} onPage={setPage} />
    </Card>
  );
}
