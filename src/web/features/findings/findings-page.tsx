import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type FindingRow, OPEN_STATUSES, type ProjectEntry } from '../../../core/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { Page } from '../../components/page.js';
import { Loaded } from '../../components/states.js';
import { Pager } from '../../components/table.js';
import { pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { DownloadReport } from '../results/download-report.js';
import { EXACT_FILTERS, filterIn } from './filter.js';
import { FindingsBrowser } from './findings-browser.js';
import { LatestScan, NoFindings } from './no-findings.js';
import { ProjectFilters } from './project-filters.js';

const PER_PAGE = 100;
const NO_ROWS: FindingRow[] = [];

function ProjectFindings({ project }: { project: ProjectEntry }): ReactNode {
  const [query, change] = useQueryString();
  const filter = filterIn(query, { status: [...OPEN_STATUSES] });
  const { change: _, ...known } = filter;
  const list = useCall(
    'listFindings',
    {
      ...known,
      ...Object.fromEntries(EXACT_FILTERS.map((name) => [name, query.get(name) || undefined])),
      search: filter.search || undefined,
      overdue: query.get('overdue') === 'true' || undefined,
      project: project.id,
      page: pageIn(query),
      limit: PER_PAGE,
    },
    { placeholderData: keepPreviousData },
  );
  const data = list.isSuccess ? list.data : undefined;
  return (
    <FindingsBrowser
      rows={data?.findings ?? NO_ROWS}
      total={data?.total}
      filter={filter}
      canRetest={project.can_change}
      moreFilters={<ProjectFilters />}
      standIn={
        data ? undefined : (
          <Loaded query={list} what="the findings" rows={8}>
            {() => null}
          </Loaded>
        )
      }
      empty={<NoFindings showsAll={filter.status.length === 0} />}
      footer={data && <Pager {...data} onPage={(page) => change({ page: String(page) })} />}
    />
  );
}

export default function FindingsPage(): ReactNode {
  const { project } = useProject();
  const actions = !project.is_empty && <DownloadReport of={{ project: project.id }} />;
  return (
    <Page title="Findings" description={<LatestScan />} actions={actions}>
      <ProjectFindings key={project.id} project={project} />
    </Page>
  );
}
