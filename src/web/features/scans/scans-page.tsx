import { FileUp, Plus, Radar, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { LIMITS, SCAN_STATUS_IDS } from '../../../core/shared/contracts/index.js';
import { usePagedCall } from '../../api/hooks.js';
import * as ui from '../../components/index.js';
import { chosenIn, pageIn, type QueryChanges, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { PracticeButton } from '../scan-start/practice-button.js';
import { ImportDialog } from './import-dialog.js';
import { ScansTable } from './scans-table.js';
import { useFileDrop } from './use-file-drop.js';

const KINDS = ['scan', 'retest', 'import'] as const;
const PER_PAGE = 25;
const VIEWS = [
  { value: '', label: 'Current' },
  { value: 'true', label: 'Deleted' },
];

function NoScans({ isFiltered, areDeleted }: { isFiltered: boolean; areDeleted: boolean }): ReactNode {
  if (isFiltered) {
    return (
      <ui.EmptyState icon={SearchX} title="No scan matches">
        <ui.ButtonLink to={areDeleted ? '/scans?deleted=true' : '/scans'}>Clear filters</ui.ButtonLink>
      </ui.EmptyState>
    );
  }
  if (areDeleted) {
    const text = `A deleted scan waits here for ${LIMITS.daysBeforePurge} days, and is then purged.`;
    return <ui.EmptyState icon={Trash2} title="No deleted scans" text={text} />;
  }
  return (
    <ui.EmptyState
      icon={Radar}
      title="No scans in this project yet"
      text="Start one, or drop another tool's report on this page."
    >
      <PracticeButton />
    </ui.EmptyState>
  );
}

export default function ScansPage(): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const [dropped, setDropped] = useState<File[]>();
  const isOver = useFileDrop(setDropped, project.can_change && !dropped);
  const filter = {
    search: query.get('search') ?? '',
    status: chosenIn(query, 'status', SCAN_STATUS_IDS),
    kind: chosenIn(query, 'kind', KINDS),
    deleted: query.get('deleted') === 'true',
    page: pageIn(query),
  };
  const list = usePagedCall('listScans', { ...filter, project: [project.id], limit: PER_PAGE });
  const narrow = (changes: QueryChanges): void => change({ ...changes, page: null });
  const isFiltered =
    filter.page > 1 || [filter.search, filter.status, filter.kind].some(({ length }) => length > 0);
  const actions = project.can_change && (
    <>
      <ui.Button icon={FileUp} onClick={() => setDropped([])}>
        Import Report
      </ui.Button>
      <ui.ButtonLink to="/scan" variant="primary" icon={Plus}>
        New Scan
      </ui.ButtonLink>
    </>
  );

  return (
    <ui.Page
      title="Scans"
      description={`The scans, retests and imports of the project “${project.name}”.`}
      actions={actions}
    >
      <ui.Card flush className={isOver ? 'outline-dashed outline-2 outline-accent' : undefined}>
        <ui.Toolbar>
          <ui.SearchBox
            label="Search targets"
            value={filter.search}
            onChange={(search) => narrow({ search })}
          />
          <ui.FilterMenu
            label="Status"
            options={SCAN_STATUS_IDS}
            nameOf={(status) => ui.SCAN_STATUSES[status].label}
            chosen={filter.status}
            onChange={(status) => narrow({ status })}
          />
          <ui.FilterMenu
            label="Kind"
            options={KINDS}
            chosen={filter.kind}
            onChange={(kind) => narrow({ kind })}
          />
          <div className="sm:ml-auto">
            <ui.Segmented
              label="Scans to show"
              options={VIEWS}
              value={filter.deleted ? 'true' : ''}
              onChange={(deleted) => narrow({ deleted })}
            />
          </div>
        </ui.Toolbar>
        <ui.Loaded query={list} what="the scans" rows={6}>
          {({ scans, page, limit, total }) =>
            scans.length === 0 ? (
              <NoScans isFiltered={isFiltered} areDeleted={filter.deleted} />
            ) : (
              <div inert={list.isPlaceholderData} className="inert:opacity-60">
                <ScansTable scans={scans} areDeleted={filter.deleted} canChange={project.can_change} />
                <ui.Pager page={page} limit={limit} total={total} />
              </div>
            )
          }
        </ui.Loaded>
      </ui.Card>
      {dropped && <ImportDialog dropped={dropped} onClose={() => setDropped(undefined)} />}
    </ui.Page>
  );
}
