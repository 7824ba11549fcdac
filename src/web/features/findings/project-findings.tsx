import { keepPreviousData } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Finding, FindingStatus } from '../../../core/shared/contracts/index.js';
import { useCall } from '../../api/hooks.js';
import { ErrorState, SkeletonRows } from '../../components/states.js';
import { Pager } from '../../components/table.js';
import { pageIn, useQueryString } from '../../support/query.js';
import { useProject } from '../projects/current-project.js';
import { EXACT_FILTERS, filterIn } from './filter.js';
import { FindingsBrowser, type FindingsBrowserProps } from './findings-browser.js';
import { NoFindings } from './no-findings.js';
import { ProjectFilters } from './project-filters.js';

const PER_PAGE = 100;
const NO_ROWS: Finding[] = [];

interface ProjectFindingsProps
  extends Pick<FindingsBrowserProps<Finding>, 'columnsOf' | 'Viewer' | 'noMatchTitle'> {
  /** Those that are shown until the user chooses. By default, all. */
  statuses?: readonly FindingStatus[];
  searchesFullText?: boolean;
  failureTitle: string;
}

/** The current project's findings, filtered and paged by the server. */
export function ProjectFindings({
  statuses = [],
  searchesFullText,
  failureTitle,
  ...looks
}: ProjectFindingsProps): ReactNode {
  const { project } = useProject();
  const [query, change] = useQueryString();
  const filter = filterIn(query, { status: [...statuses] });
  const { status, severity, sort, order } = filter;
  const narrowing = {
    ...Object.fromEntries(EXACT_FILTERS.map((name) => [name, query.get(name) || undefined])),
    status,
    severity,
    search: filter.search || undefined,
    full_text: searchesFullText,
    overdue: query.get('overdue') === 'true' || undefined,
  };
  const list = useCall(
    'listFindings',
    { ...narrowing, sort, order, project: project.id, page: pageIn(query), limit: PER_PAGE },
    { placeholderData: keepPreviousData },
  );
  const data = list.isSuccess ? list.data : undefined;
  const isCounted = data && !list.isPlaceholderData;
  return (
    <FindingsBrowser
      {...looks}
      rows={data?.findings ?? NO_ROWS}
      total={data?.total}
      matching={isCounted ? { project: project.id, filter: narrowing, at_most: data.total } : undefined}
      filter={filter}
      canRetest={project.can_change}
      moreFilters={<ProjectFilters />}
      standIn={
        data ? undefined : list.isError ? (
          <ErrorState title={failureTitle} error={list.error} onRetry={() => list.refetch()} />
        ) : (
          <SkeletonRows rows={8} />
        )
      }
      empty={<NoFindings showsAll={status.length === 0} />}
      footer={data && <Pager {...data} onPage={(page) => change({ page: String(page) })} />}
    />
  );
}
