import { FileUp, Plus, Radar, SearchX, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { isActive, LIMITS, SCAN_STATUS_IDS } from '../../../core/shared/contracts/index.js';
import { POLL_MS, usePagedCall } from '../../api/hooks.js';
import { SCAN_STATUSES } from '../../components/badge.js';
import { Button, ButtonLink } from '../../components/button.js';
import { Card } from '../../components/card.js';
import { FilterMenu, SearchBox, Toolbar } from '../../components/filters.js';
import { Page } from '../../components/page.js';
import { Segmented } from '../../components/segmented.js';
import { EmptyState, Loaded } from '../../components/states.js';
import { Pager } from '../../components/table.js';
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
      <EmptyState icon={SearchX} title="No scan matches">
        <ButtonLink to={areDeleted ? '/scans?deleted=true' : '/scans'}>Clear filters</ButtonLink>
      </EmptyState>
    );
  }
  if (areDeleted) {
    const text = `A deleted scan waits here for ${LIMITS.daysBeforePurge} days, and is then purged.`;
    return <EmptyState icon={Trash2} title="No deleted scans" text={text} />;
  }
  return (
    <EmptyState
      icon={Radar}
      title="No scans in this project yet"
      text="Start one, or drop another tool's report on this page."
    >
      <PracticeButton />
    </EmptyState>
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
  const list = usePagedCall(
    'listScans',
    { ...filter, project: [project.id], limit: PER_PAGE },
    {
      refetchInterval: ({ state }) =>
        state.data?.scans.some(({ status }) => isActive(status)) ? POLL_MS : false,
    },
  );
  const narrow = (changes: QueryChanges): void => change({ ...changes, page: null });
  const isFiltered =
    filter.page > 1 || [filter.search, filter.status, filter.kind].some(({ length }) => length > 0);
  const actions = project.can_change && (
    <>
      <Button icon={FileUp} onClick={() => setDropped([])}>
        Import Report
      </Button>
      <ButtonLink to="/scan" variant="primary" icon={Plus}>
        New Scan
      </ButtonLink>
    </>
  );

  return (
    <Page
      title="Scans"
      description={`The scans, retests and imports of the project “${project.name}”.`}
      actions={actions}
    >
      <Card flush className={isOver ? 'outline-dashed outline-2 outline-accent' : undefined}>
        <Toolbar>
          <SearchBox label="Search targets" value={filter.search} onChange={(search) => narrow({ search })} />
          <FilterMenu
            label="Status"
            options={SCAN_STATUS_IDS}
            nameOf={(status) => SCAN_STATUSES[status].label}
            chosen={filter.status}
            onChange={(status) => narrow({ status })}
          />
          <FilterMenu
            label="Kind"
            options={KINDS}
            chosen={filter.kind}
            onChange={(kind) => narrow({ kind })}
          />
          <div className="sm:ml-auto">
            <Segmented
              label="Scans to show"
              options={VIEWS}
              value={filter.deleted ? 'true' : ''}
              onChange={(deleted) => narrow({ deleted })}
            />
          </div>
        </Toolbar>
        <Loaded query={list} what="the scans" rows={6}>
          {({ scans, page, limit, total }) =>
            scans.length === 0 ? (
              <NoScans isFiltered={isFiltered} areDeleted={filter.deleted} />
            ) : (
              <div inert={list.isPlaceholderData} className="inert:opacity-60">
                <ScansTable scans={scans} areDeleted={filter.deleted} canChange={project.can_change} />
                <Pager page={page} limit={limit} total={total} />
              </div>
            )
          }
        </Loaded>
      </Card>
      {dropped && <ImportDialog dropped={dropped} onClose={() => setDropped(undefined)} />}
    </Page>
  );
}
